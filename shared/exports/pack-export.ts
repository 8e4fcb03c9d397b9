import { extname } from 'node:path/posix';
import {
  type Dataset,
  isFolder,
  type ListFile,
  type Parts,
  partNameOf,
  type RecordFile,
  RecordsChanged,
  type Survey,
} from '../contract/exporter.ts';
import type { PluginPorts } from '../contract/plugin-list.ts';
import { DONE, more, type Step } from '../contract/step.ts';
import type { Turn } from '../engine/turn.ts';
import { deleteAll } from '../platform/packed-blobs.ts';
import { PartWriter } from '../platform/part-writer.ts';
import type { Job, Selection } from '../projects/jobs.ts';
import { layout } from '../projects/layout.ts';
import type { Project } from '../projects/schema.ts';
import type { CrawlRecord } from '../records/record.ts';
import { releasesOf } from '../records/releases.ts';
import { datasetOf, newSurvey, sourceOf, surveyRecord } from './dataset.ts';
import { exporterOf, refusalOf } from './formats.ts';
import { prepareStep } from './prepare.ts';
import { putStamp, stampOf } from './presentation.ts';
import { scopeOf } from './selection.ts';
import { newZip, type ZipState, ZipWriter } from './zip.ts';

/** Rows are gathered into chunks, which compress better. */
const CHUNK_LENGTH = 256 * 1024;
const [SURVEY, PREPARING, FILES] = [-3, -2, -1];

interface Packing {
  /** The pass over the records: the survey, the format's preparing, their own files, and then each list file by its index. */
  pass: number;
  /** The last record handled in this pass. */
  after?: string;
  survey: Survey;
  /** How many parts are packed. */
  parts?: number;
  zip?: ZipState;
  /** The stamp that it was begun under. */
  presentation?: string;
  /** Release 0.1.0 counted its passes otherwise, so an export that it left unfinished starts again. */
  firstPass?: number;
  /** The bytes that are saved. */
  sizes: [data: number, directory: number];
}

interface Packer {
  turn: Turn;
  state: Packing;
  dataset: Dataset;
  data: PartWriter;
  zip?: ZipWriter;
}

export const packedFolder = (project: string): string => `${layout.internal(project)}downloads/`;

export const selectedFolder = (project: string): string => `${packedFolder(project)}selected/`;

/** Where an export lies as one file. */
export function packedKey(ports: PluginPorts, project: Project, format: string, selection?: Selection): string {
  const exporter = exporterOf(ports, project, format);
  const extension = isFolder(exporter) ? '.zip' : extname(exporter.listFiles[0]?.path ?? '');
  const stem = extension === `.${format}` ? project.name : `${project.name}-${format}`;
  const scope = scopeOf(selection);
  const tag =
    (selection?.release ? `-${selection.release.tag}` : '') + ((selection?.from ?? selection?.where) ? '-part' : '');
  return (scope ? `${selectedFolder(project.name)}${scope}/` : packedFolder(project.name)) + stem + tag + extension;
}

/** Goes on with the pass. Returns false if the turn ended first. */
async function eachRecord({ turn, state, dataset }: Packer, work: (record: CrawlRecord) => unknown): Promise<boolean> {
  for await (const { id, record } of dataset.entries(state.after)) {
    if (record) await work(record);
    state.after = id;
    if (turn.isOver) return false;
  }
  return true;
}

/** A stored file that somebody has removed is left out. Recordings and pictures are not worth compressing. */
async function packFile({ dataset, zip }: Packer, file: RecordFile): Promise<void> {
  const chunks = 'text' in file ? [Buffer.from(file.text)] : await dataset.files.get(file.copyOf);
  if (!chunks || !zip) return;
  await zip.begin(file.path);
  for await (const chunk of chunks) await zip.write(chunk, 'text' in file ? undefined : 0);
  await zip.end();
}

/** Parts are compressed already. Returns false if the turn ended first. */
async function packParts({ turn, state, dataset, zip }: Packer, parts: Parts): Promise<boolean> {
  do {
    await zip?.begin(partNameOf(parts, state.parts ?? 0));
    const part = parts.write(dataset, state.after);
    let next = await part.next();
    for (; !next.done; next = await part.next()) await zip?.write(next.value, 0);
    await zip?.end();
    state.parts = (state.parts ?? 0) + 1;
    state.after = next.value;
  } while (state.after !== undefined && !turn.isOver);
  return state.after === undefined;
}

