import { type Link, labelOf } from '../../../html/links.ts';
import { ancestryOf, holds, type Line, sizeOf, totalsOf } from '../../../html/outline.ts';
import type { Page } from '../../../html/page.ts';
import { isMostlyLinks } from '../../../html/prose.ts';
import { canonicalUrl } from '../../../http/urls.ts';
import type { ArticleEvidence } from './evidence.ts';
import { isHeadline } from './roles.ts';
import { CREDIT_LINE, FULL_STOP, READ_ON } from './wording.ts';

/** The weight of each sign that a page is, or is not, an article. It is one if they add up to `ENOUGH`. */
const WEIGHTS = {
  taggedAsArticle: 4,
  declaredAsArticle: 1.5,
  sentence: 1,
  paragraphs: 2,
  longText: 1,
  headline: 1,
  markedText: 1,
  byline: 1.5,
  attachments: 1.5,
  pictures: 0.5,
  bareText: 0.5,
  teasers: -5,
  linksFirst: -3,
  taggedAsListing: -2,
  frontPage: -2,
  pagedTo: -2,
};
const ENOUGH = 3;
/** Sizes of running text, as `sizeOf` measures text. */
const PARAGRAPHS_SIZE = 250;
const LONG_TEXT_SIZE = 1200;
const TEASER_SIZE = 700;
const MANY_LINKS = 3;
const BYLINE_REACH = 4;
const ROW_DATE = /\d{4}[-/.年]\d\d?[-/.月]\d/;

const isLinkedHeadline = (line: Line): boolean => isMostlyLinks(line) && line.linked >= 20;

function isOtherPage(page: Page, href: string | undefined): boolean {
  const url = href === undefined || href.startsWith('#') ? undefined : page.resolve(href);
  return url !== undefined && url.host === page.url.host && canonicalUrl(url) !== canonicalUrl(page.url);
}

/** Whether the text is a run of summaries, each above a link such as "Read more". */
function isReadOn({ outline, text, page }: ArticleEvidence, prose: number): boolean {
  const ends = outline.references.filter(
    ({ element, line }) =>
      holds(text.container, line) &&
      element.name === 'a' &&
      READ_ON.test(labelOf(element)) &&
      isOtherPage(page, element.attribs.href),
  );
  if (ends.length < MANY_LINKS) return false;
  const kept = new Set(text.lines);
  const proseIn = totalsOf(outline.lines, (line) => (line.isProse && kept.has(line) ? line.size : 0));
  const summaries = ends
    .map(({ line }, place) => proseIn({ from: (ends[place - 1]?.line ?? -1) + 1, to: line + 1 }))
    .filter((size) => size > 0 && size < TEASER_SIZE);
  return summaries.length >= MANY_LINKS && summaries.reduce((sum, size) => sum + size) > prose * 0.8;
}

/** Whether the text is a run of summaries, each under a link to its own page. */
function isTeasers(
  { outline: { lines }, text: { container, lines: own }, headline, declared, page }: ArticleEvidence,
  prose: number,
  isPagedTo: boolean,
): boolean {
  const kept = new Set(own);
  const leadsAway = ({ box }: Line): boolean =>
    ancestryOf(box)
      .take(4)
      .some(({ attribs }) => isOtherPage(page, attribs.href));
  let [teasers, headed, summarized] = [0, 0, 0];
  let lead: Line | undefined;
  let isCounted = false;
  for (const line of lines.slice(Math.max(0, container.from - BYLINE_REACH), container.to)) {
    if (isLinkedHeadline(line) && leadsAway(line)) [lead, isCounted] = [line, false];
    else if (lead && line.isProse && kept.has(line)) {
      summarized += line.size;
      if (isCounted) continue;
      isCounted = true;
      teasers++;
      headed += Number(lead.box.heading !== undefined);
    }
  }
  // The last page of a listing may have just one. An article's own headline often links to its permanent address.
  const isUnderSection =
    headline.line !== undefined &&
    lines[headline.line]?.linked === 0 &&
    lines.indexOf(lead as Line) === headline.line + 1;
  const isLone = headed === 1 && prose < TEASER_SIZE && (isPagedTo || (isUnderSection && !declared.isArticle));
  return summarized > prose * 0.8 && (headed > 1 || isLone || (teasers >= MANY_LINKS && prose < teasers * TEASER_SIZE));
}

/** Whether a table or a few words stand under a headline and its byline, as in a price list or a brief notice. */
function isBareText({ outline: { lines }, headline, text }: ArticleEvidence): boolean {
  if (headline.line === undefined || text.lines.length === 0) return false;
  const byline = lines
    .slice(headline.line + 1, Math.min(text.from, headline.line + 1 + BYLINE_REACH))
    .find((line) => CREDIT_LINE.test(line.text.slice(0, 200)));
  // Under a section's short name, a bare date may be that of a listing's first row.
  const isSentence = text.lines.some((line) => FULL_STOP.test(line.text));
  return (
    byline !== undefined &&
    (isSentence || isHeadline({ url: '', text: headline.title }) || /\p{L}[:：]/u.test(byline.text))
  );
}

