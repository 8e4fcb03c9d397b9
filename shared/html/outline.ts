import { type AnyNode, type Element, isTag, isText, type ParentNode, type Text } from 'domhandler';
import { elementsIn } from './copy.ts';
import { isShifted, withShiftedEnd } from './exponents.ts';
import type { Page } from './page.ts';
import { readsAsProse } from './prose.ts';
import { type Sign, signOf } from './signs.ts';
import { BLOCKS as TEXT_BLOCKS } from './text.ts';
import { isUnseen } from './unseen.ts';

/** An element that a reader sees. */
export interface Box {
  node: ParentNode;
  name: string;
  attribs: Element['attribs'];
  parent?: Box;
  /** The tag of the heading that it is or is in. */
  heading?: string;
  /** Its place among the outline's boxes, and the place of the last box inside it. */
  index: number;
  last: number;
  sign?: Sign;
  /** It holds the whole of the lines from `from` up to, but without, `to`. */
  from: number;
  to: number;
  /** The same for the text nodes that it holds, counted through the `nodes` of all lines. */
  textFrom: number;
  textTo: number;
}

export type LineRange = Pick<Box, 'from' | 'to'>;

/** One box with all that it holds, or several siblings. */
export type BoxRange = Pick<Box, 'index' | 'last'>;

/** The text between two breaks. */
export interface Line {
  text: string;
  nodes: Text[];
  /** The innermost box that holds all of it. */
  box: Box;
  /** Its length as `sizeOf` gives it, and how much of that is the text of links. */
  size: number;
  linked: number;
  /** It reads as running text. */
  isProse: boolean;
}

/** An element, and where it stands. */
interface PlacedElement {
  element: Element;
  box: Box;
  /** The line that it stands in or before. */
  line: number;
}

/** A page as a reader sees it, in document order. The first box is the whole page. */
export interface Outline {
  lines: Line[];
  boxes: [Box, ...Box[]];
  pictures: PlacedElement[];
  /** The elements that lead to or show another resource, or whose script may. */
  references: PlacedElement[];
  /** The size of a range of lines, and of the running text among them. */
  sizeIn(range: LineRange): number;
  proseIn(range: LineRange): number;
}

export const BLOCKS = new Set([...TEXT_BLOCKS, 'body', 'dialog', 'tbody', 'td', 'th']);
const REFERENCES = new Set(['a', 'video', 'embed', 'iframe', 'object', 'script']);
const HEADINGS = new Set(['h1', 'h2', 'h3', 'h4', 'h5', 'h6']);
const NOT_BLANK = /[^ \t\r\n]/;
/** A Chinese character says about as much as this many Latin letters. */
const WIDE_CHARACTER = 2.5;
/** A hidden element is the page's content if showing it multiplies the text outside links by more than this. */
const WRAPPER_GAIN = 3;
/** Fewer lines than this are a notice, such as one that asks for JavaScript. */
const WRAPPER_LINES = 6;

/** The length of a text in Latin letters, without its spaces. A Chinese character counts as several. */
export function sizeOf(text: string): number {
  let narrow = 0;
  let wide = 0;
  for (let index = 0, { length } = text; index < length; index++) {
    const code = text.charCodeAt(index);
    if (code <= 32) continue;
    if (code < 0xa0) narrow++;
    else if (code > 0x3000 && code < 0xd800) wide++;
    else if (code !== 0xa0 && code !== 0x3000 && code !== 0x200b && code !== 0xfeff) narrow++;
  }
  return narrow + wide * WIDE_CHARACTER;
}

/** Collapses white space. Leaving single spaces alone makes it several times quicker on running text. */
export const singleSpaced = (text: string): string => text.replace(/\s\s+|[^\S ]/g, ' ');

interface TextContext {
  isLink: boolean;
  isPreformatted: boolean;
  /** Inside `noscript`, text is ignored. Pictures count, since they stand in for those that a script would load. */
  isMute: boolean;
}

