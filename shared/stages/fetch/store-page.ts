import { concurrently } from '../../concurrently.ts';
import type { Reading } from '../../contract/extract.ts';
import type { Fetched } from '../../contract/page-hooks.ts';
import type { HookedBody } from '../../contract/plugin-page.ts';
import type { Outcome } from '../../contract/requests.ts';
import { HookError } from '../../contract/user-hooks.ts';
import { queueFollowUps } from '../../engine/follow-ups.ts';
import type { Turn } from '../../engine/turn.ts';
import type { Failure } from '../../errors.ts';
import { say } from '../../messages/crawling.ts';
import { scopeOf } from '../../projects/scope.ts';
import type { Draft } from '../../records/draft.ts';
import type { Copy, Memory, PageYield, Work } from '../../records/ledger.ts';
import { idOfDraft, type NewReading, yieldOf } from '../../records/page-yield.ts';
import { recordIdOf, type StoredRecord } from '../../records/record.ts';
import type { RecordSource } from '../../records/revise.ts';
import { countIn } from '../../tally.ts';
import type { Follower } from './follow.ts';
import { HUB_LINKS, linksWithin } from './lost-links.ts';
import type { Phases } from './phases.ts';

/** Below any file that a page names outright. */
export const UNLABELLED_FILE_RANK = 2_000_000;
/** A picture that a kept record shows too belongs to that one, whichever page comes first. */
const DROPPED_OWNER_RANK = 3_000_000;

/** An outcome that closes its URL for this run. */
export type Fate = Extract<Outcome, { status: 'stored' | 'unchanged' | 'skipped' | 'failed' }>;

/** The records that were stored, and why others were not: the first hook that failed. */
interface Saved {
  records: StoredRecord[];
  failure?: Failure;
}

export const hookedBodyOf = ({ url, bytes }: Fetched, { page }: Reading, { key, contentType }: Copy): HookedBody => ({
  url,
  bytes,
  page,
  key,
  contentType,
});

/** Warnings after which a page that gives less than it did keeps its records: the fault is more likely ours or a passing one. */
const KEEPS_RECORDS =
  /^(record-lost|text-lost|rule-|no-posts|needs-javascript|login-wall|garbled|too-many-elements|document-)/;

/** What a page now gives, and what it no longer does. `isComparable` says that only the settings can have changed that. */
export function yieldAfter(
  { url, occasion, work }: Fetched,
  { drafts, syntax, warning, noindex, ...reading }: Reading,
  earlier: Memory | undefined,
  basis: string | undefined,
  isComparable: boolean,
): PageYield {
  const isWindow = reading.isWindow ?? (syntax === 'xml' || syntax === 'data');
  let others: NewReading['others'] = isWindow ? 'forgotten' : 'kept';
  if (noindex || KEEPS_RECORDS.test(warning?.reason ?? '')) others = 'kept';
  else if (occasion === 'changed') others = isWindow ? 'forgotten' : 'gone';
  else if (isComparable) others = 'withdrawn';
  const isHub = work.seed && reading.isPage && linksWithin(url, reading) >= HUB_LINKS;
  return yieldOf({ url, drafts, basis, isWindow, isHub, others }, earlier);
}

/** The phase "each record": stores drafts, each through the record hooks. Files that the scope excludes get no record. */
export async function storeDrafts(
  turn: Turn,
  { own }: Phases,
  drafts: Draft[],
  from: Omit<RecordSource, 'kind'>,
  body?: HookedBody,
): Promise<Saved> {
  const saved: Saved = { records: [] };
  const dropped = new Set<string | undefined>();
  const failed = new Set<string | undefined>();
  const save = async (draft: Draft): Promise<void> => {
    if (failed.has(draft.owner)) return;
    if (draft.file && scopeOf(turn.project).isExcluded(new URL(draft.url)))
      return countIn(turn.notes.skippedLinks, 'excluded', draft.url);
    const isOwnerDropped = dropped.has(draft.owner);
    try {
      const record = await turn.records.save(
        isOwnerDropped ? { ...draft, rank: DROPPED_OWNER_RANK } : draft,
        { ...from, kind: turn.project.kind },
        own?.adjuster(turn.engine, body, isOwnerDropped),
      );
      if (record) saved.records.push(record);
      if (record?.adjusted?.isDropped) dropped.add(record.extracted.id);
    } catch (error) {
      if (!(error instanceof HookError)) throw error;
      failed.add(idOfDraft(draft));
      saved.failure ??= { reason: error.reason, message: error.message };
    }
  };
  // A record that a hook leaves out, or fails on, takes its pictures and attachments along.
  const { owners = [], owned = [] } = Object.groupBy(drafts, ({ owner }) => (owner ? 'owned' : 'owners'));
  await concurrently(owners, save);
  await concurrently(owned, save);
  return saved;
}

