import { basename } from 'node:path/posix';
import type { z } from 'zod';
import type { Engine } from '../../engine/engine.ts';
import { isExporting, startExport, startRelease } from '../../engine/runs.ts';
import { sourceOf } from '../../exports/dataset.ts';
import { refusalOf } from '../../exports/formats.ts';
import { packedFolder, packedKey } from '../../exports/pack-export.ts';
import { isOutdated } from '../../exports/presentation.ts';
import { diffOf } from '../../exports/releases/diff.ts';
import { checkConditions, selectionOf } from '../../exports/selection.ts';
import { say } from '../../messages/team.ts';
import type { Selection } from '../../projects/jobs.ts';
import { type ProjectEntry, projectOf } from '../../projects/registry.ts';
import type { CrawlRecord } from '../../records/record.ts';
import { allReleases, requireRelease } from '../../records/releases.ts';
import { type Handlers, isoOf } from '../call.ts';
import type { exportRoutes } from '../contract/exports.ts';
import { Refusal } from '../refusal.ts';

const MAX_IDS = 1000;
/** A request has no time to look for a field in all records. */
const RECORDS_CHECKED = 1000;

const selectionIn = (
  engine: Engine,
  entry: ProjectEntry,
  { where, ...wish }: z.output<typeof exportRoutes.listExports.query>,
): Promise<Selection> =>
  selectionOf(engine, entry, { ...wish, where: where?.split('\n').filter((line) => line.trim()) }, engine.clock.now());

/** The formats that the settings allow, and those of the release too if one is selected. */
async function formatsOf(engine: Engine, entry: ProjectEntry, { release }: Selection): Promise<string[]> {
  const { definition } = release ? await requireRelease(engine, entry.name, release.tag) : entry;
  const projects = [await projectOf(engine, entry), await projectOf(engine, { ...entry, definition })];
  return engine.plugins
    .formatsOf(entry.kind)
    .filter((format) => !projects.some((project) => refusalOf(engine, project, format)));
}

async function keyOf(engine: Engine, entry: ProjectEntry, format: string, selection: Selection): Promise<string> {
  const formats = await formatsOf(engine, entry, selection);
  if (formats.includes(format)) return packedKey(engine, await projectOf(engine, entry), format, selection);
  throw new Refusal('not-found', say('format-not-offered', { formats: formats.join(', ') }));
}

async function refuseUnmet(engine: Engine, entry: ProjectEntry, selection: Selection): Promise<void> {
  if (!selection.where) return;
  const source = await sourceOf(engine, await projectOf(engine, entry), selection);
  let read = 0;
  async function* first(): AsyncGenerator<CrawlRecord> {
    for await (const { record } of source.entries()) {
      if (record) yield record;
      if (++read === RECORDS_CHECKED) return;
    }
  }
  const [unmet] = await checkConditions(
    selection.where,
    Object.keys(engine.plugins.fieldTypesOf(source.project)),
    first(),
  );
  if (unmet && read < RECORDS_CHECKED) throw new Refusal('invalid', unmet);
}

const isWriting = ({ jobs }: ProjectEntry, format: string, selection: Selection): boolean =>
  jobs.some((job) => isExporting(job, format, selection));

export const exportHandlers: Handlers<typeof exportRoutes> = {
  async listExports({ engine, entry, query }) {
    const project = await projectOf(engine, entry);
    const selection = await selectionIn(engine, entry, query);
    const blobs = await Array.fromAsync(engine.blobs.list(packedFolder(entry.name)));
    const items = (await formatsOf(engine, entry, selection)).map(async (format) => {
      const key = packedKey(engine, project, format, selection);
      const blob = blobs.find((each) => each.key === key);
      const about = { format, fileName: basename(key) };
      if (isWriting(entry, format, selection)) return { ...about, state: 'writing' as const };
      if (!blob || (await isOutdated(engine, project, key))) return { ...about, state: 'none' as const };
      return { ...about, state: 'ready' as const, bytes: blob.bytes, writtenAt: isoOf(blob.modifiedAt) };
    });
    return { items: await Promise.all(items) };
  },

  async startExport({ engine, entry, query, params: { format } }) {
    const selection = await selectionIn(engine, entry, query);
    const key = await keyOf(engine, entry, format, selection);
    if (!entry.run) throw new Refusal('invalid', say('run-it-first', { name: entry.name }));
    await refuseUnmet(engine, entry, selection);
    await startExport(engine, entry.name, format, selection);
    return { format, state: 'writing', fileName: basename(key) };
  },

  async downloadExport({ apiHost, engine, context, entry, query, params: { format } }) {
    const selection = await selectionIn(engine, entry, query);
    const key = await keyOf(engine, entry, format, selection);
    if (isWriting(entry, format, selection))
      throw new Refusal('conflict', say('export-being-written'), { retryAfterSeconds: 1 });
    if (!(await engine.blobs.has(key)) || (await isOutdated(engine, await projectOf(engine, entry), key)))
      throw new Refusal('not-found', say('export-not-written'));
    return apiHost.sendFile(key, context.req.raw, basename(key));
  },

  async listReleases({ engine, entry }) {
    const ready = (await allReleases(engine, entry.name)).map((release) => ({ ...release, state: 'ready' as const }));
    const writing = entry.jobs.flatMap(({ tag }) => (tag && !ready.some((each) => each.tag === tag) ? tag : []));
    return { items: [...ready, ...writing.map((tag) => ({ tag, state: 'writing' as const }))] };
  },

  async startRelease({ engine, entry, body: { tag } }) {
    await startRelease(engine, entry.name, tag);
    return { tag, state: 'writing' };
  },

  async diffReleases({ engine, entry, query: { from, to } }) {
    const { added, removed, changed } = await diffOf(engine, await projectOf(engine, entry), from, to);
    const some = (ids: string[]): { count: number; ids: string[] } => ({
      count: ids.length,
      ids: ids.slice(0, MAX_IDS),
    });
    return { added: some(added), removed: some(removed), changed: some(changed) };
  },
};