class Outliner {
  readonly outline: Pick<Outline, 'lines' | 'boxes' | 'pictures' | 'references'>;
  readonly #wrappers: ReadonlySet<Element>;
  readonly #knownNames = new Map<string, number>();
  #open: Box;
  #texts = 0;
  #line: Line | undefined;
  #isPreformatted = false;
  #indent = '';
  /** The innermost box that has been open since the line began. */
  #steady: Box;

  constructor(root: ParentNode, wrappers: ReadonlySet<Element>) {
    this.#wrappers = wrappers;
    this.#open = {
      node: root,
      name: '',
      attribs: {},
      parent: undefined,
      heading: undefined,
      index: 0,
      last: 0,
      sign: undefined,
      from: 0,
      to: 0,
      textFrom: 0,
      textTo: 0,
    };
    this.#steady = this.#open;
    this.outline = { lines: [], boxes: [this.#open], pictures: [], references: [] };
    this.#read(root.children, { isLink: false, isPreformatted: false, isMute: false });
    this.#endLine();
    this.#open.to = this.outline.lines.length;
    this.#open.last = this.outline.boxes.length - 1;
    this.#open.textTo = this.#texts;
  }

  #endLine(): void {
    const line = this.#line;
    this.#indent = '';
    if (!line) return;
    line.text = this.#isPreformatted
      ? line.text.replace(/\r\n?/g, '\n').replace(/^\n+/, '').trimEnd()
      : singleSpaced(line.text).trim();
    line.isProse = readsAsProse(line);
    const end = this.outline.lines.push(line);
    // Inline boxes that closed just before the break hold this line too.
    for (let box: Box | undefined = line.box; box && box !== this.#steady; box = box.parent) box.to = end;
    this.#line = undefined;
  }

  #addText(node: Text, { isLink, isPreformatted }: TextContext): void {
    // Most text nodes are the indentation of the source, which a pattern passes over sooner than `sizeOf`.
    const size = NOT_BLANK.test(node.data) ? sizeOf(node.data) : 0;
    if (!this.#line) {
      if (size === 0) {
        if (isPreformatted) this.#indent += node.data;
        return;
      }
      this.#line = { text: this.#indent, nodes: [], box: this.#open, size: 0, linked: 0, isProse: false };
      this.#steady = this.#open;
      this.#isPreformatted = isPreformatted;
    }
    const line = this.#line;
    line.text += node.data;
    line.nodes.push(node);
    this.#texts++;
    line.size += size;
    if (isLink) line.linked += size;
    if (size > 0) line.box = this.#steady;
  }

