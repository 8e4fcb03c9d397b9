import { chunksOf, concurrently } from '../concurrently.ts';
import { entryIdOf, hostOfWork, ledgerOf, type UrlStage, type Work } from '../records/ledger.ts';
import type { Engine } from './engine.ts';
import { Frontier } from './frontier.ts';
import { ensureLane, type LaneId, type LaneNotes, laneKey, wakeLane } from './lanes.ts';
import { passOnMetUrls, recallMetUrls } from './met-urls.ts';

const MAX_REMEMBERED = 50_000;
const BATCH = 500;

export interface FrontierRow {
  lane: LaneId;
  /** The seed site to charge, should the lane be new. */
  site?: string;
  priority: number | 'retry';
  name: string;
  work: unknown;
}

/** The way one turn adds work to lanes, in the order that loses none: lane, row, ticket, claim. */
export class Outbox {
  readonly #engine: Engine;
  readonly #own: LaneId;
  readonly #run: string;
  readonly #notes: LaneNotes;
  readonly #signal: AbortSignal;
  readonly #lanes = new Set<string>();
  /** URLs that this turn has queued or is queueing. A page may rely on one only when its promise has settled. */
  readonly #met = new Map<string, Promise<unknown>>();
  /** URLs that this turn has seen to have an entry, of whatever run. */
  readonly #known = new Set<string>();
  #hasFailed = false;
  #needlessLookups = 0;

  /** The lowest priority number of the rows that were added to the turn's own lane. Its reader resets it. */
  soonest = Infinity;

  constructor(engine: Engine, own: LaneId, run: string, notes: LaneNotes, signal: AbortSignal) {
    this.#engine = engine;
    this.#own = own;
    this.#run = run;
    this.#notes = notes;
    this.#signal = signal;
  }

  /** Call before any work. */
  async open(): Promise<void> {
    const claimed = Promise.resolve();
    for (const id of await recallMetUrls(this.#engine.blobs, this.#own, this.#notes)) this.#met.set(id, claimed);
  }

  /** Call once all work has ended. The job lane outlives a run, and so passes nothing on. */
  async close(): Promise<void> {
    if (this.#own.stage !== 'crawl' || this.#hasFailed) return;
    await passOnMetUrls(this.#engine.blobs, this.#own, this.#notes, [...this.#met.keys()], this.#needlessLookups);
  }

  lane(stage: LaneId['stage'], host: string): LaneId {
    return { project: this.#own.project, run: this.#run, stage, host };
  }

  async addRows(rows: FrontierRow[]): Promise<void> {
    const others = new Map(rows.map((row) => [laneKey(row.lane), row]));
    others.delete(laneKey(this.#own));
    await concurrently(others, async ([key, { lane, site }]) => {
      if (!this.#lanes.has(key)) await ensureLane(this.#engine, lane, site);
      this.#lanes.add(key);
    });
    await concurrently(rows, ({ lane, priority, name, work }) =>
      new Frontier(this.#engine, lane).add(priority, name, work),
    );
    for (const { lane, priority } of rows)
      if (priority !== 'retry' && !others.has(laneKey(lane))) this.soonest = Math.min(this.soonest, priority);
    await concurrently(others.values(), ({ lane }) => wakeLane(this.#engine, lane));
  }

  rowOf(stage: UrlStage, work: Work, site: string): FrontierRow & { priority: number } {
    const name = `${entryIdOf(stage, work.url)}#${work.at?.hops ?? 0}`;
    return { lane: this.lane(stage, hostOfWork(work)), site, priority: work.priority ?? work.depth, name, work };
  }

  /** Queues the URLs that this run has not met yet, and returns them. */
  async addUrls(stage: UrlStage, works: Work[], siteOf: (work: Work) => string): Promise<Work[]> {
    const unmet = new Map<string, Work>();
    const waits = new Set<Promise<unknown>>();
    for (const work of works) {
      const id = entryIdOf(stage, work.url);
      const met = this.#met.get(id);
      if (met) waits.add(met);
      else if (!unmet.has(id)) unmet.set(id, work);
    }
    const claiming = this.#claim(stage, [...unmet], siteOf);
    if (this.#met.size > MAX_REMEMBERED) this.#met.clear();
    for (const id of unmet.keys()) this.#met.set(id, claiming);
    const added = await claiming.catch((error: unknown) => {
      this.#hasFailed = true;
      throw error;
    });
    await Promise.all(waits);
    return added;
  }

  /** The pages that no run has met. */
  async unmetAmong(works: Work[]): Promise<Work[]> {
    if (this.#known.size > MAX_REMEMBERED) this.#known.clear();
    const idOf = ({ url }: Work): string => entryIdOf('crawl', url);
    const unsure = works.filter((work) => !this.#known.has(idOf(work)));
    const entries = await ledgerOf(this.#engine, this.#own.project).readMany(unsure.map(idOf));
    for (const id of entries.keys()) this.#known.add(id);
    return unsure.filter((work) => !entries.has(idOf(work)));
  }

  /** Changes URLs that are still waiting. One that moves forward gets a second row, and the later is dropped. */
  async raise(works: Work[], change: (waiting: Work, found: Work) => Work | undefined): Promise<void> {
    const ledger = ledgerOf(this.#engine, this.#own.project);
    const found = new Map(works.map((work) => [entryIdOf('crawl', work.url), work]));
    await concurrently((await ledger.readMany(found.keys())).values(), async ({ id, version, value: entry }) => {
      const isWaiting = entry.run === this.#run && entry.status === 'queued';
      const work = isWaiting && change(entry.work, found.get(id) as Work);
      if (!work || !(await ledger.put(id, { ...entry, work }, version))) return;
      const row = this.rowOf('crawl', work, '');
      const before = this.rowOf('crawl', entry.work, '');
      if (row.priority > before.priority) return;
      await this.addRows([row]);
      if (row.priority < before.priority) this.#notes.counts.queued = (this.#notes.counts.queued ?? 0) + 1;
    });
  }

  async #claim(stage: UrlStage, unmet: [string, Work][], siteOf: (work: Work) => string): Promise<Work[]> {
    const ledger = ledgerOf(this.#engine, this.#own.project);
    const added: Work[] = [];
    for (const batch of chunksOf(unmet, BATCH)) {
      this.#signal.throwIfAborted();
      const entries = await ledger.readMany(batch.map(([id]) => id));
      const fresh = batch.filter(([id]) => entries.get(id)?.value.run !== this.#run);
      this.#needlessLookups += batch.length - fresh.length;
      await this.addRows(fresh.map(([, work]) => this.rowOf(stage, work, siteOf(work))));
      await concurrently(fresh, ([id, work]) => {
        const earlier = entries.get(id);
        return ledger.put(
          id,
          { stage, run: this.#run, work, status: 'queued', memory: earlier?.value.memory },
          earlier?.version ?? null,
        );
      });
      added.push(...fresh.map(([, work]) => work));
    }
    const counter = stage === 'crawl' ? 'queued' : 'filesQueued';
    this.#notes.counts[counter] = (this.#notes.counts[counter] ?? 0) + added.length;
    return added;
  }
}
