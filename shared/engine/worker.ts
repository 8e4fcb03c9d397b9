import { setMaxListeners } from 'node:events';
import { randomToken } from '../digest.ts';
import { addUsage, metered, noUsage, type Usage } from '../platform/metered.ts';
import type { Holder, QueueName } from '../platform/ports.ts';
import { type ProjectEntry, projectOf, projectsOf } from '../projects/registry.ts';
import { drain } from './drain.ts';
import type { Engine } from './engine.ts';
import { Gate } from './gate.ts';
import { leaseHost, type Pace, releaseHost, savePace } from './hosts.ts';
import { purgeProject } from './jobs/purge.ts';
import { workJobs } from './jobs/work-jobs.ts';
import { isLeased, type Lane, type LaneNotes, laneKey, lanesOf, sendTicket, type Ticket, wakeLane } from './lanes.ts';
import { Pacer } from './pacer.ts';
import type { Stages } from './stages.ts';
import { nextWorkAt } from './tick.ts';
import { CRASHES_BEFORE_RUNNING_ALONE, Turn } from './turn.ts';

const MAX_ERROR_WAIT_MS = 900_000;
/** How long after a turn's end its last requests are usually done. */
const LAST_REQUESTS_MS = 5000;
const NO_PACE: Pace = { lastStartAt: 0, notBefore: 0, crawlDelayMs: 0 };

/** What the work on one ticket needs. */
interface TicketContext {
  engine: Engine;
  stages: Stages;
  ticket: Ticket;
  holder: Holder;
  usage: Usage;
  stopper: AbortController;
}

/** The notes of a lane whose last holder died, if it did. */
function afterCrash({ lease, notes }: Lane): LaneNotes {
  if (!lease) return notes;
  const suspect = notes.suspect?.inFlight
    ? { ...notes.suspect, deaths: notes.suspect.deaths + 1, inFlight: false }
    : notes.suspect;
  return { ...notes, crashes: notes.crashes + 1, suspect, needsRoom: true };
}

const isCurrent = (engine: Engine, lane: Lane | undefined, { token }: Ticket): lane is Lane =>
  lane?.ticket?.token === token && !isLeased(engine, lane);

async function workStage(turn: Turn, stages: Stages): Promise<void> {
  const { stage } = turn.lane.id;
  if (stage === 'job') return workJobs(turn, stages);
  return stage === 'translate' ? stages.translate(turn) : drain(turn, await stages[stage](turn));
}

/** Works the lane's stage, and returns the earliest time for its next turn. */
async function workLane(
  { engine, stages, ticket, stopper }: TicketContext,
  lane: Lane,
  entry: ProjectEntry,
  pacer: Pacer,
): Promise<number> {
  const { run } = entry;
  if (entry.deleting) return ticket.stage === 'job' ? purgeProject(engine, stages, entry.name, stopper.signal) : 0;
  if (!run || (await nextWorkAt(engine, lane, entry)) === Infinity) return 0;
  const turn = new Turn({ engine, project: await projectOf(engine, entry), run, lane, pacer, stopper });
  await turn.outbox.open();
  try {
    await workStage(turn, stages);
  } catch (error) {
    if (error !== stopper.signal.reason) throw error;
  }
  await turn.outbox.close();
  return Math.max(turn.notBefore, turn.stopped ? 0 : pacer.readyAt);
}

/** Gives up the lane's lease, with a ticket for its next turn if it has more to do. */
async function releaseLane(
  { engine, ticket, holder, usage }: TicketContext,
  lane: Lane,
  notBefore: number,
  wasParked: boolean,
): Promise<void> {
  const workAt = async (): Promise<number> => nextWorkAt(engine, lane, await projectsOf(engine).get(ticket.project));
  const nextAt = await workAt();
  const now = engine.clock.now();
  const earliest = Math.max(now, notBefore);
  const next =
    nextAt < Infinity
      ? { token: randomToken(), dueAt: Math.max(nextAt, earliest), sleepy: nextAt > earliest }
      : undefined;

  const { notes } = lane;
  // A job may have unparked the lane while this turn worked its retries.
  const parked = wasParked ? undefined : lane.parked;
  if (notes.suspect) notes.suspect.inFlight = false;
  addUsage(notes.usage, { ...usage, gbSeconds: engine.takeGbSeconds?.() ?? 0 });
  const released = await lanesOf(engine, ticket.project).change(laneKey(ticket), (current) =>
    current?.lease?.id === holder.id
      ? { ...current, notes, parked: parked ?? current.parked, lease: undefined, ticket: next }
      : undefined,
  );
  if (!released) return;
  if (next) await sendTicket(engine, { ...ticket, token: next.token }, next.dueAt);
  // Whoever added a row while the lease was held sent no ticket.
  if ((!next || next.sleepy) && (await workAt()) < nextAt) await wakeLane(engine, lane.id);
}

