import type { Services } from '../../../contract/services.ts';
import { type Entry, isNotFound, isWorthAnotherTry, type Work } from '../../../records/ledger.ts';
import { NO_POSTS } from '../doubts.ts';
import { FORUM_NOTE, TRAIL, trailOf } from '../state.ts';
import { hasCredentials } from './page-context.ts';

/** Whether a URL was asked for only to see what is there, or in the hope of new replies. Its failure loses nothing. */
export function isSpeculative({ work, status, reason }: Entry): boolean {
  const trail = trailOf(work);
  if (status !== 'failed' || !trail) return false;
  if (trail.to === 'list') return trail.guess?.group !== undefined;
  return (isNotFound(reason) || reason === 'soft-404') && Boolean(trail.isRecheck || (trail.isEntry && trail.thread));
}

/** A full run asks for the threads that it found on no list. They are gone, or only a link that was kept leads to them. */
export function recheck(entry: Entry, { run }: Services): Work | undefined {
  const trail = trailOf(entry.work);
  const isStart = trail?.to === 'thread' && !trail.thread && entry.memory?.copy;
  if (!run.isFull || !isStart || (entry.status === 'failed' && !isWorthAnotherTry(entry))) return undefined;
  const { key, number, api, topic, listed, period } = trail;
  const named = { title: listed?.title, board: listed?.board };
  return TRAIL.set(entry.work, {
    to: 'thread',
    key,
    number,
    api,
    topic,
    period: period && {},
    listed: named,
    isEntry: true,
    isRecheck: true,
    isConfined: true,
  });
}

/**
 * A re-run does not walk the whole forum. It takes up what the last run left or could not fetch, and the boards that no
 * list names.
 */
export function revisit(entry: Entry, { project }: Services): Work | undefined {
  const { status, reason, work, memory } = entry;
  const trail = trailOf(work);
  const isGone = isNotFound(reason) || reason === 'soft-404';
  if (!trail || (isGone && (isSpeculative(entry) || !isWorthAnotherTry(entry)))) return undefined;
  // A notice of maintenance comes with status 200, and the thread's row does not change when it is over.
  if (reason === NO_POSTS.reason) return work;
  if (status !== 'queued' && status !== 'failed') return FORUM_NOTE.of(memory)?.isUnlisted ? work : undefined;
  // Whatever the last run meant to do with a list, only reading on to its end is sure to leave no gap.
  if (trail.to === 'list' && trail.isWhole === false) return TRAIL.set(work, { ...trail, isWhole: true });
  const isShut =
    reason === 'login-wall' ||
    (/^http-40[13]$/.test(reason ?? '') && (isSpeculative(entry) || !isWorthAnotherTry(entry)));
  return isShut && !hasCredentials(project, work.url) ? undefined : work;
}
