import type { Verdict } from '../contract/doubts.ts';
import type { Slot } from '../contract/state.ts';
import type { Failure } from '../errors.ts';
import type { Slots } from '../json.ts';
import { say } from '../messages/crawling.ts';
import { relayed } from '../messages/wording.ts';
import { Collection } from '../platform/collection.ts';
import { addUsage, noUsage, type Usage } from '../platform/metered.ts';
import type { Ports } from '../platform/ports.ts';
import { layout } from '../projects/layout.ts';
import { newSinceOf, type Run } from '../projects/registry.ts';
import type { Project } from '../projects/schema.ts';
import { type Entry, isOpenFailure, type Status } from '../records/ledger.ts';
import { firstSeenOf, isAttached, isVisible, type StoredRecord } from '../records/record.ts';
import { countIn, mergeTally, type Tally } from '../tally.ts';
import { dueFields, type KindAndProject } from './due-translations.ts';
import type { Lane } from './lanes.ts';
import type { Point } from './series.ts';

/** The reason for which the translate stage stops at `translate.maxCharacters`. */
export const BUDGET_SPENT = 'character-budget';
const MAX_LISTED = 100;
/** A summary is one item of the table, and a failure's URL and message are as long as the site makes them. */
const MAX_LIST_BYTES = 64 * 1024;
const SKIPPED_THOUGH_WELL = ['noindex', 'duplicate', 'is-file', 'not-due', 'too-old'];

export type Counts = Record<Status, number>;

export interface ListedFailure extends Failure {
  url: string;
  stage: string;
}

/** The account of a finished run. It is counted from the ledger and the records, so no crash can skew it.
 * Runs of release 0.1.0 have no `health` and no `doubts`. */
export interface Summary extends Partial<Verdict> {
  project: string;
  run: string;
  /** `failed`: nothing could be fetched. `halted`: a stage had to stop. `budget`: a budget left work undone. */
  outcome: 'finished' | 'budget' | 'cancelled' | 'halted' | 'failed';
  isDry?: boolean;
  startedAt: string;
  finishedAt: string;
  /** The time between those two in which it stood finished, before it was opened again. */
  idleMs?: number;
  pages: Counts;
  files: Counts;
  /** How many of the stored and unchanged pages are sitemaps. */
  sitemaps: number;
  /** These five cover the whole project, not only this run. `records` are the kind's own, and `attached` the others by kind. */
  records: number;
  attached?: Record<string, number>;
  filesHeld: number;
  filesPending: number;
  translations: { done: number; pending: number; refused: number; characters: number };
  /** The kind's own records that the run stored first, changed, and found removed. Release 0.1.0 counted none. */
  changes?: { since: string; new: number; changed: number; gone: number };
  /** The folder that the files are in. */
  filesFolder?: string;
  bytes: number;
  failed: Tally;
  skipped: Tally;
  /** By message: what is wrong with pages that were stored. */
  warnings: Tally;
  /** The first few. `nuthatch failures` lists all. */
  failures: ListedFailure[];
  skippedLinks: Tally;
  skippedHosts: Tally;
  stops: (Failure & { stage: string; host: string })[];
  sitesOutOfBudget: string[];
  usage: Usage;
  exports: string[];
  series?: Point[];
  /** Each plug-in's figures, and what they have to say. */
  sections: Slots;
  remarks: string[];
}

const noCounts = (): Counts => ({ stored: 0, unchanged: 0, skipped: 0, failed: 0, queued: 0 });

export const newSummary = (project: string, run: Run): Summary => ({
  project,
  run: run.id,
  outcome: 'finished',
  isDry: run.isDry,
  startedAt: new Date(run.startedAt).toISOString(),
  finishedAt: '',
  idleMs: run.idleMs,
  pages: noCounts(),
  files: noCounts(),
  sitemaps: 0,
  records: 0,
  changes: { since: newSinceOf(run), new: 0, changed: 0, gone: 0 },
  filesHeld: 0,
  filesPending: 0,
  translations: { done: 0, pending: 0, refused: 0, characters: 0 },
  bytes: 0,
  failed: {},
  skipped: {},
  warnings: {},
  failures: [],
  skippedLinks: {},
  skippedHosts: {},
  stops: [],
  sitesOutOfBudget: [],
  usage: noUsage(),
  exports: [],
  sections: {},
  remarks: [],
});

/** A stop that only the operator can lift, as opposed to a host that is down. */
const isHalt = ({ stage, reason }: Summary['stops'][number]): boolean =>
  stage === 'translate' ||
  ['bot-challenge', 'blocked', 'missing-key', 'bad-key', 'plugin-unavailable'].includes(reason);

function list<T>(items: T[], item: T): void {
  if (items.length >= MAX_LISTED || items.includes(item)) return;
  if (Buffer.byteLength(JSON.stringify([...items, item])) <= MAX_LIST_BYTES) items.push(item);
}

