import type { PluginPorts } from '../../contract/plugin-list.ts';
import type { Project } from '../../projects/schema.ts';
import type { CrawlRecord } from '../../records/record.ts';
import { CURRENT } from '../../records/releases.ts';
import { countIn, type Tally } from '../../tally.ts';
import { liveSource, type Source } from '../source.ts';
import { maskedReleaseOf } from './source.ts';

export type Difference = Record<'added' | 'removed' | 'changed', string[]>;

async function* recordsOf(source: Source): AsyncGenerator<CrawlRecord, undefined> {
  for await (const { record } of source.entries()) if (record) yield record;
}

/** When a record was fetched is no part of what it says. */
const changedFieldsOf = (older: CrawlRecord, newer: CrawlRecord): string[] =>
  Object.keys({ ...older, ...newer }).filter(
    (name) =>
      name !== 'fetchedAt' && name !== 'firstSeenAt' && JSON.stringify(older[name]) !== JSON.stringify(newer[name]),
  );

/** The ids that differ between two releases. Either tag may be `current`. The changed fields are counted in `fields`. */
export async function diffOf(
  ports: PluginPorts,
  project: Project,
  from: string,
  to: string,
  fields: Tally = {},
): Promise<Difference> {
  const open = async (tag: string): Promise<AsyncGenerator<CrawlRecord, undefined>> =>
    recordsOf(
      await (tag.toLowerCase() === CURRENT ? liveSource(ports, project) : maskedReleaseOf(ports, project, tag)),
    );
  const [older, newer] = [await open(from), await open(to)];
  const difference: Difference = { added: [], removed: [], changed: [] };
  let [a, b] = [(await older.next()).value, (await newer.next()).value];
  while (a || b) {
    const [inOlder, inNewer] = [a && (!b || a.id <= b.id) ? a : undefined, b && (!a || b.id <= a.id) ? b : undefined];
    if (inOlder && inNewer) {
      const changed = changedFieldsOf(inOlder, inNewer);
      if (changed.length > 0) difference.changed.push(inOlder.id);
      for (const name of changed) countIn(fields, name, inOlder.id);
    } else if (inOlder) difference.removed.push(inOlder.id);
    else if (inNewer) difference.added.push(inNewer.id);
    if (inOlder) a = (await older.next()).value;
    if (inNewer) b = (await newer.next()).value;
  }
  return difference;
}
