import { concurrently } from '../../concurrently.ts';
import type { Fetched } from '../../contract/page-hooks.ts';
import { DONE, more, STEP_ITEMS, type Step } from '../../contract/step.ts';
import { isHookFailure } from '../../contract/user-hooks.ts';
import { outcomeOfError } from '../../engine/drain.ts';
import { CRASHED, type Turn } from '../../engine/turn.ts';
import { WorkError } from '../../errors.ts';
import { isErrorPage } from '../../html/error-pages.ts';
import { say } from '../../messages/crawling.ts';
import type { Stored } from '../../platform/collection.ts';
import type { Job } from '../../projects/jobs.ts';
import { mayFetch } from '../../projects/registry.ts';
import { type Copy, type Entry, entryIdOf, ledgerOf, type Work } from '../../records/ledger.ts';
import { hasLostPage, yieldOf } from '../../records/page-yield.ts';
import { copyBytesOf } from './body.ts';
import { Follower } from './follow.ts';
import { Phases } from './phases.ts';
import { hookedBodyOf, originalOf, storeDrafts, storeFileLink, yieldAfter } from './store-page.ts';

/** Enough to keep a second core busy, and to wait for several raw copies at once. Only plain pages depend on no other. */
const PAGES_AT_ONCE = 8;

interface Wishes {
  /** Queue the links that the project has never met. Without this, a page that has any stays due for another reading. */
  followsLinks?: boolean;
  /** The page is known to be there still, so a record that it gives is not gone. */
  revives?: boolean;
}

/** Reads raw copies again under the project's present settings and plug-ins, without a request. */
export class Rereader {
  readonly #turn: Turn;
  readonly #phases: Phases;
  readonly #follower: Follower;
  /** The entries whose work has changed since the caller listed them. */
  readonly #successors = new Set<string>();
  #next: string | undefined;

  private constructor(turn: Turn, phases: Phases) {
    this.#turn = turn;
    this.#phases = phases;
    this.#follower = new Follower(turn, phases);
  }

  static async open(turn: Turn): Promise<Rereader> {
    return new Rereader(turn, await Phases.open(turn));
  }

  /** Whether a URL's records come from a reading under other settings. A copy that cannot be read waits for a fetch. */
  async isOutdated({ memory, reason, work }: Entry): Promise<boolean> {
    const isBroken = reason === 'raw-missing' || reason === CRASHED.reason;
    if (isBroken || !(memory?.copy ?? memory?.isFile)) return false;
    return !(await this.#phases.basesAt(work.url)).includes(memory?.yield?.basis ?? '');
  }

  async #outdate(work: Work): Promise<void> {
    this.#next = entryIdOf('crawl', work.url);
    this.#successors.add(this.#next);
    await ledgerOf(this.#turn.engine, this.#turn.project.name).change(
      this.#next,
      (entry) =>
        entry && { ...entry, work, memory: { ...entry.memory, yield: { ...entry.memory?.yield, basis: undefined } } },
    );
  }

  /** Returns what the reading changes in the page's entry. */
  async #read(entry: Entry, copy: Copy, { followsLinks, revives }: Wishes): Promise<Partial<Entry>> {
    const [turn, phases, { work, memory }] = [this.#turn, this.#phases, entry];
    using share = new DisposableStack();
    const bytes = await copyBytesOf(turn, copy, share);
    if (!bytes) throw new WorkError('raw-missing', say('raw-page-lost', { file: copy.key }));
    const url = new URL(work.url);
    const fetched: Fetched = { work, url, bytes, copy, occasion: 'stored', note: memory?.note };
    const reading = await phases.read(fetched);
    const body = hookedBodyOf(fetched, reading, copy);
    const from = { page: url, fetchedAt: copy.fetchedAt, isReread: !revives };
    let { failure, records } = await storeDrafts(turn, phases, reading.drafts, from, body);
    const links = await phases.own?.links(reading.links, body, ({ reason, message }) => {
      failure ??= { reason, message };
    });
    const unmet = await this.#follower.unmetAmong(
      url,
      work,
      links ? { ...reading, links } : reading,
      await originalOf(turn, records),
    );
    if (followsLinks) await this.#follower.add(unmet, work);
    if (reading.successor) await this.#outdate(reading.successor);

