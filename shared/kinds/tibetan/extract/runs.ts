import { type AnyNode, Element, isTag, isText, type Text } from 'domhandler';
import { BLOCKS } from '../../../html/outline.ts';
import type { Page } from '../../../html/page.ts';
import { Cascade } from './cascade.ts';
import type { Stylesheet } from './css.ts';
import { type Encoding, type FontEncoding, faceKey, type PairEncoding } from './encodings.ts';

/** A legacy font. `key` names its table. */
export interface Face {
  encoding: FontEncoding | PairEncoding;
  key: string;
}

/** A text node, and the legacy font that it inherits, if any. */
export interface TextRun {
  node: Text;
  face?: Face;
}

const NOT_TEXT = /^(script|style|template|textarea|svg)$/;
/** Every machine has these, so a legacy font later in the list is never reached. */
const ALWAYS_THERE =
  /^(arial|helvetica|times(newroman)?|verdana|tahoma|georgia|courier(new)?|(sans)?serif|simsun|宋体)$/;
/** THDL's converters write these classes, so their pages can be read without their stylesheet. */
const THDL_CLASS = /(?:^|\s)tmw([1-9]?)(?:\s|$)/;

function faceNamed(name: string, encodings: Encoding[]): Face | undefined {
  for (const encoding of encodings) {
    if (encoding.family === 'precomposed') continue;
    const key = encoding.family === 'font' ? encoding.keyOf(name) : encoding.faces.find((face) => face === name);
    if (key) return { encoding, key };
  }
  return undefined;
}

/** Finds the legacy font in a list of families. */
function faceFinder(sheets: Stylesheet[], encodings: Encoding[]): (families: string[]) => Face | undefined {
  const sources = new Map(sheets.flatMap((sheet) => sheet.sources).map(([family, files]) => [faceKey(family), files]));
  const found = new Map<string, Face | undefined>();
  return (families) => {
    for (const name of families.map(faceKey)) {
      if (ALWAYS_THERE.test(name)) break;
      if (!found.has(name)) {
        const names = [name, ...(sources.get(name) ?? []).map(faceKey)];
        found.set(name, names.map((candidate) => faceNamed(candidate, encodings)).find(Boolean));
      }
      if (found.get(name)) return found.get(name);
    }
    return undefined;
  };
}

/** A page's text, the title included, as lines of runs. */
export function linesOf(page: Page, sheets: Stylesheet[], encodings: Encoding[]): TextRun[][] {
  const faceIn = faceFinder(sheets, encodings);
  const hasRules = sheets.some(({ rules }) => rules.some(({ font }) => faceIn(font.families)));
  const isNamedInline = ({ attribs: { face, style } }: Element): boolean => Boolean(face) || /font/i.test(style ?? '');
  const cascade = new Cascade(hasRules || page.elements.some(isNamedInline) ? sheets : []);
  const faceOf = (element: Element, inherited: Face | undefined): Face | undefined => {
    if (element.name === 'title') return undefined;
    const families = cascade.familiesOf(element);
    if (families.length > 0) return faceIn(families);
    const number = THDL_CLASS.exec(element.attribs.class ?? '')?.[1];
    return number === undefined ? inherited : faceIn([`TibetanMachineWeb${number}`]);
  };

  const lines: TextRun[][] = [[]];
  const endLine = (): unknown => lines.at(-1)?.length && lines.push([]);
  const read = (nodes: AnyNode[], face: Face | undefined): void => {
    for (const node of nodes) {
      if (isText(node)) lines.at(-1)?.push({ node, face });
      if (!isTag(node) || NOT_TEXT.test(node.name)) continue;
      const isBlock = BLOCKS.has(node.name) || node.name === 'title' || node.name === 'option';
      if (isBlock) endLine();
      if (node.children.length > 0) read(node.children, faceOf(node, face));
      if (isBlock) endLine();
    }
  };
  // Pages may leave out html and body, whose rules hold all the same.
  const implied = ['html', 'body'].filter((name) => page.named(name).length === 0);
  read(
    page.root.children,
    implied.reduce<Face | undefined>((face, name) => faceOf(new Element(name, {}), face), undefined),
  );
  return lines;
}
