import { readFileSync, statSync } from 'node:fs';
import { Archive } from '../documents/archive.ts';
import { DocumentFault } from '../documents/faults.ts';
import { sheetsOfXlsx } from '../documents/xlsx.ts';
import { messageOf, UsageError } from '../errors.ts';
import { say } from '../messages/settings.ts';
import { ERROR_CELL, parseRows, readUserFile, type TableRow } from './user-files.ts';

const MAX_FILE_MEGABYTES = 20;
const MAX_COLUMNS = 1000;

export interface Sheet {
  /** Names the file and the sheet in a message. */
  label: string;
  rows: TableRow[];
}

/** The sheets that are not hidden. */
function sheetsOfWorkbook(path: string, bytes: Buffer): Sheet[] {
  const sheets = sheetsOfXlsx(new Archive(bytes));
  if (sheets.length === 0) throw new Error(say('no-sheet'));
  return sheets.map(({ name, rows }) => ({
    label: `${path}[${name}]`,
    rows: [...rows].map(([line, cells]) => ({
      line,
      cells: Array.from(cells.slice(0, MAX_COLUMNS), (cell) => cell ?? ''),
    })),
  }));
}

export const isWorkbook = (path: string): boolean => /\.(xlsx?|ods|et|numbers)$/i.test(path);

function rowsOfTextFile(path: string): TableRow[] {
  return parseRows(path, readUserFile(path, MAX_FILE_MEGABYTES)).map(({ line, cells }) => ({
    line,
    cells: cells.map((cell) => cell.replace(ERROR_CELL, '')),
  }));
}

/** The sheets of an xlsx workbook, or a CSV-like file as one sheet. */
export function readSheets(path: string): Sheet[] {
  if (/\.(xls|ods|et|numbers)$/i.test(path)) throw new UsageError(say('save-as-xlsx', { path }));
  if (!/\.xlsx$/i.test(path)) return [{ label: path, rows: rowsOfTextFile(path) }];
  try {
    const { size } = statSync(path);
    if (size > MAX_FILE_MEGABYTES * 1024 * 1024) throw new Error(say('file-over-limit', { limit: MAX_FILE_MEGABYTES }));
    return sheetsOfWorkbook(path, readFileSync(path));
  } catch (error) {
    const cause = error instanceof DocumentFault ? say('file-at-fault', { what: error.what }) : messageOf(error);
    throw new UsageError(say('workbook-unreadable', { path, cause }));
  }
}
