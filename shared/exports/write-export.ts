import { concurrently } from '../concurrently.ts';
import {
  type Dataset,
  type Exporter,
  isFolder,
  type ListFile,
  type Parts,
  partNameOf,
  type RecordFile,
  RecordsChanged,
  type Survey,
} from '../contract/exporter.ts';
import { digest } from '../digest.ts';
import type { Turn } from '../engine/turn.ts';
import { textIn } from '../json.ts';
import { Collection } from '../platform/collection.ts';
import { deleteAll } from '../platform/packed-blobs.ts';
import { PartWriter } from '../platform/part-writer.ts';
import type { Blobs, Ports } from '../platform/ports.ts';
import { layout } from '../projects/layout.ts';
import { newSinceOf } from '../projects/registry.ts';
import type { CrawlRecord } from '../records/record.ts';
import { datasetOf } from './dataset.ts';
import { exporterOf } from './formats.ts';
import { prepareStep } from './prepare.ts';
import { liveSource, type Source } from './source.ts';

const RECORDS_AT_ONCE = 8;

const RECORDS_A_STEP = 100;
const LENGTH_A_STEP = 4 * 1024 * 1024;

/** A source may take a pass over all records to open, so the steps of a turn share one. */
const sources = new WeakMap<Turn, Source>();

/** The digest of each file that a record has in a folder export, by path. A file is written only when it changes. */
export const exportedOf = ({ table }: Ports, project: string): Collection<Record<string, string>> =>
  new Collection(table, `exported#${project}`, 'sharded');

/** How far an export has got. */
export interface Bookmark {
  /** The format is still preparing its records. */
  isPreparing?: boolean;
  /** The list file being written. The records' own files come before the first. */
  listing?: number;
  /** The last record handled. */
  after?: string;
  /** The bytes of the list file that are saved. */
  written?: number;
  /** For a format of parts: how many are written, and whether those are all. */
  parts?: { count: number; areAll: boolean };
}

async function syncFiles({ engine, project }: Turn, id: string, folder: string, files: RecordFile[]): Promise<void> {
  const { blobs } = engine;
  const exported = exportedOf(engine, project.name);
  const before = (await exported.get(id)) ?? {};
  const after: Record<string, string> = {};
  // A new path is noted before its file is written, so that a kill leaves no file that nothing would remove.
  const unnoted = files.filter(({ path }) => !Object.hasOwn(before, path));
  for (const { path } of unnoted) before[path] = '';
  if (unnoted.length > 0) await exported.put(id, before);
  for (const file of files) {
    const hash = digest('text' in file ? file.text : file.copyOf);
    const key = folder + file.path;
    if (before[file.path] === hash && (await blobs.has(key))) after[file.path] = hash;
    // A stored file that somebody has removed is left out. `download` fetches it again.
    else if ('text' in file || (await blobs.has(file.copyOf))) {
      await ('text' in file ? blobs.put(key, Buffer.from(file.text)) : blobs.join(key, [file.copyOf]));
      after[file.path] = hash;
    }
  }
  for (const path of Object.keys(before)) if (!Object.hasOwn(after, path)) await blobs.delete(folder + path);
  if (JSON.stringify(before) !== JSON.stringify(after)) await exported.put(id, after);
}

async function writeFiles(
  turn: Turn,
  format: string,
  { filesOf }: Exporter,
  dataset: Dataset,
  from?: string,
): Promise<Bookmark> {
  const folder = layout.export(turn.project.name, `${format}/`);
  const page: { id: string; record?: CrawlRecord }[] = [];
  let length = 0;
  for await (const entry of dataset.entries(from)) {
    length += textIn(entry.record?.body).length;
    if (page.push(entry) === RECORDS_A_STEP || length >= LENGTH_A_STEP) break;
  }
  await concurrently(
    page,
    async ({ id, record }) =>
      syncFiles(turn, `${id}#${format}`, folder, (record && (await filesOf?.(record, dataset))) ?? []),
    RECORDS_AT_ONCE,
  );
  return page.length > 0 ? { after: page.at(-1)?.id } : { listing: 0 };
}

