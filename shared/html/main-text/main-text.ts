import type { AnyNode } from 'domhandler';
import { type Box, holds, type Line, type Outline, outlineOf, totalsOf } from '../outline.ts';
import type { Page } from '../page.ts';
import { isSmallPrint } from '../prose.ts';

/**
 * A box that is named as a menu or a footer, yet has more than this share of the page's running text, is taken for a
 * wrapper of the page.
 */
const WRAPPER_SHARE = 0.5;
/** The core of a page is the smallest box with this share of its running text. */
const CORE_SHARE = 0.8;
/** With less running text than this, or less than this share of all its text, a page is an index: its links matter. */
const INDEX_PROSE = 200;
const INDEX_SHARE = 0.3;

/** A part of a page. The page itself is never changed. */
export interface Selection {
  nodes: AnyNode[];
  /** The text nodes and pictures inside `nodes` that do not belong. */
  omitted?: Set<AnyNode>;
  /** The elements whose text is a caption, though their markup does not say so. */
  captions?: Set<AnyNode>;
}

export interface MainText extends Selection {
  /** A line for each block. It is empty only if the page shows no text at all. */
  text: string;
  /** The lines of `text`, each with its text nodes. */
  lines: Line[];
}

const isCell = ({ name }: Box): boolean => name === 'td' || name === 'th';

function cellOf({ box }: Line): Box | undefined {
  let cell: Box | undefined = box;
  while (cell && !isCell(cell) && cell.to - cell.from <= 1) cell = cell.parent;
  return cell && isCell(cell) && cell.to - cell.from === 1 ? cell : undefined;
}

/**
 * For each line, what separates it from the one before: a space between the cells of a table's row, or else a break.
 */
export function separatorsOf(lines: Line[]): ('' | ' ' | '\n')[] {
  let row: Box | undefined;
  return lines.map((line, index) => {
    const before = row;
    row = cellOf(line)?.parent;
    return index === 0 ? '' : row && row === before ? ' ' : '\n';
  });
}

/** Lines as text. The cells of a table's row share a line. */
export function textOfLines(lines: Line[]): string {
  const separators = separatorsOf(lines);
  return lines.map(({ text }, index) => separators[index] + text).join('');
}

/** For each box, whether it is, or is inside, the site's furniture: its menus, footers and sidebars. */
function furnitureOf({ boxes, sizeIn, proseIn }: Outline): boolean[] {
  const [whole] = boxes;
  const isWrapper = (box: Box): boolean =>
    sizeIn(box) > sizeIn(whole) * WRAPPER_SHARE && proseIn(box) >= proseIn(whole) * WRAPPER_SHARE;
  const furniture: boolean[] = [];
  for (const box of boxes) {
    // Manuals put footnotes and remarks in an aside, so one with running text stays.
    const isNamed = box.sign === 'chrome' || (box.sign === 'extra' && proseIn(box) * 2 < sizeIn(box));
    furniture.push((box.parent && furniture[box.parent.index]) || (isNamed && !isWrapper(box)));
  }
  return furniture;
}

/** The box outside which only running text and headings are kept. */
function coreOf({ lines, boxes }: Outline, furniture: boolean[]): Box {
  const proseIn = totalsOf(lines, ({ size, box, isProse }) => (isProse && !furniture[box.index] ? size : 0));
  const sizeIn = totalsOf(lines, ({ size, box }) => (furniture[box.index] ? 0 : size));
  const [whole] = boxes;
  const total = proseIn(whole);
  const main = boxes.find(({ attribs, name, from, to }) => to > from && (name === 'main' || attribs.role === 'main'));
  if (main && sizeIn(main) > 0 && proseIn(main) >= total * WRAPPER_SHARE) return main;
  if (total < INDEX_PROSE || total < sizeIn(whole) * INDEX_SHARE) return whole;
  let core = boxes.findLast((box) => box.to - box.from > 1 && proseIn(box) >= total * CORE_SHARE) ?? whole;
  // What stands between the page's heading and its text belongs to the text.
  const heading = boxes.find(
    ({ name, from, to, index }) => to > from && (name === 'h1' || name === 'h2') && !furniture[index],
  );
  while (heading && core.parent?.parent && core.parent.name !== 'body' && !holds(core, heading.from))
    core = core.parent;
  return core;
}

function linesWithin({ lines }: Outline, core: Box, furniture: boolean[]): Line[] {
  return lines.filter(
    (line, index) =>
      !furniture[line.box.index] && (holds(core, index) || line.isProse || (line.linked === 0 && !isSmallPrint(line))),
  );
}

/** The `lines` of `mainTextOf`, at less cost. */
export function mainLinesOf(page: Page): Line[] {
  const outline = outlineOf(page);
  const furniture = furnitureOf(outline);
  const lines = linesWithin(outline, coreOf(outline, furniture), furniture);
  return lines.length > 0 ? lines : outline.lines;
}

/** A page without its menus, footers and other boilerplate. In doubt it keeps text, so an index keeps its links. */
export function mainTextOf(page: Page): MainText {
  const outline = outlineOf(page);
  const furniture = furnitureOf(outline);
  const core = coreOf(outline, furniture);
  const lines = linesWithin(outline, core, furniture);
  const nodes = page.root.children;
  if (lines.length === 0) return { nodes, lines: outline.lines, text: textOfLines(outline.lines) };
  const kept = new Set(lines);
  const omitted = new Set<AnyNode>(outline.lines.flatMap((line) => (kept.has(line) ? [] : line.nodes)));
  for (const { element, box, line } of outline.pictures) {
    if (furniture[box.index] || line < core.from || line > core.to) omitted.add(element);
  }
  return { nodes, omitted, lines, text: textOfLines(lines) };
}