async function packListFile(packer: Packer, { path, isWanted, header, row, footer }: ListFile): Promise<boolean> {
  const { state, dataset, data, zip } = packer;
  if (zip && isWanted?.(dataset) === false) return true;
  let text = '';
  const flush = async (): Promise<void> => {
    await (zip ?? data).write(Buffer.from(text));
    text = '';
  };
  if (state.after === undefined) {
    await zip?.begin(path);
    text = (await header?.(dataset)) ?? '';
  }
  const isDone =
    !row ||
    (await eachRecord(packer, async (record) => {
      text += await row(record, dataset);
      if (text.length >= CHUNK_LENGTH) await flush();
    }));
  if (isDone) text += (await footer?.(dataset)) ?? '';
  await flush();
  if (isDone) await zip?.end();
  return isDone;
}

async function pack(turn: Turn, saved: Packing | undefined, job: Job): Promise<Step<Packing>> {
  const { engine } = turn;
  const { format = 'jsonl', selection } = job;
  // The release may have been removed since it was asked for.
  if (selection?.release && !(await releasesOf(engine, turn.project.name).get(selection.release.tag.toLowerCase())))
    return DONE;
  const stamp = await stampOf(engine, turn.project);
  const source = await sourceOf(engine, turn.project, selection, { reportsLosses: true });
  const { project } = source;
  if (refusalOf(engine, turn.project, format) ?? refusalOf(engine, project, format)) return DONE;
  const exporter = exporterOf(engine, project, format);
  const parts = layout.parts(project.name, 'download');
  const data = new PartWriter(engine.blobs, `${parts}data/`);
  const directory = new PartWriter(engine.blobs, `${parts}directory/`);
  if (
    saved &&
    !(
      saved.firstPass === SURVEY &&
      (saved.presentation ?? '') === stamp &&
      (await data.resume(saved.sizes[0])) &&
      (await directory.resume(saved.sizes[1]))
    )
  )
    return pack(turn, undefined, job);

  const state: Packing = saved ?? {
    // Lines of JSON need nothing known in advance.
    pass: format === 'jsonl' ? FILES : SURVEY,
    survey: newSurvey(engine, project),
    zip: isFolder(exporter) ? newZip(new Date(engine.clock.now())) : undefined,
    presentation: stamp,
    firstPass: SURVEY,
    sizes: [0, 0],
  };
  const zip = state.zip && new ZipWriter(state.zip, data, directory);
  for (; state.pass < exporter.listFiles.length; state.pass++, state.after = undefined) {
    const dataset = await datasetOf(engine, project, state.survey, { source, selection, exporter });
    const packer = { turn, state, dataset, data, zip };
    const listing = exporter.listFiles[state.pass];
    let isDone = true;
    if (listing) isDone = await packListFile(packer, listing);
    else if (state.pass === SURVEY)
      isDone = await eachRecord(packer, (record) => surveyRecord(engine, state.survey, project, record));
    else if (state.pass === PREPARING) {
      state.after = exporter.preparer && (await prepareStep(turn, exporter.preparer, dataset, state.after));
      isDone = state.after === undefined;
    } else if (exporter.parts) isDone = await packParts(packer, exporter.parts);
    else if (exporter.filesOf) {
      isDone = await eachRecord(packer, async (record) => {
        for (const file of (await exporter.filesOf?.(record, dataset)) ?? []) await packFile(packer, file);
      });
    }
    if (!isDone) return more({ ...state, sizes: [await data.save(), await directory.save()] });
  }
  await zip?.close(directory.read());
  const key = packedKey(engine, project, format, selection);
  await data.publish(key);
  await putStamp(engine, key, stamp);
  await deleteAll(engine.blobs, parts);
  return DONE;
}

/** Writes an export that somebody has asked for as one file. The earlier one stays until the new one is whole. */
export const packExportStep = (turn: Turn, saved: Packing | undefined, job: Job): Promise<Step<Packing>> =>
  pack(turn, saved, job).catch((error: unknown) => {
    if (error instanceof RecordsChanged) return packExportStep(turn, undefined, job);
    throw error;
  });
