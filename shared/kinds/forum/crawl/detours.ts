import type { Services } from '../../../contract/services.ts';
import type { WorkError } from '../../../errors.ts';
import type { Link } from '../../../html/links.ts';
import { scopeOf } from '../../../projects/scope.ts';
import { isNotFound, type Work } from '../../../records/ledger.ts';
import { threadIdOf } from '../extract/drafts.ts';
import { type ForumTables, TRAIL, type Trail, trailOf } from '../state.ts';
import { markThreadGone } from './gone.ts';

async function detourOf(
  state: ForumTables,
  trail: Trail,
  fault: WorkError,
): Promise<{ url: string; trail: Trail } | undefined> {
  const { after, number = 1 } = trail;
  if (
    trail.to === 'thread' &&
    trail.isEntry &&
    trail.thread &&
    (isNotFound(fault.reason) || fault.reason === 'soft-404')
  ) {
    // Posts were deleted, and the last known page with them.
    await state.threads.change(threadIdOf(trail.key), (known) => known && { ...known, read: undefined });
    if (trail.thread.inEarlierPeriods) return undefined;
    return { url: trail.thread.url, trail: { ...trail, thread: undefined, number: undefined } };
  }
  if (!after) return undefined;
  const onward = { number: number + 1, after: undefined, before: undefined };
  if (trail.to === 'list') return { url: after.url, trail: { ...trail, ...onward, lastRow: undefined } };
  const thread = trail.thread && { ...trail.thread, offset: trail.thread.offset + (after.size ?? 0) };
  return { url: after.url, trail: { ...trail, ...onward, thread } };
}

/**
 * Records that a guessed link led to no part of the forum, so that it is read again if a list later names it as a
 * thread.
 */
export function noteMiss({ run }: Services, state: ForumTables, { url }: Work, { key }: Trail): Promise<unknown> {
  const id = threadIdOf(key);
  return state.threads.change(id, (known) => ({ id, url, ...known, visit: { run: run.id, url }, isMissed: true }));
}

/** Queues a URL again that this run read before it knew which thread or page it was. */
export function reopen({ urls }: Services, link: Link): Promise<void> {
  const { url, role, hint, priority } = link;
  return urls.reopen(url, ({ status, work }) =>
    status === 'queued' || JSON.stringify(trailOf(work)) !== JSON.stringify(trailOf(link))
      ? { ...work, role, hint, priority }
      : undefined,
  );
}

/** Pages are read one after another, so one that has failed for good must not hold up the rest. */
export async function takeDetour(
  services: Services,
  state: ForumTables,
  work: Work,
  trail: Trail,
  fault: WorkError,
): Promise<void> {
  if ((work.attempts ?? 0) < Math.min(fault.retries, services.project.politeness.retries)) return;
  // Many forums say with status 200 that a thread was deleted. That is believed once no list has it.
  const isGone = isNotFound(fault.reason) || (fault.reason === 'soft-404' && trail.to === 'thread' && trail.isRecheck);
  if (isGone && trail.to === 'thread' && !trail.thread) await markThreadGone(services, state, trail.key);
  const detour = await detourOf(state, trail, fault);
  if (!detour || scopeOf(services.project).isExcluded(new URL(detour.url))) return;
  const { at: _, attempts: __, ...rest } = work;
  await services.urls.add([TRAIL.set({ ...rest, url: detour.url }, detour.trail)]);
}
