import type { RawPage } from '../../contract/exporter.ts';
import type { PluginPorts } from '../../contract/plugin-list.ts';
import { projectServicesOf } from '../../contract/services.ts';
import { layout } from '../../projects/layout.ts';
import { projectOf, requireEntry } from '../../projects/registry.ts';
import type { Project } from '../../projects/schema.ts';
import { entryIdOf } from '../../records/ledger.ts';
import type { CrawlRecord } from '../../records/record.ts';
import { requireRelease } from '../../records/releases.ts';
import { RecordStore } from '../../records/store.ts';
import { presentKeyOf } from '../../records/stored-files.ts';
import { labellerOf, type Source } from '../source.ts';
import { readManifest } from './manifest.ts';
import { Series } from './series.ts';

/** A project's records, raw pages and settings as they were at a release. */
export async function releasedSource(ports: PluginPorts, name: string, tag: string): Promise<Source> {
  const release = await requireRelease(ports, name, tag);
  const { parts } = await readManifest(ports.blobs, name, release);
  const folder = layout.release(name, release.tag);
  const records = new Series<CrawlRecord>(ports.blobs, folder, parts.records);
  const pages = new Series<RawPage>(ports.blobs, folder, parts.pages);
  return {
    project: await projectOf(ports, { ...(await requireEntry(ports, name)), definition: release.definition }),
    async *entries(after, prefix) {
      for await (const record of records.scan(after, prefix)) yield { id: record.id, record };
    },
    get: (id) => records.get(id),
    pages: (after) => pages.scan(after),
    page: (url) => pages.get(entryIdOf('crawl', url)),
    fileKeyOf: (key) => presentKeyOf(ports, name, key),
  };
}

/** A release as it may be shown: what the project has masked since it was made is masked in it too. */
export async function maskedReleaseOf(ports: PluginPorts, present: Project, tag: string): Promise<Source> {
  const source = await releasedSource(ports, present.name, tag);
  const maskers = ports.plugins.of(present).filter(({ masks }) => masks?.(present) && !masks(source.project));
  if (maskers.length === 0) return source;
  const [services, records] = [projectServicesOf(ports, present), new RecordStore(ports, present.name)];
  const changes = await Promise.all(maskers.map((plugin) => plugin.presenter?.(services, records)));
  // Labels quote the text, so they are worked out again.
  const label = labellerOf(ports, source.project);
  const masked = async (record: CrawlRecord | undefined): Promise<CrawlRecord | undefined> =>
    record && label(changes.reduce((changed, change) => change?.(changed) ?? changed, record));
  return {
    ...source,
    async *entries(after, prefix) {
      for await (const { id, record } of source.entries(after, prefix)) yield { id, record: await masked(record) };
    },
    get: async (id) => masked(await source.get(id)),
  };
}