  #addElement(element: Element, outer: TextContext): void {
    const { name, attribs, children } = element;
    const { lines, boxes, pictures, references } = this.outline;
    const isBlock = BLOCKS.has(name);
    if (isBlock) this.#endLine();
    if (name === 'img') pictures.push({ element, box: this.#open, line: lines.length });
    const parent = this.#open;
    const from = lines.length + (this.#line ? 1 : 0);
    const heading = isBlock && HEADINGS.has(name) ? name : parent.heading;
    const box: Box = {
      node: element,
      name,
      attribs,
      parent,
      heading,
      index: boxes.length,
      last: boxes.length,
      sign: undefined,
      from,
      to: from,
      textFrom: this.#texts,
      textTo: this.#texts,
    };
    boxes.push(box);
    if (children.length === 0) return;

    let context = outer;
    if (name === 'a' && attribs.href !== undefined)
      context = { isLink: true, isPreformatted: outer.isPreformatted, isMute: outer.isMute };
    else if (name === 'pre') context = { ...outer, isPreformatted: true };
    else if (name === 'noscript' && !this.#wrappers.has(element)) context = { ...outer, isMute: true };
    const shown = pictures.length;
    const led = references.length;
    this.#open = box;
    const line = this.#line;
    const start = line?.text.length ?? 0;
    this.#read(children, context);
    if (line && isShifted(name) && line === this.#line) line.text = withShiftedEnd(line.text, start, name);
    if (isBlock) this.#endLine();
    box.to = Math.max(from, lines.length);
    box.last = boxes.length - 1;
    box.textTo = this.#texts;
    // Reading class names is the slowest step here, so it is skipped for a box that is empty or is only a few words of
    // a line.
    if (
      !outer.isPreformatted &&
      (box.to > from || this.#line?.box === box || pictures.length > shown || references.length > led)
    )
      box.sign = signOf(element, this.#knownNames);
    if (this.#steady === box) this.#steady = parent;
    this.#open = parent;
  }

  #read(nodes: AnyNode[], context: TextContext): void {
    for (const node of nodes) {
      if (isText(node)) {
        if (!context.isMute) this.#addText(node, context);
      } else if (isTag(node)) {
        const { references, lines } = this.outline;
        if (REFERENCES.has(node.name) || node.attribs.pdfsrc)
          references.push({ element: node, box: this.#open, line: lines.length });
        if (!isUnseen(node) || this.#wrappers.has(node)) this.#addElement(node, context);
      }
    }
  }
}

/** However short it is, an `article` is no request to switch scripts on. */
const holdsArticle = ({ children }: Element): boolean => elementsIn(children).some(({ name }) => name === 'article');

function findWrappers(page: Page): ReadonlySet<Element> {
  const { root, elements } = page;
  const withArticles = page.named('noscript').filter(holdsArticle);
  const hasOwnText = (): boolean => new Outliner(root, new Set()).outline.lines.some(({ isProse }) => isProse);
  if (withArticles.length > 0 && !hasOwnText()) return new Set(withArticles);
  // An element that holds most of a page's blocks must hold the middle one, so only that block's ancestors are tried.
  const blocks = elements.filter(({ name }) => BLOCKS.has(name));
  const hidden = new Set<Element>();
  for (let node = blocks[blocks.length >> 1]?.parent; node && isTag(node); node = node.parent) {
    if (node.name === 'noscript' || (node.name !== 'template' && isUnseen(node))) hidden.add(node);
  }
  if (hidden.size === 0) return hidden;
  const none = new Set<Element>();
  const [plain, opened] = [new Outliner(root, none).outline.lines, new Outliner(root, hidden).outline.lines];
  const unlinked = (lines: Line[]): number => lines.reduce((sum, { size, linked }) => sum + size - linked, 0);
  const isContent = opened.length - plain.length >= WRAPPER_LINES && unlinked(opened) > unlinked(plain) * WRAPPER_GAIN;
  return isContent ? hidden : none;
}

/**
 * The hidden elements that count as seen, because they hold most of the page. Such an element waits for a script to
 * show it, was never closed, or is the `noscript` version of the page.
 */
export const wrappersOf = (page: Page): ReadonlySet<Element> => page.derive(findWrappers);

function outlined(page: Page): Outline {
  const { lines, boxes, pictures, references } = new Outliner(page.root, wrappersOf(page)).outline;
  const sizeIn = totalsOf(lines, ({ size }) => size);
  const proseIn = totalsOf(lines, ({ size, isProse }) => (isProse ? size : 0));
  return { lines, boxes, pictures, references, sizeIn, proseIn };
}

/** The one pass over a page on which all choices of text are made. */
export const outlineOf = (page: Page): Outline => page.derive(outlined);

export const holds = (box: Box, line: number): boolean => box.from <= line && line < box.to;

export const encloses = (outer: BoxRange, inner: BoxRange): boolean =>
  outer.index <= inner.index && inner.index <= outer.last;

/** The box and those around it, innermost first. */
export function* ancestryOf<T extends { parent?: T }>(inner: T): Generator<T> {
  for (let box: T | undefined = inner; box; box = box.parent) yield box;
}

/** The first `count` boxes of an ancestry, at less cost than taking them from the generator. */
export function lineage<T extends { parent?: T }>(inner: T | undefined, count: number): T[] {
  const boxes: T[] = [];
  for (let box = inner; box && boxes.length < count; box = box.parent) boxes.push(box);
  return boxes;
}

/** Sums of a measure over any range of lines, in constant time. */
export function totalsOf(lines: Line[], measure: (line: Line, index: number) => number): (range: LineRange) => number {
  const sums = new Float64Array(lines.length + 1);
  for (let index = 0; index < lines.length; index++)
    sums[index + 1] = (sums[index] as number) + measure(lines[index] as Line, index);
  return ({ from, to }) => (sums[to] ?? 0) - (sums[from] ?? 0);
}