    const basis = followsLinks || unmet.length === 0 ? phases.basisOf(reading) : undefined;
    // A page that is one step of a path may be read otherwise under the hint of a visit that never took place.
    const isSettled = !reading.isWindow || entry.status === 'stored' || entry.status === 'unchanged';
    const read = { memory: { ...memory, yield: yieldAfter(fetched, reading, memory, basis, isSettled) } };
    if (entry.status === 'queued') return read;
    if (failure) return { ...read, status: 'failed', ...failure };
    const { reason, message } = reading.warning ?? (await this.#follower.cutAmong(url, work, reading.links)) ?? {};
    if (entry.status === 'stored' || entry.status === 'unchanged') return { ...read, reason, message };
    return isHookFailure(entry) ? { ...read, status: 'stored', reason, message } : read;
  }

  async #changesOf(id: string, entry: Entry, wishes: Wishes): Promise<Partial<Entry>> {
    const [turn, { memory, work }] = [this.#turn, entry];
    const basis = (await this.#phases.basesAt(work.url)).at(-1);
    if (memory?.isFile) {
      await storeFileLink(turn, this.#phases, work);
      return { memory: { ...memory, yield: { basis } } };
    }
    if (!memory?.copy) return {};
    if (!(await turn.noteSuspect(id))) return { status: 'failed', ...CRASHED };
    try {
      return await this.#read(entry, memory.copy, wishes);
    } catch (error) {
      const outcome = outcomeOfError(turn, error);
      if (outcome.status !== 'faulted') throw turn.signal.reason;
      const { reason, message } = outcome.fault;
      const others = isErrorPage(reason) ? 'withdrawn' : 'kept';
      const given = yieldOf({ url: new URL(work.url), drafts: [], basis, isWindow: false, others }, memory);
      return { status: 'failed', reason, message, memory: { ...memory, yield: given } };
    }
  }

  /** If a lane has taken the URL up meanwhile, its entry is left to that lane. */
  async #rereadOne({ id, version, value: entry }: Stored<Entry>, wishes: Wishes): Promise<void> {
    const changes = await this.#changesOf(id, entry, wishes);
    const changed = { ...entry, ...(hasLostPage(entry) ? { memory: changes.memory ?? entry.memory } : changes) };
    if (JSON.stringify(changed) !== JSON.stringify(entry))
      await ledgerOf(this.#turn.engine, this.#turn.project.name).put(id, changed, version);
  }

  /** Reads a page again, and then the later pages that depend on what it gives. */
  async reread(listed: Stored<Entry>, wishes: Wishes = {}): Promise<void> {
    const ledger = ledgerOf(this.#turn.engine, this.#turn.project.name);
    let stored = this.#successors.has(listed.id) ? await ledger.read(listed.id) : listed;
    while (stored) {
      this.#next = undefined;
      await this.#rereadOne(stored, wishes);
      stored = this.#next && !this.#turn.isOver ? await ledger.read(this.#next) : undefined;
    }
  }
}

/**
 * `reextract` reads every raw copy again. `update`, at the start of a run, and `refresh`, at its end, read those that
 * were last read under other settings. Only `refresh` follows links, so that no lane overtakes the first reading.
 */
export async function reextractStep(turn: Turn, after: string | undefined, { type }: Job): Promise<Step<string>> {
  const rereader = await Rereader.open(turn);
  if (turn.stopped) return DONE;
  const followsLinks = type === 'refresh' && mayFetch(turn.run);
  const page = await ledgerOf(turn.engine, turn.project.name).list({ after, limit: STEP_ITEMS });
  let reached: string | undefined;
  const rereadIfDue = async (stored: Stored<Entry>): Promise<void> => {
    if (reached && turn.isOver) return;
    reached = stored.id;
    if (type !== 'reextract' && !(await rereader.isOutdated(stored.value))) return;
    await rereader.reread(stored, { followsLinks });
    // After a crash the step starts again from its saved place, so the pages that it repeats are no progress.
    if (turn.runsAlone || turn.notes.crashes === 0) await turn.progressed();
  };
  const isAlone = turn.runsAlone || turn.notes.crashes > 0 || !turn.kind.extractor.isPlain;
  await concurrently(page, rereadIfDue, isAlone ? 1 : PAGES_AT_ONCE);
  if (reached && reached !== page.at(-1)?.id) return more(reached);
  const last = page[STEP_ITEMS - 1];
  return last ? more(last.id) : DONE;
}