/** Parts are written aside, and replace the earlier ones only when all are there. */
async function writeParts(
  turn: Turn,
  format: string,
  parts: Parts,
  dataset: Dataset,
  at: Bookmark,
): Promise<Bookmark | undefined> {
  const { blobs } = turn.engine;
  const [aside, folder] = [layout.parts(turn.project.name, 'export'), layout.export(turn.project.name, `${format}/`)];
  const { count = 0, areAll = false } = at.parts ?? {};
  if (!areAll) {
    let after: string | undefined;
    const write = async function* (): AsyncGenerator<Uint8Array> {
      after = yield* parts.write(dataset, at.after);
    };
    await blobs.put(aside + partNameOf(parts, count), write());
    return { after, parts: { count: count + 1, areAll: after === undefined } };
  }
  const names = Array.from({ length: count }, (_, index) => partNameOf(parts, index));
  // After a kill, those that are no longer aside are in place.
  await concurrently(
    names,
    async (name) => (await blobs.has(aside + name)) && blobs.join(folder + name, [aside + name]),
  );
  await removeParts(blobs, folder, parts, count);
  await abandonExport(turn);
  return undefined;
}

/** Removes the parts in a folder but for the first `kept`. */
export async function removeParts(blobs: Blobs, folder: string, parts: Parts, kept = 0): Promise<void> {
  for await (const { key } of blobs.list(folder)) {
    const index = Number(/(\d+)\.[^/]*$/.exec(key)?.[1]);
    if (index >= kept && key === folder + partNameOf(parts, index)) await blobs.delete(key);
  }
}

/** The earlier file stays until the new one is whole. Returns undefined once it is. */
async function writeListFile(
  turn: Turn,
  key: string,
  listing: ListFile,
  dataset: Dataset,
  at: Bookmark,
): Promise<Bookmark | undefined> {
  const { engine, project } = turn;
  const { isWanted, header, row, footer } = listing;
  if (isWanted?.(dataset) === false) return void (await engine.blobs.delete(key));
  const writer = new PartWriter(engine.blobs, layout.parts(project.name, 'export'));
  const isResumed = at.written !== undefined && (await writer.resume(at.written));
  if (!isResumed && header) await writer.write(Buffer.from(await header(dataset)));
  for await (const { id, record } of row ? dataset.entries(isResumed ? at.after : undefined) : []) {
    if (record && row) await writer.write(Buffer.from(await row(record, dataset)));
    if (turn.isOver) return { listing: at.listing, after: id, written: await writer.save() };
  }
  if (footer) await writer.write(Buffer.from(await footer(dataset)));
  await writer.publish(key);
  await writer.discard();
  return undefined;
}

/** Where a run writes an export: the key of its file or folder. */
export function exportKey({ engine, project }: Turn, format: string): string {
  const exporter = exporterOf(engine, project, format);
  return layout.export(project.name, isFolder(exporter) ? `${format}/` : (exporter.listFiles[0]?.path ?? ''));
}

/** Removes what an unfinished export has saved of its list file. */
export const abandonExport = ({ engine, project }: Turn): Promise<void> =>
  deleteAll(engine.blobs, layout.parts(project.name, 'export'));

/** One step of writing an export. Returns where to go on from, or undefined once it is whole. */
export async function writeExport(
  turn: Turn,
  format: string,
  survey: Survey,
  reached?: Bookmark,
): Promise<Bookmark | undefined> {
  const { engine, project } = turn;
  const exporter = exporterOf(engine, project, format);
  const source = sources.get(turn) ?? (await liveSource(engine, project, { reportsLosses: true }));
  sources.set(turn, source);
  const selection = exporter.isOfNew ? { from: newSinceOf(turn.run) } : undefined;
  const dataset = await datasetOf(engine, project, survey, { source, selection });
  if (exporter.preparer && (!reached || reached.isPreparing)) {
    const after = await prepareStep(turn, exporter.preparer, dataset, reached?.after);
    return after === undefined ? {} : { isPreparing: true, after };
  }
  const at = reached ?? {};
  if (exporter.parts) return writeParts(turn, format, exporter.parts, dataset, at);
  if (at.listing === undefined && exporter.filesOf) return writeFiles(turn, format, exporter, dataset, at.after);

  const index = at.listing ?? 0;
  const listing = exporter.listFiles[index];
  const key = exportKey(turn, format) + (isFolder(exporter) ? (listing?.path ?? '') : '');
  try {
    const rest = listing && (await writeListFile(turn, key, listing, dataset, { ...at, listing: index }));
    return rest ?? (index + 1 < exporter.listFiles.length ? { listing: index + 1 } : undefined);
  } catch (error) {
    if (!(error instanceof RecordsChanged)) throw error;
    await abandonExport(turn);
    return { isPreparing: true };
  }
}
