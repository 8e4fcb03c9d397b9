import type { Extractor } from '../../../contract/extractor.ts';
import { mainLinesOf, textOfLines } from '../../../html/main-text/main-text.ts';
import { scriptOnlyWarning } from '../../../html/main-text/script-only.ts';
import { outlineOf } from '../../../html/outline.ts';
import type { Page } from '../../../html/page.ts';
import { withoutSiteLines } from '../../../html/templates/furniture.ts';
import type { SiteLayout } from '../../../html/templates/layout.ts';
import { ownTitleOf } from '../../../html/templates/titles.ts';
import { textOf } from '../../../html/text.ts';
import { languageOf } from './language.ts';

/** All that a page shows, since two pages whose main texts are alike may still be different pages. */
function contentOf(page: Page): string | undefined {
  const { lines } = outlineOf(page);
  // Pages of a gallery differ only in their pictures, and framesets only in their frames.
  const shown = page.elements
    .filter(({ name }) => name === 'img' || name === 'iframe' || name === 'frame')
    .flatMap(({ attribs }) => attribs.src?.split('?')[0]?.split('/').at(-1) ?? []);
  return lines.length > 0 ? [page.title, ...lines.map(({ text }) => text), ...shown].join('\n') : undefined;
}

const bodyOf = (page: Page, layout: SiteLayout | undefined): string =>
  page.syntax === 'text' ? page.text : textOfLines(withoutSiteLines(page, mainLinesOf(page), layout));

export const pageExtractor: Extractor = {
  isPlain: true,
  fromPage(page, { ruled, layout }) {
    const title = ownTitleOf(page, layout);
    const body = ruled?.body ? textOf(ruled.body) : bodyOf(page, layout);
    const warning = scriptOnlyWarning(page, body);
    const fields = { title, body, language: languageOf(page, body), images: ruled?.images };
    // The shells of one application are all alike, and each is to be reported.
    return { drafts: [{ url: page.url.href, fields, content: warning ? undefined : contentOf(page) }], warning };
  },
};