/** The URL of the page of which the one that gave these records is a duplicate. */
export const originalOf = async ({ records }: Turn, given: StoredRecord[]): Promise<URL | undefined> =>
  given[0] && given.every(({ duplicate }) => duplicate) ? records.originalUrlOf(given[0]) : undefined;

/** Stores what a page gave, in the order that loses nothing: records, links, and then the work that the records need. */
export class PageStore {
  readonly #turn: Turn;
  readonly #phases: Phases;
  readonly #follower: Follower;

  constructor(turn: Turn, phases: Phases, follower: Follower) {
    this.#turn = turn;
    this.#phases = phases;
    this.#follower = follower;
  }

  /** Returns the URL's fate, which the caller writes to the ledger last of all. */
  async store(fetched: Fetched, reading: Reading, known: Memory & { copy: Copy }, earlier?: Memory): Promise<Fate> {
    const turn = this.#turn;
    const { work, url, occasion } = fetched;
    const body = hookedBodyOf(fetched, reading, known.copy);
    const saved = await storeDrafts(
      turn,
      this.#phases,
      reading.drafts,
      { page: url, fetchedAt: known.copy.fetchedAt, isFirstReading: !earlier?.copy },
      body,
    );
    const { records } = saved;
    const original = await originalOf(turn, records);
    const ofLinks = await this.followLinks(work, reading, body, original);
    if (reading.noindex && turn.run.previous) await this.#withhold(url);
    await queueFollowUps(turn, records);

    const basis = this.#phases.basisOf(reading);
    const note = reading.note ? { ...known.note, ...reading.note } : known.note;
    const memory = {
      ...known,
      note,
      misses: undefined,
      yield: yieldAfter(fetched, reading, earlier, basis, !reading.isWindow && earlier?.yield?.basis !== basis),
    };
    const failure = saved.failure ?? ofLinks;
    if (failure) return { status: 'failed', ...failure, memory };
    if (reading.noindex) return { status: 'skipped', reason: 'noindex', message: say('noindex'), memory };
    if (original)
      return { status: 'skipped', reason: 'duplicate', message: say('duplicate-of', { url: original.href }), memory };
    return {
      status: occasion === 'changed' ? 'stored' : 'unchanged',
      memory,
      ...(reading.warning ?? (await this.#follower.cutAmong(url, work, reading.links))),
    };
  }

  /** The phase "each link": queues a page's links, each through the link hooks. Returns the first failure of a hook. */
  async followLinks(work: Work, reading: Reading, body: HookedBody, original?: URL): Promise<Failure | undefined> {
    let failure: Failure | undefined;
    const hooked = await this.#phases.own?.links(reading.links, body, ({ reason, message }) => {
      failure ??= { reason, message };
    });
    await this.#follower.follow(body.url, work, hooked ? { ...reading, links: hooked } : reading, original);
    return failure;
  }

  /** Hides the record of a page that now asks robots not to keep it. Its next draft shows it again. */
  async #withhold(page: URL): Promise<void> {
    await this.#turn.records.change(recordIdOf(page), (record) =>
      !record || record.withheld ? undefined : { ...record, withheld: true },
    );
  }
}

/** Stores the record of a link that looked like a page and proved to be one of the kind's files. */
export async function storeFileLink(turn: Turn, phases: Phases, work: Work): Promise<Saved> {
  const { url, referrerPolicy, ifFile = { pageUrl: url } } = work;
  const draft = {
    url,
    fields: ifFile,
    file: { accepts: turn.kind.fileType?.name ?? 'any' },
    rank: UNLABELLED_FILE_RANK,
  };
  const fetchedAt = new Date(turn.engine.clock.now()).toISOString();
  const fetched: Fetched = {
    work,
    url: new URL(url),
    bytes: new Uint8Array(),
    copy: { hash: '', fetchedAt },
    occasion: 'stored',
  };
  const { drafts } = await phases.refine(fetched, { syntax: 'other', drafts: [draft], links: [], referrerPolicy });
  return storeDrafts(turn, phases, drafts, { page: new URL(String(ifFile.pageUrl)), fetchedAt });
}
