import { messageOf, UsageError } from '../errors.ts';
import { MAX_URL_LENGTH, routeOf } from '../http/urls.ts';
import { say } from '../messages/settings.ts';
import { withFullStop } from '../messages/wording.ts';
import { type NamedSeed, nameColumnOf, nameInCell } from './seed-names.ts';
import { isWorkbook, readSheets, type Sheet } from './table-file.ts';
import { holdsUrl, looksLikeUrl, SCHEME, urlsIn } from './typed-urls.ts';
import { parseRows, readUserFile, SEPARATORS, separatorOf, type TableRow, withoutLeadingErrors } from './user-files.ts';

const MAX_SEEDS = 100_000;
const MAX_FILE_MEGABYTES = 20;
const RANGE = /\{(\d+)\.\.(\d+)(?:\.\.([1-9]\d*))?\}/;
const URL_HEADER =
  /^((seed|start|page|site)[ _-]?)?(urls?|links?|seeds?|address|website|网址|链接|地址|種子|种子|網址)$/i;

export const isSeedFile = (typed: string): boolean =>
  !SCHEME.test(typed.trim()) && /\.(txt|csv|tsv|xlsx?|ods)$/i.test(typed.trim());

/** The default name of a project: its first seed's host. */
export function nameOfUrl(typed: string): string {
  const host = URL.parse(/^https?:/i.test(typed) ? typed : `http://${typed}`)?.host ?? 'site';
  return host
    .replace(/^www\./, '')
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 63);
}

/** `{1..3}` counts up or down, `{01..10}` pads with zeros, and `{0..100..20}` steps. */
function* expandRanges(typed: string): Generator<string> {
  const match = RANGE.exec(typed);
  if (!match) return yield typed;
  const [range, first = '', last = '', step = '1'] = match;
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  const direction = Math.sign(Number(last) - Number(first));
  for (let offset = 0; offset <= Math.abs(Number(last) - Number(first)); offset += Number(step)) {
    yield* expandRanges(typed.replace(range, String(Number(first) + direction * offset).padStart(width, '0')));
  }
}

function seedUrlOf(typed: string): string {
  // A bare name is most likely a public site; a bare address or port, a plain server nearby.
  const scheme = /^(localhost|[\d.]+|[^/]+:\d+)([/:]|$)/i.test(typed) ? 'http://' : 'https://';
  const url = looksLikeUrl(typed) ? URL.parse(SCHEME.test(typed) ? typed : scheme + typed) : null;
  if (url?.username || url?.password) {
    throw new UsageError(say('seed-password'));
  }
  if (!url) throw new UsageError(say('seed-not-url', { typed: typed.slice(0, 200) }));
  if (url.href.length > MAX_URL_LENGTH) throw new UsageError(say('seed-too-long', { limit: MAX_URL_LENGTH }));
  url.hash = routeOf(url);
  return url.href;
}

/** Adds the URLs that one typed seed stands for, and returns them. */
export function addSeed(seeds: Set<string>, typed: string): string[] {
  const urls: string[] = [];
  for (const url of urlsIn(typed)) {
    for (const each of expandRanges(url)) {
      if (seeds.size + urls.length >= MAX_SEEDS) throw new UsageError(say('too-many-seeds', { limit: MAX_SEEDS }));
      urls.push(seedUrlOf(each));
    }
  }
  for (const url of urls) seeds.add(url);
  return urls;
}

/** The column under a header such as "URL", or else the only column that holds URLs. */
function urlColumn(path: string, rows: TableRow[]): number {
  const columnsWith = (test: (cell: string) => boolean): number[] => [
    ...new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, column) => (test(cell) ? column : [])))),
  ];
  const full = columnsWith((cell) => SCHEME.test(cell));
  const bare = columnsWith(looksLikeUrl);
  const holding = columnsWith(holdsUrl);
  const headed = columnsWith((cell) => URL_HEADER.test(cell)).filter((column) => holding.includes(column));
  const [column = 0, second] = [headed, full, bare, holding].find((columns) => columns.length > 0) ?? [];
  if (second !== undefined) {
    throw new UsageError(say('seed-columns', { path, first: column + 1, second: second + 1 }));
  }
  return column;
}