async function takeTurn(context: TicketContext): Promise<boolean> {
  const { engine, ticket, holder, stopper } = context;
  const hasHost = ticket.stage !== 'job';
  const admission = hasHost ? await leaseHost(engine, ticket, holder) : { status: 'leased' as const, pace: NO_PACE };
  if (admission.status !== 'leased') {
    // The host's release calls the next lane in line. This ticket is for when that call is lost.
    if (admission.status === 'busy') await sendTicket(engine, ticket, engine.clock.now() + engine.tuning.busyMs);
    return false;
  }

  const pacer = new Pacer(admission.pace, engine.clock, stopper.signal, (pace, delayMs) =>
    savePace(engine, ticket, holder, pace, delayMs),
  );
  let lane: Lane | undefined;
  let notBefore = 0;
  let wasParked = false;
  try {
    lane = await lanesOf(engine, ticket.project).change(laneKey(ticket), (current) =>
      isCurrent(engine, current, ticket) ? { ...current, lease: holder, notes: afterCrash(current) } : undefined,
    );
    wasParked = lane?.parked !== undefined;
    // Read after the lease is taken: whoever cancels or deletes the project then either waits for it or is seen here.
    const entry = lane && (await projectsOf(engine).get(ticket.project));
    if (lane && !entry) await lanesOf(engine, ticket.project).delete(laneKey(ticket));
    if (lane && entry) notBefore = await workLane(context, lane, entry, pacer);
    if (lane) lane.notes.errors = 0;
    return lane !== undefined;
  } catch (error) {
    if (lane)
      notBefore = engine.clock.now() + Math.min(MAX_ERROR_WAIT_MS, engine.tuning.backoffMs * 2 ** lane.notes.errors++);
    throw error;
  } finally {
    if (hasHost) await releaseHost(engine, ticket, holder, pacer.pace);
    if (lane) await releaseLane(context, lane, notBefore, wasParked);
  }
}

/** Works tickets, any number side by side, in one process. */
export class Worker {
  readonly #engine: Engine;
  readonly #stages: Stages;
  readonly #gate: Gate;

  constructor(engine: Engine, stages: Stages) {
    this.#engine = engine;
    this.#stages = stages;
    this.#gate = new Gate(engine.tuning.turnMs + LAST_REQUESTS_MS);
  }

  /**
   * Works one turn of the ticket's lane, and says whether it did. Aborting `stop` ends it early and cleanly. `billed` is
   * for a place that counts compute for each turn.
   */
  async work(ticket: Ticket, stop: AbortSignal, billed?: Pick<Engine, 'browser' | 'takeGbSeconds'>): Promise<boolean> {
    const usage = noUsage();
    const engine = { ...this.#engine, ...billed, ...metered(this.#engine, usage) };
    const lane = await lanesOf(engine, ticket.project).get(laneKey(ticket));
    if (!isCurrent(engine, lane, ticket)) return false;
    const dueAt = lane.ticket?.dueAt ?? 0;
    const sendOn = (to?: QueueName): Promise<boolean> => sendTicket(engine, ticket, dueAt, to).then(() => false);
    setMaxListeners(0, stop);
    if (dueAt - engine.clock.now() > 1000) return sendOn();
    if (engine.isCramped && afterCrash(lane).needsRoom) return sendOn('download');
    if (dueAt > engine.clock.now()) await engine.clock.sleep(dueAt - engine.clock.now() + 1, stop);

    return this.#gate.pass(afterCrash(lane).crashes >= CRASHES_BEFORE_RUNNING_ALONE, async () => {
      if (stop.aborted) return sendOn();
      const holder = engine.holders.enter();
      const stopper = new AbortController();
      const abort = (): void => stopper.abort(stop.reason);
      setMaxListeners(0, stopper.signal);
      stop.addEventListener('abort', abort);
      try {
        return await takeTurn({ engine, stages: this.#stages, ticket, holder, usage, stopper });
      } finally {
        engine.holders.leave(holder);
        stop.removeEventListener('abort', abort);
      }
    });
  }
}
