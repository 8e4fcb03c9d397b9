import { resolve } from 'node:path';
import { UsageError } from '../errors.ts';
import { say } from '../messages/settings.ts';
import { remembering } from '../remembering.ts';
import { isWrittenIn, type Language } from './languages.ts';
import { isWorkbook, readSheets, type Sheet } from './table-file.ts';
import { termKey } from './terms.ts';
import type { TranslateSettings } from './translate-settings.ts';
import type { TableRow } from './user-files.ts';

const HEADER_ROWS = 10;
/** The IOC list heads its scientific names with its version, such as "IOC_15.1". */
export const SCIENTIFIC_HEADER = /^(sci(entific)?([ _]?name)?|latin([ _]name)?|ioc[ _]?v?\d+(\.\d+)?|学名|拉丁学?名)$/i;
const SOURCE_HEADER = /^(source|src|term|original|from|原文|术语)$/i;
const TARGET_HEADER = /^(target|tgt|translation|to|译文|翻译)$/i;
const NOTE_HEADER = /^(notes?|comments?|备注)$/i;

/** A species of a checklist. `local` is its name in the target language. Either common name may be empty. */
export type Taxon = [scientific: string, english: string, local: string];

export interface Glossary {
  /** Pairs of term and translation. */
  terms: [string, string][];
  checklist: Taxon[];
}

interface Layout {
  sources: number[];
  target: number;
  /** A file with a column of scientific names is a checklist. */
  taxon?: { scientific: number; english: number };
}

/** A language's code and its names in English and in Chinese. */
const namesOf = remembering((language) => {
  const nameIn = (locale: string): string => new Intl.DisplayNames(locale, { type: 'language' }).of(language) ?? '';
  const names = [language, nameIn('en'), nameIn('zh'), nameIn('zh').replace(/语$/, '文')];
  if (language === 'zh') names.push('chinese (simplified)', 'simplified chinese', '简体中文');
  if (language === 'zh-TW') names.push('chinese (traditional)', 'traditional chinese', '繁体中文', '繁體中文');
  if (language === 'en') names.push('common');
  return names.map((name) => name.toLowerCase());
});

/** The names are looked up at the first test, since that loads data which most runs do not need. */
export const headerTest =
  (language: string) =>
  (cell: string): boolean =>
    namesOf(language).includes(termKey(cell).replace(/[ _]?name$|名称?$|[-_](cn|hans)$/, ''));

function layoutOfHeader({ cells }: TableRow, from: string, to: Language): Layout | undefined {
  const [isSource, isTarget] = [headerTest(from), headerTest(to)];
  const target = cells.findIndex((cell) => TARGET_HEADER.test(cell) || isTarget(cell));
  if (target < 0) return undefined;
  const scientific = cells.findIndex((cell) => SCIENTIFIC_HEADER.test(cell));
  if (scientific >= 0)
    return { sources: [], target, taxon: { scientific, english: cells.findIndex(headerTest('en')) } };
  const others = cells.flatMap((cell, column) => (cell && column !== target && !NOTE_HEADER.test(cell) ? column : []));
  const named = others.filter((column) => SOURCE_HEADER.test(cells[column] ?? '') || isSource(cells[column] ?? ''));
  const sources = named.length > 0 ? named : others;
  return named.length > 0 || others.length === 1 ? { sources, target } : undefined;
}

/** With no header there must be two columns. The second is the translation, unless the scripts say otherwise. */
function layoutOfBody(path: string, rows: TableRow[], to: Language): Layout {
  const used = [...new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, column) => (cell ? column : []))))];
  const [first, second, third] = used.sort((a, b) => a - b);
  if (first === undefined || second === undefined || third !== undefined) {
    throw new UsageError(say('glossary-columns', { path }));
  }
  const inTarget = (column: number): number => rows.filter(({ cells }) => isWrittenIn(cells[column] ?? '', to)).length;
  return inTarget(first) > inTarget(second)
    ? { sources: [second], target: first }
    : { sources: [first], target: second };
}

const headersOf = (rows: TableRow[], from: Language, to: Language): (Layout | undefined)[] =>
  rows.slice(0, HEADER_ROWS).map((row) => layoutOfHeader(row, from, to));

