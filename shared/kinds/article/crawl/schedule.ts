import { digest } from '../../../digest.ts';
import { DAY_MS } from '../../../html/dates/spelling.ts';
import type { Link } from '../../../html/links.ts';
import { isBefore } from '../../../projects/since.ts';
import { type Entry, isWorthAnotherTry } from '../../../records/ledger.ts';
import { isStillSought } from '../../../records/page-yield.ts';
import { type ArticleHint, hintOf, noteOf } from '../state.ts';

/** A page is due again after this many times the age that it had when it was last read. */
const GROWTH = 2;
const SHORTEST_DAYS = 1;
const LONGEST_DAYS = 365;
/** The age given to a page of unknown age. */
const PRESUMED_DAYS = 30;
/**
 * The later pages of a listing are due after this long, for articles that were put in far down. They fall due together,
 * or an article could move from a page that is not yet due to one that has just been read.
 */
const LATER_PAGE_DAYS = 14;
/** Each URL's interval is stretched by up to this share, so that what one run found does not fall due on one day. */
const SPREAD = 1;
/** Lets a daily run that starts a little early count as a day later. */
const SLACK_MS = 2 * 3_600_000;
/** Faults that will not pass by themselves. */
const LASTING = /^(http-4(?!08|29)\d\d|too-|redirect|soft-404|login-wall|bot-challenge)/;

export const isPaging = ({ role, via }: Pick<Link, 'role' | 'via'>): boolean =>
  role === 'page' || (via === 'next' && role !== 'part');

/** When a page that is seen for the first time is taken to have last changed. */
export const presumedChange = (now: number): number => now - PRESUMED_DAYS * DAY_MS;

function hasElapsed(url: string, from: number, interval: number, now: number): boolean {
  const stretch = 1 + (SPREAD * Number.parseInt(digest(url).slice(0, 4), 16)) / 0x10000;
  const bounded = Math.min(interval, (LONGEST_DAYS * DAY_MS) / (1 + SPREAD)) * stretch;
  return now + SLACK_MS >= from + Math.max(SHORTEST_DAYS * DAY_MS, bounded);
}

/** Whether an earlier run left the URL unread, by its budget, a cancellation or a fault that may have passed. */
export const isUnfinished = (entry: Entry): boolean =>
  entry.status === 'queued' ||
  isWorthAnotherTry(entry) ||
  (entry.status === 'failed' && !LASTING.test(entry.reason ?? ''));

const isMiss = (entry: Entry): boolean =>
  entry.status === 'failed' || (entry.status === 'skipped' && !entry.memory?.copy);

/** Whether a URL of an earlier run is to be fetched again in a run that started at `now`. */
export function isDue(entry: Entry, now: number, firstDay: string | undefined): boolean {
  const { url } = entry.work;
  const note = noteOf(entry);
  if (isUnfinished(entry) || (note?.after !== undefined && !isMiss(entry))) return true;
  // The redirect's target has its own entry and schedule.
  if (entry.reason === 'redirected') return isStillSought(entry);
  if (isMiss(entry) || !note) {
    const { misses = 0, metAt = 0, triedAt = metAt } = hintOf(entry.work);
    return hasElapsed(url, triedAt, (GROWTH + 1) ** misses * DAY_MS, now);
  }
  if (note.is === 'listing' && isPaging(entry.work)) return now + SLACK_MS >= note.readAt + LATER_PAGE_DAYS * DAY_MS;
  if (firstDay && note.day && isBefore(note.day, firstDay)) return false;
  return note.isTooOld || hasElapsed(url, note.readAt, (note.readAt - note.changedAt) * GROWTH, now);
}

/** The hint with which a URL is queued in a run that started at `now`. */
export function nextHint(entry: Entry | undefined, now: number): ArticleHint {
  if (!entry) return { metAt: now };
  const { metAt = 0, misses = 0, ...rest } = hintOf(entry.work);
  if (isUnfinished(entry)) return { ...rest, metAt, misses: misses || undefined };
  return { metAt, stem: rest.stem, ...(isMiss(entry) && { misses: misses + 1, triedAt: now }) };
}
