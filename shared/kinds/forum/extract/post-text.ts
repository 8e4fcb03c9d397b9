import { type ChildNode, Element, isText, Text } from 'domhandler';
import type { BoxRange } from '../../../html/outline.ts';
import { textOf } from '../../../html/text.ts';
import type { PlacedParts } from './layouts.ts';
import { isQuote, type MeasuredBox, type Measures } from './measures.ts';
import { NAMES } from './vocabulary.ts';

/** The line that parts a signature from the text, where no markup does. */
const SIGNATURE_LINE = /\n(?:_{10,}|-- ?)\n(?:[^\n]*\n?){1,6}$/;
const LONGEST_SIGNATURE = 600;
const FILE_URL = /attach|\/download\b|\/uploads?\/|[/.]file\.php|\.(zip|rar|7z|pdf|docx?|xlsx?)$/i;
const MAX_LISTED = 100;

export type Quotation = {
  author?: string;
  text: string;
};

export type Attachment = {
  url: string;
  name?: string;
};

function copyWithout(box: MeasuredBox, omitted: Set<MeasuredBox>, end = Infinity, start?: MeasuredBox): ChildNode[] {
  const { element, children, textFrom, textTo } = box;
  let next = start ? children.indexOf(start) + 1 : 0;
  return element.children
    .slice(start ? element.children.indexOf(start.element) + 1 : 0)
    .flatMap((node): ChildNode[] => {
      if ((children[next - 1]?.last ?? 0) >= end) return [];
      // The outline has no text for a `noscript` that only stands in for a script's work.
      if (isText(node)) return textTo > textFrom || !node.data.trim() ? [node] : [];
      const child = children[next];
      if (node !== child?.element) return [];
      next++;
      if (omitted.has(child)) return [];
      const { name, attribs } = child.element;
      // An emoji is often a picture, and may be the whole of a post.
      if (name === 'img')
        return /^\p{Extended_Pictographic}/u.test(attribs.alt ?? '') ? [new Text(attribs.alt ?? '')] : [];
      // Stylesheets give the source of a quotation a line of its own.
      return [new Element(name === 'cite' ? 'div' : name, {}, copyWithout(child, omitted, end))];
    });
}

/** The text of a box, a line for each block, without that of the boxes omitted, after its child `start` and up to the box `end`. */
export const textWithout = (box: MeasuredBox, omitted: MeasuredBox[], end?: MeasuredBox, start?: MeasuredBox): string =>
  textOf([new Element(box.element.name, {}, copyWithout(box, new Set(omitted), end?.index, start))]);

const inside = ({ boxes }: Measures, { index, last }: BoxRange): MeasuredBox[] => boxes.slice(index + 1, last + 1);

/** A post's text, without its signature, what the software adds to it, and the boxes of its byline. */
export function bodyOf(
  measures: Measures,
  body: MeasuredBox,
  byline: MeasuredBox[],
  { rule, start }: Pick<PlacedParts, 'rule' | 'start'> = {},
): string {
  const isAdded = ({ names, length, prose }: MeasuredBox): boolean =>
    names !== '' &&
    (NAMES.signature.test(names) ||
      (NAMES.attachments.test(names) && prose < 200) ||
      (NAMES.trimming.test(names) && prose < 200 && length < body.length));
  const text = textWithout(body, [...byline, ...inside(measures, body).filter(isAdded)], rule, start);
  const signature = SIGNATURE_LINE.exec(text.slice(-LONGEST_SIGNATURE))?.[0] ?? '';
  return text.slice(0, text.length - signature.length);
}

/** The line that says whom a quotation is from. The time of the quoted post may come first. */
export const QUOTE_SOURCE =
  /^(?:.{0,60}\bago,\s|On .{6,40}[MZ\d],\s|\((?=[^)]*\d)[^)]{6,40}\)\s?)?(?:(?:Originally posted by|Quote from:?|Zitat von|原帖由|以下是引用)\s*(?<after>.{1,40}?)(?:\s(?:on|于)\s.*|\s?在\s?\d.*|\s*[:：])?|(?<before>.{1,40}?)\s?(?:(?:wrote|said|schrieb|a écrit|hat geschrieben)\s?[:：].{0,50}|发表于.{0,30}|[:：]))$/i;

