import { digest } from '../digest.ts';
import { UsageError } from '../errors.ts';
import { say } from '../messages/team.ts';
import type { Message } from '../messages/wording.ts';
import type { Clock } from '../platform/clock.ts';
import { Collection } from '../platform/collection.ts';
import { readPacked, writePacked } from '../platform/packed-blobs.ts';
import { PortError, type Ports } from '../platform/ports.ts';
import type { Job } from './jobs.ts';
import { layout } from './layout.ts';
import type { ProjectSchema } from './project-schema.ts';
import { hasSameTimes, nextTime, type Schedule } from './schedule.ts';
import type { Project } from './schema.ts';

const PROJECTS_CACHED = 32;

export interface Run {
  id: string;
  phase: 'working' | 'finishing' | 'finished';
  startedAt: number;
  /** How long it has stood finished, in all, before it was opened again. */
  idleMs?: number;
  /** Goes up each time the run is opened again, which gives stopped hosts and stages a new chance. */
  round: number;
  /** How many times over the run may spend its page budget. */
  allowances: number;
  deferDownloads?: boolean;
  /** Every known page is due, whatever its kind would say. */
  isFull?: boolean;
  /** It only lists: nothing is downloaded, translated or exported. */
  isDry?: boolean;
  /** What a finished run was last opened again for, if not for crawling. */
  purpose?: 'download' | 'translate' | 'reextract' | 'retry';
  /** The state of its lanes at its last review, and how many reviews its round has had. */
  reviewed?: { lanes: string; round: number; count: number };
  /** The same for its surveys. */
  surveyed?: Run['reviewed'];
  /** How many of its closing lists of jobs it has had, in which round, and under which definition. */
  closed?: { lists: number; round: number; definition: string };
  /** For a run that a schedule started: how many runs before it have fetched nothing since the schedule's own time. */
  retries?: number;
  /** Set after a dry run, whose records count as new in this one: when that began. */
  newSince?: number;
  /** The id of the run before. */
  previous?: string;
  cancelled?: boolean;
  /** Set while the finished run has pages that its budget left unfetched: the `maxPages` it ran out at. */
  outOfBudgetAt?: number;
}

/** What was first seen, changed or gone from this time on is the run's doing. In ISO 8601. */
export const newSinceOf = ({ newSince, startedAt }: Run): string => new Date(newSince ?? startedAt).toISOString();

/** Whether a run is open for crawling, and not only for one later stage or a re-extraction. */
export const mayFetch = ({ purpose }: Run): boolean => purpose === undefined || purpose === 'retry';

export type ProjectRole = 'viewer' | 'editor' | 'owner';

/** A project's one item of changing state. Starting, finishing and deleting are each one conditional write to it. */
export interface ProjectEntry {
  name: string;
  kind: Project['kind'];
  /** The digest that names the stored `Project`. */
  definition: string;
  /** The digest that the project had as it was given, where it has kept something from the definition before. */
  given?: string;
  /** Set on projects that `cdk deploy` keeps in step with their files. */
  deployed?: boolean;
  /** The id of the console account that made it. */
  owner?: string;
  /** Everybody's role, by account id. Until it is first set, whoever made the project is its one owner. */
  members?: Record<string, ProjectRole>;
  /** The file on this machine that the project was last read from, and the flags given with it. */
  source?: { path: string; flags: object };
  /** Identifies that file where `source` is not kept, as on a stack. */
  fileId?: string;
  /** `retries` is set while `nextAt` is an early try after runs that fetched nothing, and counts those. */
  schedule?: { spec: Schedule; setAt: number; nextAt?: number; retries?: number };
  /** When the last run began that visited every known page. */
  fullAt?: number;
  /** The doubts that a person has accepted: by code, the count that each then had. */
  accepted?: Record<string, number>;
  /** How often people have deleted records. A download that was prepared at a lower count may hold one. */
  deletions?: number;
  /** The current run, or the last. */
  run?: Run;
  jobs: Job[];
  deleting?: boolean;
  /** Set until a restore has finished: its backup, its own token, and how many of the backup's lists are in place. */
  restoring?: { backup: string; token: string; lists?: number };
}

export const membersOf = ({ members, owner }: Pick<ProjectEntry, 'members' | 'owner'>): Record<string, ProjectRole> =>
  members ?? (owner ? { [owner]: 'owner' } : {});