export interface ArticleSigns {
  hasDate: boolean;
  images: number;
  attachments: number;
  /** A listing's pager led here. */
  isPagedTo: boolean;
}

/** Whether a page is an article, as opposed to a listing, a front page or a form. */
export function isArticle(
  evidence: ArticleEvidence,
  { hasDate, images, attachments, isPagedTo }: ArticleSigns,
): boolean {
  const { page, declared, headline, text, neighbours, outline } = evidence;
  const prose = text.lines.reduce((sum, line) => sum + (line.isProse ? line.size : 0), 0);
  const top = headline.line ?? Math.min(text.container.from, text.from);
  const listed = totalsOf(outline.lines, (line) => Number(isLinkedHeadline(line)))({
    from: top + 1,
    to: Math.max(top + 1, text.to),
  });
  const isUnderHeadline = (index: number): boolean =>
    headline.line === undefined || Math.abs(index - top) <= BYLINE_REACH;
  const hasByline = neighbours.some(
    ({ line, index }) => isUnderHeadline(index) && !isMostlyLinks(line) && CREDIT_LINE.test(line.text.slice(0, 200)),
  );
  const isTagged = declared.meta('ArticleTitle').length > 0;
  const signs: Record<keyof typeof WEIGHTS, boolean> = {
    taggedAsArticle: isTagged,
    declaredAsArticle: declared.isArticle || (hasDate && declared.meta('og:type').includes('article')),
    sentence: prose > 0 || Boolean(declared.body),
    paragraphs: (prose || sizeOf(declared.body ?? '')) >= PARAGRAPHS_SIZE,
    longText: prose >= LONG_TEXT_SIZE,
    headline: headline.line !== undefined,
    markedText:
      prose > 0 &&
      ancestryOf(text.container)
        .take(3)
        .some(({ name, sign }) => name === 'article' || sign === 'body'),
    byline: hasByline || (hasDate && prose > 0 && listed === 0),
    attachments: attachments > 0 && listed <= attachments,
    pictures: images > 0 && listed === 0,
    bareText: prose === 0 && listed === 0 && isBareText(evidence),
    teasers: isTeasers(evidence, prose, isPagedTo) || (!declared.isArticle && isReadOn(evidence, prose)),
    linksFirst: listed - attachments >= MANY_LINKS && prose < (listed - attachments) * 100,
    taggedAsListing: !isTagged && declared.meta('ColumnName').length > 0 && prose < PARAGRAPHS_SIZE,
    pagedTo: isPagedTo,
    frontPage: /^\/((index|default)\.\w+)?$/.test(page.url.pathname) && !page.url.search,
  };
  return (
    Object.entries(WEIGHTS).reduce(
      (sum, [name, weight]) => sum + (signs[name as keyof typeof WEIGHTS] ? weight : 0),
      0,
    ) >= ENOUGH
  );
}

/** Whether a page lists things, yet none of them can be followed without running its scripts. */
export function isDeadListing({ page, outline }: ArticleEvidence, links: Link[]): boolean {
  const isDead = ({ name, attribs: { href, onclick } }: (typeof page.elements)[number]): boolean =>
    name === 'a' ? href === undefined || /^\s*(#?$|javascript:)/i.test(href) : onclick !== undefined;
  const followed = new Set(links.map(({ element }) => element));
  const dead = outline.boxes.filter(({ node, from, to }) => {
    if (!('attribs' in node) || to - from > 3 || to === from || !isDead(node) || followed.has(node)) return false;
    return !node.attribs.name && isHeadline({ url: '', text: outline.lines[from]?.text });
  });
  if (dead.length >= MANY_LINKS && dead.length > links.filter(({ role }) => role === 'article').length) return true;
  // A row whose short title is a working link can be followed, so it is not counted.
  const linked = new Set(
    outline.references.flatMap(({ element, line }) =>
      element.name === 'a' && followed.has(element) ? [line, line + 1, line + 2] : [],
    ),
  );
  const isListing =
    outline.lines.filter(({ text }, index) => text.length < 120 && ROW_DATE.test(text) && !linked.has(index)).length >=
    MANY_LINKS;
  const isScripted = page.named('script').length > 0 && /\b(ajax|getJSON|axios|fetch)\s?[(.]/.test(page.source);
  const isEmptyList =
    isScripted &&
    page.elements.some(
      ({ attribs, children }) =>
        /list/i.test(`${attribs.id} ${attribs.class}`) && !children.some(({ type }) => type === 'tag'),
    );
  return (
    (isListing || isEmptyList) &&
    !links.some(({ role, text }) => role === 'article' || (role === 'section' && text === undefined))
  );
}