const tidy = (cell = ''): string => cell.normalize().replace(/\s+/g, ' ');

/** In a file that was typed, a stray or a wrong separator would give a term the wrong translation, or none. */
function refuseStraySeparators(path: string, rows: TableRow[], target: number, width: number, to: Language): void {
  for (const { line, cells } of rows) {
    if (cells.slice(width).some(Boolean) && !isWrittenIn(cells[target] ?? '', to))
      throw new UsageError(say('glossary-extra-cells', { path, line }));
    const [, term = '', mark, rest = ''] =
      (cells.length === 1 && /^([^,;\t，；]+)([,;\t，；])(.+)$/.exec(cells[0] ?? '')) || [];
    if (isWrittenIn(rest, to) && !isWrittenIn(term, to))
      throw new UsageError(say('glossary-separator', { path, line, mark: JSON.stringify(mark) }));
  }
}

/** Rows above the header, and rows without a translation, are passed over. */
function glossaryOf({ label: path, rows }: Sheet, from: Language, to: Language, isText: boolean): Glossary {
  const headers = headersOf(rows, from, to);
  const headerAt = headers.findIndex((layout) => layout !== undefined);
  const { sources, target, taxon } = headers[headerAt] ?? layoutOfBody(path, rows, to);
  const header = rows[headerAt]?.cells.join();
  const body = rows.slice(headerAt + 1);
  if (isText) refuseStraySeparators(path, body, target, rows[headerAt]?.cells.length ?? Infinity, to);

  const entries = new Map<string, { row: Taxon; line: number }>();
  for (const { line, cells } of body) {
    const translation = tidy(cells[target]);
    for (const term of (taxon ? [taxon.scientific] : sources).map((column) => tidy(cells[column]))) {
      if (!/\p{L}/u.test(term) || !(translation || taxon) || cells.join() === header) continue;
      const earlier = entries.get(termKey(term));
      if (earlier?.row[2] && translation && earlier.row[2] !== translation) {
        throw new UsageError(
          say('glossary-conflict', {
            path,
            line,
            term,
            translation,
            earlier: earlier.row[2],
            earlierLine: earlier.line,
          }),
        );
      }
      if (!earlier?.row[2])
        entries.set(termKey(term), { row: [term, tidy(cells[taxon?.english ?? -1]), translation], line });
    }
  }
  if (entries.size === 0 && body.length > 0) throw new UsageError(say('glossary-empty', { path }));
  return taxon
    ? { terms: [], checklist: [...entries.values()].map(({ row }) => row) }
    : { terms: [...entries].map(([key, { row }]) => [key, row[2]]), checklist: [] };
}

/** Reads every sheet that has a glossary's header. If none has, it reads the first of two or more columns. */
function readGlossary(path: string, from: Language, to: Language): Glossary[] {
  const sheets = readSheets(path);
  const headed = sheets.filter(({ rows }) => headersOf(rows, from, to).some(Boolean));
  const wide = sheets.filter(({ rows }) => rows.some(({ cells }) => cells.filter(Boolean).length > 1));
  const chosen = headed.length > 0 ? headed : [...wide, ...sheets].slice(0, 1);
  return chosen.map((sheet) => glossaryOf(sheet, from, to, !isWorkbook(path)));
}

/** Reads a project's glossary files, which are relative to `folder`. A later file overrides an earlier one. */
export function readGlossaries(settings: TranslateSettings | undefined, folder: string): Glossary {
  const { glossary = [], terms: inline = {}, from = 'auto', to = 'zh' } = settings ?? {};
  const all = glossary.flatMap((file) => readGlossary(resolve(folder, file), from === 'auto' ? 'en' : from, to));
  const taxa = new Map<string, Taxon>();
  for (const [scientific, english, local] of all.flatMap(({ checklist }) => checklist)) {
    const earlier = taxa.get(termKey(scientific));
    taxa.set(termKey(scientific), [scientific, english || (earlier?.[1] ?? ''), local || (earlier?.[2] ?? '')]);
  }
  const own = Object.entries(inline).map(([term, translation]) => [termKey(term), translation] as const);
  return { terms: [...new Map([...all.flatMap(({ terms }) => terms), ...own])], checklist: [...taxa.values()] };
}