/** A row that is short of cells may have been typed with another separator, as when an input method was switched. */
function rowsOfTable(path: string, text: string): TableRow[] {
  const rows = parseRows(path, text);
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const separator = separatorOf(text);
  const others = SEPARATORS.filter((other) => other !== separator);
  const plain = others.filter((other) => other < '\x80').join('');
  const anyOther = new RegExp(`[${others.join('')}]`, 'g');
  const inUrl = new RegExp(`://[^\\s]{0,${MAX_URL_LENGTH}}?([${plain}])`);
  const split = (cell: string): string[] => {
    // From the URL on, a full-width mark may be part of it or stand before another, which `urlsIn` judges.
    const start = cell.search(/\w[./]\w|:\/\/|$/);
    const marked = cell.replace(anyOther, (mark, at) => (at < start || plain.includes(mark) ? '\0' : mark));
    return marked.split('\0').map((part) => part.trim());
  };
  return rows.map((row) => {
    if (row.cells.length === width) return row;
    const cells = row.cells.flatMap(split);
    if (cells.length === width) return { ...row, cells };
    const [mark] = row.cells.flatMap((cell) => inUrl.exec(cell)?.[1] ?? []);
    if (!mark) return row;
    throw new UsageError(say('seed-separator', { path, line: row.line, mark, separator, width }));
  });
}

function rowsOfSeedFile(path: string): TableRow[] {
  const text = withoutLeadingErrors(readUserFile(path, MAX_FILE_MEGABYTES));
  const lines = text
    .split('\n')
    .map((line, index) => ({ line: index + 1, cells: [line.replace(/(^|\s)[#＃].*/, '').trim()] }))
    .filter(({ cells }) => cells[0]);
  // In a plain list a comma belongs to its URL. A header, a quote or a tab marks a table.
  const isTable = /\.txt$/i.test(path)
    ? lines.some(({ cells: [line = ''] }) => /^"|\t|^[^/]*[,;]\s*https?:\/\//i.test(line))
    : !lines.every(
        ({ cells: [line = ''] }) => URL_HEADER.test(line) || /^https?:\/\/[^\s,;|]+(,\d[^\s;|]*\w)?$/i.test(line),
      );
  // Without a header, or under that of a single column, a comma with no space after it may be part of the URL.
  const doubtful = lines.find(({ cells: [line = ''] }) =>
    /^https?:\/\/[^\s,;|]+(\?[^\s,;|]*,[^\s,]+|,\d+)$/i.test(line),
  );
  const hasColumns = lines.some(({ cells: [line = ''] }) => !SCHEME.test(line) && /[,;\t|]/.test(line));
  if (doubtful && !hasColumns && !/\.txt$/i.test(path)) {
    throw new UsageError(say('seed-comma', { path, line: doubtful.line }));
  }
  return isTable ? rowsOfTable(path, text) : lines;
}

/** Rows above the first URL are titles and headers. */
function addSheet(seeds: Set<string>, named: NamedSeed[], { label: path, rows }: Sheet): void {
  const column = urlColumn(path, rows);
  // A line that was typed without the separator has its URL in its only cell.
  const cellOf = (cells: string[]): string =>
    cells.length === 1 && holdsUrl(cells[0] ?? '') ? (cells[0] ?? '') : (cells[column] ?? '');
  const first = rows.findIndex(({ cells }) => holdsUrl(cellOf(cells)) || /^\w+:\/|^https?\W/i.test(cellOf(cells)));
  const nameColumn = nameColumnOf(rows.slice(0, first), column);
  for (const { line, cells } of rows.slice(first)) {
    const typed = cellOf(cells);
    if (!typed || URL_HEADER.test(typed)) continue;
    try {
      if (/\.txt$/i.test(path) && urlsIn(typed).some((url) => /\s/.test(url))) {
        throw new UsageError(say('seed-spaces'));
      }
      const urls = addSeed(seeds, typed);
      const name = nameColumn === undefined || cells.length === 1 ? undefined : nameInCell(cells[nameColumn]);
      if (name) for (const url of urls) named.push([url, name]);
    } catch (error) {
      throw new UsageError(withFullStop(say('at-line', { file: path, line, message: messageOf(error) })));
    }
  }
}

/** Adds the URLs of a text or CSV file, or of every sheet of a workbook, and the names that it gives them. */
export function addSeedFile(seeds: Set<string>, named: NamedSeed[], path: string): void {
  const sheets = isWorkbook(path) ? readSheets(path) : [{ label: path, rows: rowsOfSeedFile(path) }];
  const listing = sheets.filter(({ rows }) => rows.some(({ cells }) => cells.some(holdsUrl)));
  if (listing.length === 0) throw new UsageError(say('seed-file-empty', { path }));
  for (const sheet of listing) addSheet(seeds, named, sheet);
}
