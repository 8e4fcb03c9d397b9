// The text that a site puts on nearly all its pages.
import { crc32 } from 'node:zlib';
import { readablePath } from '../../http/urls.ts';
import { ancestryOf, type Box, type Line, outlineOf } from '../outline.ts';
import type { Page } from '../page.ts';
import type { SiteLayout } from './layout.ts';

/** A line is furniture if at least so many pages have it, and they are this share of all. */
const USUAL = { pages: 6, share: 0.7 };
const MAX_LINES = 300;
const STAMP_SIZE = 160;
const LAST_CHANGE =
  /(?:\blast (?:modified|edited|updated|changed)|最[后後近](?:更改|修改|更新|编辑|編輯))\W{0,3}(?:on |at |于|时间|日期)?[^.。]{0,20}\d{4}/i;
const PART_OF_A_TEXT =
  /^(p|h\d|[uod]l|li|d[td]|pre|blockquote|table|tbody|thead|tr|th|span|a|b|i|u|em|strong|font|code|small|center)$/;

/** Counters and the year of a copyright change, and the line is still the same. */
const lineDigestOf = ({ text, box }: Line): string =>
  crc32(`${box.heading ?? ''} ${text.length > 20 ? text.replace(/\d+/g, '') : text}`).toString(36);

/** With `isKept`, only those of the lines that pass it are noted. */
export function learnFurniture(
  pages: Page[],
  isKept: (page: Page) => Line[] = (page) => outlineOf(page).lines,
): string[] {
  const digests = new Map<Line, string>();
  const counts = new Map<string | undefined, number>();
  for (const { lines } of pages.map(outlineOf)) {
    for (const line of lines) digests.set(line, lineDigestOf(line));
    for (const key of new Set(lines.map((line) => digests.get(line)))) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const least = Math.max(USUAL.pages, pages.length * USUAL.share);
  const usual = pages.flatMap(isKept).filter((line) => (counts.get(digests.get(line)) ?? 0) >= least);
  return [...new Set(usual.sort((a, b) => b.size - a.size).flatMap((line) => digests.get(line) ?? []))]
    .slice(0, MAX_LINES)
    .sort();
}

export const isFurniture = (line: Line, layout: Pick<SiteLayout, 'furniture'> | undefined): boolean =>
  layout?.furniture?.includes(lineDigestOf(line)) ?? false;

/** Wikis and manuals set a page's own name above its text, and its last change below. */
function isStamp({ text, size, box }: Line, { url }: Page): boolean {
  if (size > STAMP_SIZE || box.heading) return false;
  return (
    LAST_CHANGE.test(text) || (/^\S+[:/]\S+$/.test(text) && readablePath(url.pathname + url.search).includes(text))
  );
}

/**
 * The lines without the site's furniture. A line that shares its box with the page's own text stays, since documents
 * may repeat a clause. So does the running text of a page that has none of its own.
 */
export function withoutSiteLines(page: Page, all: Line[], layout: SiteLayout | undefined): Line[] {
  if (!layout) return all;
  const lines = all.filter((line, at) => all.length === 1 || (at > 0 && at < all.length - 2) || !isStamp(line, page));
  if (!layout.furniture?.length) return lines;
  const holderOf = ({ box }: Line): Box | undefined => ancestryOf(box).find(({ name }) => !PART_OF_A_TEXT.test(name));
  const own = new Set(lines.filter((line) => !isFurniture(line, layout)));
  const holders = new Set([...own].map(holderOf));
  const kept = lines.filter((line) => own.has(line) || holders.has(holderOf(line)));
  const hasProse = (some: Line[]): boolean => some.some(({ isProse }) => isProse);
  return hasProse(kept) || (kept.length > 0 && !hasProse(lines)) ? kept : lines;
}
