// The rows of a site's listings: like boxes, each headed by a link to a page of its own.
import { canonicalUrl } from '../../http/urls.ts';
import { NOT_A_PAGE } from '../file-names.ts';
import { ancestryOf, type Box, encloses, type Line, lineage, outlineOf } from '../outline.ts';
import type { Page } from '../page.ts';
import { isMostlyLinks } from '../prose.ts';
import { textOf } from '../text.ts';
import type { RowPlaces } from './layout.ts';
import { boxesAt, type PlaceNames } from './places.ts';
import { folded } from './titles.ts';

/** Tags, authors and sections come again from row to row. Of headlines, this share on a page lead to different pages. */
const LEAST_DISTINCT = 0.85;
/** A place needs so many different targets in all. */
const LEAST_TARGETS = 3;
/** How far above its link a row may be, in boxes. */
const MAX_HEIGHT = 8;
const MAX_LABEL_LENGTH = 200;
const MAX_PLACES = 24;

function otherPageAt(page: Page, href: string): string | undefined {
  const url = href && !href.startsWith('#') ? page.resolve(href) : undefined;
  if (url?.host !== page.url.host || NOT_A_PAGE.test(url.pathname)) return undefined;
  const target = canonicalUrl(url);
  return target === canonicalUrl(page.url) ? undefined : target;
}

const targetsByHref = (): Map<string, string | undefined> => new Map();

/** The other page of the same site that a link leads to. */
export function targetOf(page: Page, { attribs: { href = '' } }: Box): string | undefined {
  const known = page.derive(targetsByHref);
  if (!known.has(href)) known.set(href, otherPageAt(page, href));
  return known.get(href);
}

export interface Row {
  box: Box;
  link: Box;
  target: string;
  places: RowPlaces;
}

/** The links that could head a row: in a heading, on a line of their own, or over a whole card. */
function headsOf(page: Page): { link: Box; target: string }[] {
  const { references, lines, boxes } = outlineOf(page);
  const anchors = new Map(boxes.filter(({ name }) => name === 'a').map((box) => [box.node, box]));
  return references.flatMap(({ element, line: at }) => {
    const [link, line] = [anchors.get(element), lines[at]];
    const isCover = link?.textTo === link?.textFrom && Boolean(element.attribs['aria-label']);
    const isHead =
      isCover || (line && link && link.textTo > link.textFrom && (link.heading || line.linked * 3 > line.size));
    const target = link && isHead && targetOf(page, link);
    return link && target ? { link, target } : [];
  });
}

/** How far above each link the widest box is that holds no link to another of the targets. */
function heightsOf(heads: { link: Box; target: string }[]): number[] {
  return heads.flatMap(({ link, target }, at) => {
    const others = [heads[at - 1], heads[at + 1]].filter((other) => other && other.target !== target);
    const around = lineage(link, MAX_HEIGHT + 1);
    const shared = around.findIndex((box) => others.some((other) => other && encloses(box, other.link)));
    return shared > 0 ? shared - 1 : [];
  });
}

function commonest<T>(items: T[]): T | undefined {
  return [...Map.groupBy(items, (item) => item)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

/** The sorts of row on a site's pages, but for those that are the same on every page, such as menus. */
export function learnRows(pages: Page[], names: PlaceNames, isFurniture: (line: Line) => boolean): RowPlaces[] {
  const byPlace = new Map<string, { links: number; distinct: number; targets: Set<string>; heights: number[] }>();
  for (const page of pages) {
    const { lines } = outlineOf(page);
    const heads = headsOf(page).filter(({ link }) => {
      const line = lines[link.from < link.to ? link.from : (link.parent?.from ?? link.from)];
      return !(line && isFurniture(line)) && !lineage(link, MAX_HEIGHT).some(({ name }) => name === 'nav');
    });
    for (const [place, like] of Map.groupBy(heads, ({ link }) => names.placeOf(link))) {
      const seen = byPlace.get(place) ?? { links: 0, distinct: 0, targets: new Set(), heights: [] };
      byPlace.set(place, seen);
      const labels = new Set(
        like.map(({ link }) => textOf(link.node.children, MAX_LABEL_LENGTH) || link.attribs['aria-label']),
      );
      for (const { target } of like) seen.targets.add(target);
      if (like.length < 2) continue;
      seen.links += like.length;
      seen.distinct += Math.min(labels.size, new Set(like.map(({ target }) => target)).size);
      seen.heights.push(...heightsOf(like));
    }
  }
  return [...byPlace]
    .filter(([, { links, distinct, targets }]) => targets.size >= LEAST_TARGETS && distinct >= links * LEAST_DISTINCT)
    .sort((a, b) => b[1].targets.size - a[1].targets.size)
    .flatMap(([link, { heights }]) => {
      const height = commonest(heights);
      return height === undefined ? [] : { link, height };
    })
    .slice(0, MAX_PLACES)
    .sort((a, b) => (a.link < b.link ? -1 : 1));
}

function headlinesOf(page: Page): Line[] {
  const title = folded(page.title);
  return outlineOf(page).lines.filter(
    (line) => line.box.heading && line.linked === 0 && folded(line.text) && title.includes(folded(line.text)),
  );
}

/** A page's rows. A box that holds the page's own headline is the page itself, set as its row would be. */
export function rowsIn(page: Page, sorts: RowPlaces[]): Row[] {
  const headlines = sorts.length > 0 ? page.derive(headlinesOf) : [];
  return sorts.flatMap((places) =>
    boxesAt(page, places.link).flatMap((link) => {
      const target = targetOf(page, link);
      const box = target ? lineage(link, places.height + 1).at(-1) : undefined;
      return box && target && !headlines.some((line) => encloses(box, line.box)) ? { box, link, target, places } : [];
    }),
  );
}

/** Those of the lines that stand in none of the rows. */
export function outsideRows(lines: Line[], rows: Row[]): Line[] {
  const boxes = new Set(rows.map(({ box }) => box));
  return boxes.size === 0 ? lines : lines.filter(({ box }) => !ancestryOf(box).some((outer) => boxes.has(outer)));
}

export const sizeOfLines = (lines: Line[]): number => lines.reduce((sum, { size }) => sum + size, 0);

export const writingIn = (lines: Line[]): number => sizeOfLines(lines.filter((line) => !isMostlyLinks(line)));
