import type { Learner } from '../../../contract/templates.ts';
import { mainLinesOf } from '../../../html/main-text/main-text.ts';
import { learnFurniture } from '../../../html/templates/furniture.ts';
import { learnTitles } from '../../../html/templates/titles.ts';

/** Every page is a record, listings too, so only the site's name and its furniture are learned. */
export const pageLearner: Learner = {
  sampleSize: 40,
  // A manual starts with its tables of contents, whose labels would pass for furniture.
  firstPages: 240,
  learn(sample) {
    const pages = sample.map(({ page }) => page);
    const furniture = learnFurniture(pages, mainLinesOf);
    return { layout: { templates: [], ...learnTitles(pages), furniture } };
  },
};
