import type { Learner } from '../../../contract/templates.ts';
import { mainLinesOf, mainTextOf } from '../../../html/main-text/main-text.ts';
import { isFurniture, learnFurniture } from '../../../html/templates/furniture.ts';
import { PlaceNames } from '../../../html/templates/places.ts';
import { learnRows } from '../../../html/templates/rows.ts';
import { learnTitles } from '../../../html/templates/titles.ts';
import { tibetanShareOf } from './share.ts';

/** A site's pages in other languages have other furniture, so they count only where it has too few in Tibetan. */
const TIBETAN = { share: 0.1, pages: 6 };

export const tibetanLearner: Learner = {
  sampleSize: 100,
  learn(sample) {
    const all = sample.map(({ page }) => page);
    const tibetan = all.filter((page) => tibetanShareOf(mainTextOf(page).text) >= TIBETAN.share);
    const pages = tibetan.length >= TIBETAN.pages ? tibetan : all;
    const everywhere = { furniture: learnFurniture(pages) };
    const rows = learnRows(all, new PlaceNames(all), (line) => isFurniture(line, everywhere));
    const furniture = learnFurniture(pages, mainLinesOf);
    return { layout: { templates: [], ...learnTitles(pages), furniture, rows } };
  },
};