/** The ids of its owners, with whoever made it first. */
export const ownersOf = (entry: ProjectEntry): string[] =>
  Object.entries(membersOf(entry))
    .flatMap(([id, role]) => (role === 'owner' ? id : []))
    .sort((a, b) => Number(b === entry.owner) - Number(a === entry.owner));

export const halfRestored = (name: string): Message => say('half-restored', { name });

export const projectsOf = ({ table }: Ports): Collection<ProjectEntry> => new Collection(table, 'projects');

export async function requireEntry(ports: Ports, name: string): Promise<ProjectEntry> {
  const entry = /^[a-z0-9-]{1,63}$/.test(name) ? await projectsOf(ports).get(name) : undefined;
  if (entry?.restoring) throw new UsageError(halfRestored(name));
  if (entry) return entry;
  const names = (await projectsOf(ports).list({ limit: 20 })).map(({ id }) => id);
  throw new UsageError(
    names.length > 0 ? say('unknown-project', { name, names: names.join(', ') }) : say('no-projects-yet', { name }),
  );
}

const cache = new Map<string, Project>();

type Store = Ports & { plugins: { schema: ProjectSchema } };

export const givenDefinitionOf = ({ given, definition }: ProjectEntry): string => given ?? definition;

/** A project with what its plug-ins keep from the stored one of its name. */
export async function carriedOver(
  { blobs, plugins }: Store,
  project: Project,
  current: ProjectEntry | undefined,
): Promise<Project> {
  const json = current && (await readPacked(blobs, layout.definition(current.name, current.definition)));
  const earlier: Project | undefined = json && JSON.parse(json.toString());
  return plugins.schema.extensions.reduce(
    (own, { carryOver }) => (earlier && carryOver?.(own, earlier)) ?? own,
    project,
  );
}

export async function projectOf(
  { blobs, plugins: { schema } }: Store,
  { name, definition }: ProjectEntry,
): Promise<Project> {
  const cached = cache.get(definition);
  if (cached) return cached;
  const key = layout.definition(name, definition);
  const json = await readPacked(blobs, key);
  if (!json) throw new PortError(say('definition-missing', { key }));
  // Parsing again fills in the defaults of settings that are newer than the stored project.
  const stored: Project = JSON.parse(json.toString());
  const project = { ...stored, ...schema.settings.parse(schema.settingsIn(stored)) };
  if (cache.size >= PROJECTS_CACHED) cache.clear();
  cache.set(definition, project);
  return project;
}

function scheduleFor(
  spec: Schedule | undefined,
  current: ProjectEntry['schedule'],
  now: number,
): ProjectEntry['schedule'] {
  if (!spec?.every && !spec?.cron) return undefined;
  return current && hasSameTimes(current.spec, spec)
    ? { ...current, spec }
    : { spec, setAt: now, nextAt: nextTime(spec, now, now) };
}

/** Stores a new or changed project, and says whether anything changed. A run in progress takes up the change. */
export async function saveProject(
  engine: Store & { clock: Clock },
  project: Project,
  origin: Pick<ProjectEntry, 'deployed' | 'source' | 'fileId'> = {},
  check?: (current: ProjectEntry | undefined) => void | Promise<void>,
): Promise<boolean> {
  const { name, kind, owner } = project;
  const asGiven = digest(JSON.stringify(project));
  const saved = await projectsOf(engine).change(name, async (current) => {
    if (current?.restoring) throw new UsageError(halfRestored(name));
    await check?.(current);
    const json = JSON.stringify(await carriedOver(engine, project, current));
    const definition = digest(json);
    const given = definition === asGiven ? undefined : asGiven;
    if (current && current.owner !== owner)
      throw new UsageError(say(current.owner ? 'made-in-console' : 'made-from-file', { name }));
    if (current?.deleting) throw new UsageError(say('finish-deleting-first', { name, project: name }));
    if (current && current.kind !== kind) throw new UsageError(say('kind-differs', { name, held: current.kind, kind }));
    if (current?.deployed && !origin.deployed && current.definition !== definition)
      throw new UsageError(say('made-by-deploy', { name }));
    await writePacked(engine.blobs, layout.definition(name, definition), json);
    const schedule = scheduleFor(project.schedule, current?.schedule, engine.clock.now());
    const next = { jobs: [], ...current, name, kind, definition, given, schedule, owner, ...origin };
    if (next.deployed) next.fileId = undefined;
    return JSON.stringify(next) === JSON.stringify({ jobs: [], ...current }) ? undefined : next;
  });
  return saved !== undefined;
}
