import type { PluginPorts } from '../contract/plugin-list.ts';
import { readBlob } from '../platform/packed-blobs.ts';
import { projectsOf } from '../projects/registry.ts';
import type { Project } from '../projects/schema.ts';

/** Names the ways in which a project's plug-ins change records for export. Undefined if they change nothing. */
export const presentationOf = ({ plugins }: PluginPorts, project: Project): string | undefined =>
  plugins
    .of(project)
    .flatMap((plugin) => plugin.presentation?.(project) ?? [])
    .join() || undefined;

/** Changes whenever the project comes to hide something that an export written earlier may show. */
export async function stampOf(ports: PluginPorts, project: Project): Promise<string> {
  const deletions = (await projectsOf(ports).get(project.name))?.deletions;
  return (presentationOf(ports, project) ?? '') + (deletions ? `#${deletions}` : '');
}

/** Holds the stamp under which the packed export with this key was written. */
const stampKeyOf = (key: string): string => `${key}.presentation`;

const stampAt = async ({ blobs }: PluginPorts, key: string): Promise<string> =>
  String((await readBlob(blobs, stampKeyOf(key))) ?? '');

/** Whether a packed export may show what the project now hides. If so, it must not be served. */
export const isOutdated = async (ports: PluginPorts, project: Project, key: string): Promise<boolean> =>
  (await stampAt(ports, key)) !== (await stampOf(ports, project));

/** Notes the stamp under which a packed export was begun. It is not served until the job that writes it has ended. */
export async function putStamp(ports: PluginPorts, key: string, stamp: string): Promise<void> {
  if ((await stampAt(ports, key)) !== stamp) await ports.blobs.put(stampKeyOf(key), Buffer.from(stamp));
}
