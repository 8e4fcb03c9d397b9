import { randomToken } from '../digest.ts';
import type { Failure } from '../errors.ts';
import type { Slots } from '../json.ts';
import { Collection } from '../platform/collection.ts';
import { MAX_DELAY_SECONDS } from '../platform/limits.ts';
import { noUsage, type Usage } from '../platform/metered.ts';
import type { Holder, Ports, QueueName } from '../platform/ports.ts';
import type { Tally } from '../tally.ts';
import type { Engine } from './engine.ts';

/** `job` is a project's own lane for seeding, finishing and deleting. It belongs to no run and no host. */
export type Stage = QueueName | 'job';

export interface LaneId {
  project: string;
  run: string;
  stage: Stage;
  host: string;
}

/** A message that says only that a lane has work. One whose token is not the lane's present one is dropped. */
export interface Ticket extends LaneId {
  token: string;
}

/** A URL counts as queued in the lane that found it, and as settled in the lane that worked it. */
type Counter = 'queued' | 'filesQueued' | 'stored' | 'unchanged' | 'skipped' | 'failed' | 'bytes' | 'characters';

/** What a lane's turns pass on to each other. Only the holder of its lease writes this. */
export interface LaneNotes {
  /** For showing progress. A crash loses a few, so a finishing run counts again. */
  counts: Partial<Record<Counter, number>>;
  /** Links that were not followed, by reason and by host. They get no item each: pages have too many. */
  skippedLinks: Tally;
  skippedHosts: Tally;
  /** Pages that its sitemaps have queued in no particular order. */
  listedPages?: number;
  /** Under this token, the process that worked the last turn knows the URLs that it has claimed. */
  metUrls?: string;
  /** The same for the lane's blob of those URLs. */
  savedUrls?: string;
  /** The plug-ins' own. */
  slots?: Slots;
  usage: Usage;
  /** Leases taken over from a dead holder since the lane last made progress. */
  crashes: number;
  /** The row being worked alone, and how many workers have died of it and of `others`, which a job may come to again. */
  suspect?: { row: string; deaths: number; inFlight: boolean; others?: Record<string, number> };
  /** It has met a heavy page or a document, or a worker has died with it. A cramped worker passes its tickets on. */
  needsRoom?: boolean;
  /** Turns in a row that ended in an error. */
  errors: number;
  /** Set when the host or the provider was given up, for one round of the run. */
  stopped?: Failure & { round: number };
  /** The weight of the host's failures since its last good answer. */
  strikes: number;
}

export interface Lane {
  id: LaneId;
  /** The seed site whose page budget this lane spends. */
  site: string;
  /** A `sleepy` ticket waits only for a retry, so new work may replace it with an earlier one. */
  ticket?: { token: string; dueAt: number; sleepy?: boolean };
  lease?: Holder;
  /** A parked lane keeps its rows, and starts no new URL. */
  parked?: 'budget' | 'cancelled';
  notes: LaneNotes;
}

export const lanesOf = ({ table }: Ports, project: string): Collection<Lane> =>
  new Collection(table, `lanes#${project}`);

export const laneKey = ({ run, stage, host }: LaneId): string => `${run}#${stage}#${host}`;

export const jobLaneOf = (project: string): LaneId => ({ project, run: '', stage: 'job', host: '' });

export const isLeased = ({ holders }: Engine, { lease }: { lease?: Holder }): boolean =>
  lease !== undefined && holders.isAlive(lease);

export async function ensureLane(ports: Ports, id: LaneId, site = ''): Promise<void> {
  const notes: LaneNotes = {
    counts: {},
    skippedLinks: {},
    skippedHosts: {},
    usage: noUsage(),
    crashes: 0,
    errors: 0,
    strikes: 0,
  };
  await lanesOf(ports, id.project).change(laneKey(id), (lane) => (lane ? undefined : { id, site, notes }));
}

/** Sends a ticket to arrive shortly before `dueAt`. Its turn sleeps through the rest, or sends it on. */
export function sendTicket(
  { queue, clock }: Engine,
  ticket: Ticket,
  dueAt: number,
  to: QueueName = ticket.stage === 'job' ? 'download' : ticket.stage,
): Promise<void> {
  const { project, run, stage, host, token } = ticket;
  const delaySeconds = Math.min(MAX_DELAY_SECONDS, Math.max(0, Math.floor((dueAt - clock.now()) / 1000)));
  return queue.send(to, JSON.stringify({ project, run, stage, host, token }), delaySeconds);
}

/** Sends the lane a ticket, unless one is on its way or a turn is at work. */
export async function wakeLane(engine: Engine, id: LaneId): Promise<void> {
  const ticket = { token: randomToken(), dueAt: engine.clock.now() };
  const woken = await lanesOf(engine, id.project).change(laneKey(id), (lane) =>
    !lane || lane.parked || lane.lease || (lane.ticket && !lane.ticket.sleepy) ? undefined : { ...lane, ticket },
  );
  if (woken) await sendTicket(engine, { ...id, token: ticket.token }, ticket.dueAt);
}