export const sourceIn = (line = ''): string | undefined => {
  const { before, after } = QUOTE_SOURCE.exec(line.replace(/\s?(↑|View Post)$/, ''))?.groups ?? {};
  return after ?? before;
};

/** `heading` is a box of its own just before the quotation, where some programs name its source. */
function quotationOf(box: MeasuredBox, heading?: string): Quotation {
  const { attribs } = box.element;
  const lines = textWithout(box, []).split('\n');
  if (lines.length > 1 && /^(quote|zitat|citation|引用)\s?[:：]?$/i.test(lines[0] ?? '')) lines.shift();
  const source = lines.length > 1 && !sourceIn(heading) ? sourceIn(lines[0]) : undefined;
  const author =
    attribs['data-quote'] ||
    attribs['data-username'] ||
    attribs['data-ipsquote-username'] ||
    source ||
    sourceIn(heading);
  return {
    author,
    text: lines
      .slice(source ? 1 : 0)
      .filter((line) => !/^Click to expand/.test(line))
      .join('\n'),
  };
}

export function quotationsIn(measures: Measures, body: MeasuredBox): Quotation[] {
  const isOutermost = (box: MeasuredBox): boolean => isQuote(box) && (box.parent === body || !box.parent?.isQuoted);
  const boxes = inside(measures, body).filter((box) => isOutermost(box) && box.length > 0);
  const isHeading = (box: MeasuredBox | undefined, next: MeasuredBox | undefined): box is MeasuredBox =>
    box !== undefined &&
    next?.index === box.last + 1 &&
    /head|title|author/.test(box.names) &&
    !/head|title|author/.test(next.names);
  return boxes
    .slice(0, MAX_LISTED)
    .flatMap((box, at) => {
      const before = boxes[at - 1];
      if (isHeading(boxes[at], boxes[at + 1])) return [];
      return quotationOf(box, isHeading(before, box) ? measures.lineOf(before) : undefined);
    })
    .filter(({ text }) => text);
}

/** The files that a post carries: links and pictures that are marked as attached, or that lead to a file store. */
export function attachmentsIn(measures: Measures, span: BoxRange, body: MeasuredBox): Attachment[] {
  const found = new Map<string, Attachment>();
  let [markedUntil, skipUntil] = [-1, -1];
  for (const box of measures.boxes.slice(span.index, span.last + 1)) {
    const { name, attribs } = box.element;
    if (NAMES.signature.test(box.names) || /avatar|emoji|smil/.test(box.names))
      skipUntil = Math.max(skipUntil, box.last);
    if (box.index <= skipUntil || box.isQuoted) continue;
    if (box.index > body.index && NAMES.attachments.test(box.names)) markedUntil = Math.max(markedUntil, box.last);
    const href =
      name === 'a'
        ? attribs.href
        : name === 'img'
          ? (attribs.zoomfile ?? attribs.file ?? attribs['data-src'] ?? attribs.src)
          : undefined;
    const url = href && !href.startsWith('#') && box.index > body.index ? measures.page.resolve(href) : undefined;
    if (!url || /avatar|\/(static|images|styles)\/.*\.(gif|png)$/i.test(url.href)) continue;
    if (!(box.index <= markedUntil && name === 'a') && !FILE_URL.test(url.pathname) && !/attach/i.test(url.search))
      continue;
    skipUntil = box.last;
    const label = measures.lineOf(box) || attribs.alt || attribs.title || box.children[0]?.element.attribs.alt;
    if (!found.get(url.href)?.name) found.set(url.href, { url: url.href, name: label || undefined });
  }
  return [...found.values()].slice(0, MAX_LISTED);
}
