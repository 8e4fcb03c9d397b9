// A post's `quotes` repeat parts of its `body`, so they must follow a person's edit of it.
import { type Quotation, sourceIn } from '../extract/post-text.ts';

/** A new line is an edit of an old one if it has this share of the shorter one's pairs of characters. */
const LEAST_LIKENESS = 0.5;
/** Lines are compared pair by pair. Beyond this many pairs the text counts as written anew. */
const MAX_COMPARISONS = 40_000;

const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

const pairsIn = (line: string): Set<string> =>
  new Set(Array.from({ length: Math.max(1, line.length - 1) }, (_, at) => line.slice(at, at + 2)));

const likeness = (a: Set<string>, b: Set<string>): number =>
  [...a].filter((pair) => b.has(pair)).length / Math.min(a.size, b.size);

/** Each line of the edited text, with the line that it was made from. One that was added has none. */
function traced(before: string[], after: string[]): { line: string; source?: string }[] {
  const [old, kept] = [new Set(before), new Set(after)];
  const replaced = [...old].filter((line) => !kept.has(line));
  const isComparable = replaced.length * after.filter((line) => !old.has(line)).length <= MAX_COMPARISONS;
  const candidates = isComparable ? replaced.map((source) => ({ source, pairs: pairsIn(source) })) : [];
  return after.map((line, at) => {
    if (old.has(line)) return { line, source: line };
    const own = pairsIn(line);
    const [best] = candidates
      .map(({ source, pairs }) => ({ source, score: likeness(own, pairs) }))
      .sort((a, b) => b.score - a.score);
    if (best && best.score >= LEAST_LIKENESS) return { line, source: best.source };
    const inItsPlace = before.length === after.length ? before[at] : undefined;
    return { line, source: replaced.find((source) => source === inItsPlace) };
  });
}

/** What stands in a line where `part` stood in its source. Empty if that cannot be told. */
function inPlaceOf(part: string, source: string, line: string): string {
  const at = source.indexOf(part);
  const [start, end] = [source.slice(0, at), source.slice(at + part.length)];
  if (line.startsWith(start) && line.endsWith(end)) return line.slice(start.length, line.length - end.length).trim();
  return line.includes(part) ? part : '';
}

/** No words that an edit has taken out of the body stay in its quotations. */
export function quotationsAfter(quotes: Quotation[], before: string, after: string): Quotation[] {
  const old = linesOf(before);
  const traces = traced(old, linesOf(after));
  const lines = Map.groupBy(traces, ({ source }) => source);
  const edited = (part: string): string[] => {
    const source = old.includes(part) ? part : old.find((line) => line.includes(part));
    if (source === undefined) return [part];
    const heirs = (lines.get(source) ?? []).flatMap(({ line }) => inPlaceOf(part, source, line) || []);
    return [...new Set(heirs)];
  };
  /** The line above a quotation names its source, so an edit of that line names the new one. */
  const authorOf = ({ author, text }: Quotation): string | undefined => {
    if (!author || !before.includes(author)) return author;
    const own = linesOf(text);
    const heading = old[old.findIndex((line, at) => line === own[0] && old[at - 1]?.includes(author)) - 1];
    if (heading === undefined) return after.includes(author) ? author : undefined;
    const above = traces.flatMap(({ source }, at) =>
      source && own.includes(source) ? (traces[at - 1]?.line ?? []) : [],
    );
    if (above.includes(heading)) return author;
    const [line = ''] = above;
    const [start = '', end = ''] = heading.split(author);
    const isRenamed = start + end !== '' && line.startsWith(start) && line.endsWith(end);
    if (isRenamed) return inPlaceOf(author, heading, line) || undefined;
    return sourceIn(line) ?? (after.includes(author) ? author : undefined);
  };
  return quotes
    .map((quote) => ({ author: authorOf(quote), text: linesOf(quote.text).flatMap(edited).join('\n') }))
    .filter(({ text }) => text);
}
