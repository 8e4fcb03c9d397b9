import { concurrently } from '../concurrently.ts';
import type { PluginPorts } from '../contract/plugin-list.ts';
import { type KindViews, recordViewOf } from '../contract/views.ts';
import { changeByHand } from '../engine/changes-by-hand.ts';
import { eraseFromReleases } from '../exports/releases/erase.ts';
import type { Ports } from '../platform/ports.ts';
import { projectOf, projectsOf, requireEntry } from '../projects/registry.ts';
import type { Project } from '../projects/schema.ts';
import { noteFilesOf } from '../records/edited-pictures.ts';
import { withDeletion, withRestoration } from '../records/history.ts';
import { type Author, isVisible, type StoredRecord } from '../records/record.ts';
import { RecordStore } from '../records/store.ts';

/** A record that a deletion reaches. A hidden one that only belongs to another goes too, but is not counted. */
interface Doomed {
  id: string;
  kind: string;
  isNamed: boolean;
  isCounted: boolean;
}

async function reachOf(store: RecordStore, named: string[], views: KindViews): Promise<Doomed[]> {
  const [wanted, reached] = [new Set(named), new Map<string, Doomed>()];
  const add = (stored: StoredRecord): void => {
    const { id, kind } = stored.extracted;
    const isNamed = wanted.has(id);
    reached.set(id, { id, kind, isNamed, isCounted: isNamed ? !stored.deleted : isVisible(stored) });
  };
  await concurrently(wanted, async (id) => {
    const stored = await store.get(id);
    if (!stored) return;
    add(stored);
    if (recordViewOf(views, stored.extracted.kind).hasChildren)
      for await (const child of store.scan(undefined, `${id}-`)) add(child);
  });
  return [...reached.values()];
}

/** How many records a deletion would take, and how many of each kind go only because they belong to a named one. */
export async function previewDeletion(
  ports: Ports,
  project: string,
  named: string[],
  views: KindViews,
): Promise<{ records: number; belonging: Record<string, number> }> {
  const counted = (await reachOf(new RecordStore(ports, project), named, views)).filter(({ isCounted }) => isCounted);
  const belonging: Record<string, number> = {};
  for (const { kind, isNamed } of counted) if (!isNamed) belonging[kind] = (belonging[kind] ?? 0) + 1;
  return { records: counted.length, belonging };
}

/** Deletes records, and those that belong to them, from the releases too. It is safe to repeat. */
export async function deleteRecords(
  ports: PluginPorts,
  project: string,
  named: string[],
  views: KindViews,
  author: Author,
): Promise<{ deleted: number; releases: string[] }> {
  const ids = new Set(named);
  let deleted = 0;
  const settings = await projectOf(ports, await requireEntry(ports, project));
  const isAnyThere = await changeByHand(ports, settings, async (store) => {
    const remove = async ({ id, isCounted }: Doomed): Promise<void> => {
      let isNew = false;
      await store.change(id, async (current) => {
        isNew = current !== undefined && !current.deleted;
        if (current && isNew) await noteFilesOf(ports, project, current);
        return current && isNew ? withDeletion(current, author) : undefined;
      });
      deleted += Number(isNew && isCounted);
      ids.add(id);
    };
    // The named ones go last, so a deletion that fails half way can be asked for again.
    const reached = Map.groupBy(await reachOf(store, named, views), ({ isNamed }) => isNamed);
    for (const isNamed of [false, true]) await concurrently(reached.get(isNamed) ?? [], remove);
    return reached.size > 0;
  });
  if (isAnyThere)
    await projectsOf(ports).change(project, (entry) => entry && { ...entry, deletions: (entry.deletions ?? 0) + 1 });
  return { deleted, releases: await eraseFromReleases(ports, project, [...ids]) };
}

/** Restores a record, and those that were deleted with it. Returns how many, or undefined if there is no such record. */
export function restoreRecord(
  ports: PluginPorts,
  project: Project,
  id: string,
  views: KindViews,
  author: Author,
): Promise<number | undefined> {
  const deletedAt = ({ history }: StoredRecord): string | undefined => history?.at(-1)?.at;
  return changeByHand(ports, project, async (store) => {
    const named = await store.get(id);
    if (!named?.deleted) return named && 0;
    let restored = 0;
    const restore = async (doomed: Doomed): Promise<void> => {
      let isBack = false;
      const record = await store.change(doomed.id, (current) => {
        isBack = current?.deleted === true && deletedAt(current) === deletedAt(named);
        return current && isBack ? withRestoration(current, author) : undefined;
      });
      restored += Number(isBack && record !== undefined && isVisible(record));
    };
    const reached = Map.groupBy(await reachOf(store, [id], views), ({ isNamed }) => isNamed);
    for (const isNamed of [false, true]) await concurrently(reached.get(isNamed) ?? [], restore);
    return restored;
  });
}
