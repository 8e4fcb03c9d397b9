// A place is where a site's template puts something: a CSS selector of tags, classes, ids and ranks among siblings.
import { isTag } from 'domhandler';
import { remembering } from '../../remembering.ts';
import { type Box, lineage, outlineOf } from '../outline.ts';
import type { Page } from '../page.ts';

/** A place goes up from its element until it has this many steps with a name, or this many in all. */
const NAMED_STEPS = 3;
const MAX_STEPS = 12;
const MAX_NAMES = 4;

const PLAIN_NAME = /^[a-z_][\w-]{0,59}$/i;
/** Names that number a record, or tell of its state or its topic. */
const PASSING_NAME =
  /\d\d|\d$|^(?:has|no|is|not|tag|category|format|status|type|lang|js|wow)[-_]|^(?:odd|even|alt|active|first|last|clearfix|current|sticky|selected|wow)$/i;

interface Step {
  tag: string;
  classes: string[];
  id?: string;
  rank?: number;
  /** The step before it in the selector may be any ancestor. */
  isLoose: boolean;
}

/** The element's own step comes first. */
const stepsOf = remembering((place) => {
  const steps = [...place.matchAll(/(> )?([^ >]+)/g)].map(([, child, step = '']): Step => {
    const rank = /:nth-of-type\((\d+)\)/.exec(step)?.[1];
    return {
      tag: /^[\w-]*/.exec(step)?.[0] ?? '',
      classes: step.match(/(?<=\.)[\w-]+/g) ?? [],
      id: /#([\w-]+)/.exec(step)?.[1],
      rank: rank ? Number(rank) : undefined,
      isLoose: !child,
    };
  });
  return steps.reverse();
});

function rankOf({ node, name }: Box): number {
  let rank = 1;
  for (let before = node.prev; before; before = before.prev) if (isTag(before) && before.name === name) rank++;
  return rank;
}

const classesOf = ({ attribs }: Box): string[] => attribs.class?.trim().split(/\s+/) ?? [];

function hasWord(words: string, word: string): boolean {
  for (let at = words.indexOf(word); at >= 0; at = words.indexOf(word, at + 1))
    if (!(words.charAt(at - 1) + words.charAt(at + word.length)).trim()) return true;
  return false;
}

function fitsStep(box: Box, { tag, classes, id, rank }: Step): boolean {
  if ((tag && box.name !== tag) || (id && box.attribs.id !== id)) return false;
  const written = box.attribs.class ?? '';
  for (const name of classes) if (!hasWord(written, name)) return false;
  return !rank || rankOf(box) === rank;
}

function fitsFrom(box: Box | undefined, steps: Step[], at: number): boolean {
  const step = steps[at];
  if (!step) return true;
  if (!box || !fitsStep(box, step)) return false;
  const above = steps[at + 1];
  if (!step.isLoose || !above) return fitsFrom(box.parent, steps, at + 1);
  // Only the nearest ancestor that fits is tried, so that deep nesting costs no more than its depth.
  let outer = box.parent;
  while (outer && !fitsStep(outer, above)) outer = outer.parent;
  return fitsFrom(outer, steps, at + 1);
}

const isAt = (box: Box, place: string): boolean => fitsFrom(box, stepsOf(place), 0);

const boxesByTag = (page: Page): Map<string, Box[]> => Map.groupBy(outlineOf(page).boxes, ({ name }) => name);

const boxesByPlace = (): Map<string, Box[]> => new Map();

/** The visible elements at a place, in document order. */
export function boxesAt(page: Page, place: string): readonly Box[] {
  const known = page.derive(boxesByPlace);
  let found = known.get(place);
  if (!found) {
    const steps = stepsOf(place);
    const tag = steps[0]?.tag;
    const boxes = tag ? (page.derive(boxesByTag).get(tag) ?? []) : outlineOf(page).boxes;
    found = boxes.filter((box) => fitsFrom(box, steps, 0));
    known.set(place, found);
  }
  return found;
}

/** Returns undefined unless there is exactly one. */
export function boxAt(page: Page, place: string): Box | undefined {
  const [box, other] = boxesAt(page, place);
  return other ? undefined : box;
}

const namesOf = (box: Box): string[] =>
  [...classesOf(box).map((name) => `.${name}`), ...(box.attribs.id ? [`#${box.attribs.id}`] : [])].filter(
    (name) => PLAIN_NAME.test(name.slice(1)) && !PASSING_NAME.test(name.slice(1)),
  );

/** `brief` takes one name of each element, `full` all of them, and `ranked` also counts among like siblings. */
type Detail = 'brief' | 'full' | 'ranked';

/** Writes places with the names that a site uses on many pages, and not with those of one article. */
export class PlaceNames {
  readonly #usual = new Set<string>();
  readonly #names = new Map<Box, string[]>();

  constructor(pages: Page[], leastPages = 3) {
    const counts = new Map<string, number>();
    for (const page of pages) {
      const unlike = new Map(outlineOf(page).boxes.map((box) => [`${box.attribs.class} ${box.attribs.id}`, box]));
      for (const name of new Set(unlike.values().flatMap(namesOf))) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    for (const [name, count] of counts) if (count >= Math.min(leastPages, pages.length)) this.#usual.add(name);
  }

  #namesOf(box: Box): string[] {
    let names = this.#names.get(box);
    if (!names) {
      names = box.name === 'body' ? [] : namesOf(box).filter((name) => this.#usual.has(name));
      this.#names.set(box, names);
    }
    return names;
  }

  isNamed(box: Box): boolean {
    return this.#namesOf(box).length > 0;
  }

  #stepOf(box: Box, detail: Detail, hasTwin: (box: Box, step: string) => boolean): string {
    const names = this.#namesOf(box);
    const step = box.name + names.slice(0, detail === 'brief' ? 1 : MAX_NAMES).join('');
    return detail === 'ranked' && hasTwin(box, step) ? `${step}:nth-of-type(${rankOf(box)})` : step;
  }

  /** The place of a box and its likes. A browser adds `tbody` where a page leaves it out, so it is never a step. */
  placeOf(inner: Box, detail: Detail = 'brief'): string {
    const hasTwin = (box: Box, step: string): boolean =>
      (box.parent?.node.children ?? []).some(
        (node) => node !== box.node && isTag(node) && isAt({ ...box, name: node.name, attribs: node.attribs }, step),
      );
    const boxes = lineage(inner, MAX_STEPS).filter(
      ({ name }) => /^[a-z][a-z\d-]*$/.test(name) && !/^(html|tbody)$/.test(name),
    );
    let [place, named, below] = ['', 0, inner];
    for (const box of boxes) {
      const joint = below.parent === box && box.name !== 'table' ? ' > ' : ' ';
      place = this.#stepOf(box, detail, hasTwin) + (place && joint + place);
      below = box;
      if (this.isNamed(box) && ++named === NAMED_STEPS) break;
    }
    return place;
  }

  /** The plainest place that has this box and no other of its page. */
  solePlaceOf(page: Page, box: Box): string | undefined {
    for (const detail of ['brief', 'full', 'ranked'] as const) {
      const place = this.placeOf(box, detail);
      if (place && boxAt(page, place) === box) return place;
    }
    return undefined;
  }
}
