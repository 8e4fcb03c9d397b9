import type { Slots } from '../json.ts';
import type { Blobs } from '../platform/ports.ts';
import type { Project } from '../projects/schema.ts';
import type { FieldTypes } from '../records/field-types.ts';
import type { Copy } from '../records/ledger.ts';
import type { CrawlRecord } from '../records/record.ts';
import type { DeclaredTable, Slot, StateTable } from './state.ts';
import type { KindViews } from './views.ts';

/** What one pass over all records has learned. */
export interface Survey {
  /** The CSV columns in use. */
  columns: string[];
  /** Each plug-in's figures. */
  sections: Slots;
  /** The type of each field in use. Only a format that needs them has them worked out. */
  types?: FieldTypes;
}

/** A raw page, and the ids of the records that it gives. */
export interface RawPage {
  id: string;
  url: string;
  copy: Copy;
  gives: string[];
}

/** What an export is made from. */
export interface Dataset<P extends Project = Project> extends Survey {
  project: P;
  /** The stored files, by the keys that records have as `file`. */
  files: Pick<Blobs, 'get' | 'has' | 'put'>;
  /** The types that the project's plug-ins declare. */
  declaredTypes: FieldTypes;
  views: KindViews;
  table<T>(declared: DeclaredTable<T>): StateTable<T>;
  /** A plug-in's figures of each finished run, the oldest first. */
  pastFigures<T>(slot: Slot<'sections', T>): AsyncIterable<T>;
  /** Names the release and the selection that it is made from. It is empty for a project's records as they are. */
  scope: string;
  /** In id order: without a prefix the selected records, and with one all whose ids start with it. */
  records(prefix: string): AsyncIterable<CrawlRecord>;
  /** Each id after the given one, with its record if that is shown and selected. */
  entries(after?: string): AsyncIterable<{ id: string; record?: CrawlRecord }>;
  /** The records whether they are selected or not. */
  allRecords(): AsyncIterable<CrawlRecord>;
  /** The records that people have deleted, as they were collected. Pictures and attachments are not among them. */
  deletedRecords(): AsyncIterable<CrawlRecord>;
  isSelected(record: CrawlRecord): boolean;
  /** Whether a selection may leave records out. */
  isPartial: boolean;
  /** The raw pages after the one with this id. */
  pages(after?: string): AsyncIterable<RawPage>;
  readCopy(copy: Copy): Promise<Uint8Array | undefined>;
  /** The record that first brought the file with this SHA-256, if it is shown. */
  firstRecordWith(sha256: string): Promise<CrawlRecord | undefined>;
  /** The id of the record of the file at this address. */
  fileIdOf(url: string): Promise<string>;
  rawPage(url: string): Promise<{ copy: Copy; bytes: Uint8Array } | undefined>;
}

/** A format throws this if the records are no longer those that it has prepared. Its export then begins again. */
export class RecordsChanged extends Error {}

/** One file to which every record may add, in id order. Another worker may take over between any two records. */
export interface ListFile {
  path: string;
  /** If not, the file is left out. */
  isWanted?(dataset: Dataset): boolean;
  header?(dataset: Dataset): string | Promise<string>;
  row?(record: CrawlRecord, dataset: Dataset): string | Promise<string>;
  footer?(dataset: Dataset): string | Promise<string>;
}

/** `copyOf` is the key of a stored file. Crawled text in a path must have been through `safeName`. */
export type RecordFile = { path: string; text: string } | { path: string; copyOf: string };

export interface PreparingAids {
  signal?: AbortSignal;
  /** Call before work that could kill the worker. Returns false if that work has done so too often. */
  mayTry(name: string): Promise<boolean>;
}

/** A pass over the records before any file is written. It keeps its results in tables, files and the dataset's figures. */
export interface Preparer {
  begin(dataset: Dataset): Promise<void>;
  /** Takes each record, in id order. Another worker may take over between any two. */
  take(record: CrawlRecord, dataset: Dataset, aids: PreparingAids): Promise<void>;
  /** What the person who asked for the export should hear of it. */
  remarks(dataset: Dataset): string[];
}

/** Numbered files of bounded size. Another worker may take over between any two. */
export interface Parts {
  extension: string;
  /** Writes the part that starts at `from`, and returns where the next one starts, if there is one. */
  write(dataset: Dataset, from: string | undefined): AsyncGenerator<Uint8Array, string | undefined>;
}

export const partNameOf = ({ extension }: Parts, index: number): string =>
  `part-${String(index).padStart(5, '0')}.${extension}`;

/** An export format: one list file, or else a folder. */
export interface Exporter {
  preparer?: Preparer;
  parts?: Parts;
  /** It is shown the records that are not selected too, since it may need them to hold those that are. */
  selectsItself?: boolean;
  /** After a run it is written from the new records alone. */
  isOfNew?: boolean;
  /** It holds pages as they arrived, so nothing in it can be masked. */
  isRaw?: boolean;
  listFiles: ListFile[];
  /** A record's own files. No two records share a path. */
  filesOf?(record: CrawlRecord, dataset: Dataset): RecordFile[] | Promise<RecordFile[]>;
}

export const isFolder = ({ listFiles, filesOf }: Exporter): boolean => listFiles.length !== 1 || filesOf !== undefined;
