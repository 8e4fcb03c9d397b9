import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { parse } from 'csv-parse/sync';
import { codeOf, messageOf, UsageError } from '../errors.ts';
import { say } from '../messages/settings.ts';

export const SEPARATORS = ['\t', ',', ';', '|', '，', '；'];
const LINES_SAMPLED = 200;
/** What a spreadsheet saves to CSV for a formula that failed, such as a look-up that found nothing. */
const ERROR_VALUE = String.raw`#(?:N/A|NAME\?|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC)!)`;
export const ERROR_CELL = new RegExp(`^${ERROR_VALUE}$`);
const LEADING_ERROR = new RegExp(`^ *${ERROR_VALUE}(?=[${SEPARATORS.join('')}])`, 'gm');

/** A row that starts with a spreadsheet's error value is no comment. The value counts as an empty cell. */
export const withoutLeadingErrors = (text: string): string => text.replace(LEADING_ERROR, '""');

/** A file that a user wrote, as text with LF line ends. */
export function readUserFile(path: string, maxMegabytes: number): string {
  let bytes: Buffer;
  try {
    if (statSync(path).size > maxMegabytes * 1024 * 1024)
      throw new Error(say('file-over-limit', { limit: maxMegabytes }));
    bytes = readFileSync(path);
  } catch (error) {
    throw new UsageError(
      say('file-unreadable', { path, cause: codeOf(error) === 'ENOENT' ? say('no-such-file') : messageOf(error) }),
    );
  }
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
  const bad = text.search(/[\0\ufffd]/);
  if (bad >= 0) {
    const line = text.slice(0, bad).split('\n').length;
    throw new UsageError(say('file-not-utf8', { path, line }));
  }
  return text;
}

export interface TableRow {
  line: number;
  cells: string[];
}

const declaredSeparatorOf = (text: string): string | undefined => /^"?sep=(.)"?\n/i.exec(text)?.[1];

/** The separator that the file declares, or else the one that stands outside quotes on the most lines. */
export function separatorOf(text: string): string {
  const declared = declaredSeparatorOf(text);
  if (declared) return declared;
  const lines = text.replace(/"[^"]*"/g, '').split('\n', LINES_SAMPLED);
  const uses = SEPARATORS.map((separator) => lines.filter((line) => line.includes(separator)).length);
  return SEPARATORS[uses.indexOf(Math.max(...uses))] ?? ',';
}

/** The rows of a CSV-like table, trimmed, without empty rows and `#` comments. */
export function parseRows(path: string, text: string): TableRow[] {
  const rows: TableRow[] = [];
  try {
    parse(withoutLeadingErrors(text), {
      delimiter: separatorOf(text),
      from_line: declaredSeparatorOf(text) ? 2 : 1,
      comment: '#',
      comment_no_infix: true,
      ltrim: true,
      relax_column_count: true,
      relax_quotes: true,
      on_record(cells: string[], { lines }) {
        if (cells.some((cell) => cell.trim())) rows.push({ line: lines, cells: cells.map((cell) => cell.trim()) });
        return null;
      },
    });
  } catch (error) {
    throw new UsageError(`${path}: ${messageOf(error)}`);
  }
  return rows;
}