export function countLane(summary: Summary, { id, notes, parked, site }: Lane, run: Run): void {
  summary.bytes += notes.counts.bytes ?? 0;
  mergeTally(summary.skippedLinks, notes.skippedLinks);
  mergeTally(summary.skippedHosts, notes.skippedHosts);
  addUsage(summary.usage, notes.usage);
  if (parked === 'budget') list(summary.sitesOutOfBudget, site);
  if (parked === 'cancelled' && id.stage === 'crawl') summary.outcome = 'cancelled';
  const { stopped } = notes;
  if (stopped?.round !== run.round) return;
  const stop = { stage: id.stage, host: id.host, reason: stopped.reason, message: stopped.message };
  // A stopped stage decides the outcome, so it is listed however many hosts were given up.
  if (isHalt(stop)) summary.stops.unshift(stop);
  else list(summary.stops, stop);
}

export const failureOf = ({ work, stage, reason = '', message = relayed('') }: Entry): ListedFailure => ({
  url: work.url,
  stage,
  reason,
  message,
});

/** `isStanding` says that an earlier run's entry still holds. Its failure is then listed, though it is none of this run's pages. */
export function countEntry(summary: Summary, entry: Entry, isStanding: boolean): void {
  const { stage, status, work, reason, message = '' } = entry;
  if (entry.run !== summary.run && isStanding && isOpenFailure(entry)) countFailure(summary, failureOf(entry));
  if (entry.run !== summary.run || reason === 'absent' || (work.guessed && status === 'queued')) return;
  summary[stage === 'crawl' ? 'pages' : 'files'][status]++;
  if (work.via === 'sitemap' && (status === 'stored' || status === 'unchanged')) summary.sitemaps++;
  if (!reason || status === 'queued') return;
  if (status === 'failed') list(summary.failures, failureOf(entry));
  if (status === 'failed' || status === 'skipped') countIn(summary[status], reason, work.url, 1, MAX_LISTED);
  else countIn(summary.warnings, message, work.url);
}

/** The fields of a record that the provider would not translate. */
export function refusalsOf(project: Project, { translations, extracted }: StoredRecord): ListedFailure[] {
  return Object.entries(translations?.[project.translate?.to ?? ''] ?? {}).flatMap(([field, { failure }]) =>
    failure
      ? {
          url: extracted.url,
          stage: 'translate',
          reason: failure.reason,
          message: say('field-failed', { field, cause: failure.message }),
        }
      : [],
  );
}

export function countFailure(summary: Summary, failure: ListedFailure): void {
  list(summary.failures, failure);
  countIn(summary.failed, failure.reason, failure.url, 1, MAX_LISTED);
}

/** Counts a record among those that the project holds, or with a step of -1 takes it out again. */
export function countHeld(summary: Summary, project: Project, record: StoredRecord, step = 1): void {
  const { changes } = summary;
  const { kind, fetchedAt } = record.extracted;
  if (isAttached(record, project.kind)) {
    // A picture whose download has failed, or still waits, is among `filesPending`.
    if (typeof record.file === 'object')
      summary.attached = { ...summary.attached, [kind]: (summary.attached?.[kind] ?? 0) + step };
    return;
  }
  summary.records += step;
  if (!changes) return;
  if (firstSeenOf(record) >= changes.since) changes.new += step;
  else if ((record.goneAt ?? '') >= changes.since) changes.gone += step;
  else if (fetchedAt >= changes.since) changes.changed += step;
}

export function countRecord(summary: Summary, subject: KindAndProject, record: StoredRecord): void {
  const { project } = subject;
  if (!isVisible(record)) return;
  countHeld(summary, project, record);
  if (typeof record.file === 'object') {
    summary.filesHeld++;
    summary.filesFolder = layout.folderOf(record.file.file);
  } else if (record.order && !record.goneAt) summary.filesPending++;
  const refusals = refusalsOf(project, record);
  for (const refusal of refusals) countFailure(summary, refusal);
  const isTranslated = Object.values(record.translations?.[project.translate?.to ?? ''] ?? {}).some(({ text }) => text);
  if (dueFields(subject, record).length > 0) summary.translations.pending++;
  else if (refusals.length > 0) summary.translations.refused++;
  else if (isTranslated) summary.translations.done++;
}

export function outcomeOf(summary: Summary, run: Run): Summary['outcome'] {
  const { pages, files, sitemaps, skipped, stops, sitesOutOfBudget } = summary;
  // A later round, such as `reextract`, does not fetch the pages that a cancellation left.
  if (run.cancelled || (summary.outcome === 'cancelled' && pages.queued > 0)) return 'cancelled';
  const fetched = pages.stored + pages.unchanged + files.stored + files.unchanged - sitemaps;
  if (fetched === 0 && !SKIPPED_THOUGH_WELL.some((reason) => skipped[reason])) return 'failed';
  const halts = stops.filter(isHalt);
  if (halts.some(({ reason }) => reason !== BUDGET_SPENT)) return 'halted';
  return halts.length > 0 || sitesOutOfBudget.length > 0 ? 'budget' : 'finished';
}

/** The summary of each finished run, by its id, which sorts by time. */
export const summariesOf = ({ table }: Ports, project: string): Collection<Summary> =>
  new Collection(table, `runs#${project}`);

export async function* pastFiguresOf<T>(ports: Ports, project: string, slot: Slot<'sections', T>): AsyncGenerator<T> {
  for await (const { value: summary } of summariesOf(ports, project).scan()) {
    const figures = slot.of(summary);
    if (figures !== undefined) yield figures;
  }
}
