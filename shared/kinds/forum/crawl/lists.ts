import { concurrently } from '../../../concurrently.ts';
import { digest } from '../../../digest.ts';
import type { Link } from '../../../html/links.ts';
import { firstDayIn } from '../../../projects/since.ts';
import { threadIdOf } from '../extract/drafts.ts';
import type { ListedThread } from '../extract/targets.ts';
import type { ListTrail, ThreadState, ThreadTrail } from '../state.ts';
import { activityMarkOf, hasChanged } from './due.ts';
import { type ForumPageContext, hasCredentials } from './page-context.ts';
import { hasPassed, isTooOld, MOST_UNSORTED } from './too-old.ts';
import { linkTo, priorityOf } from './trail.ts';

/** A row of a list, with what is known of its thread. */
export interface CheckedRow {
  row: ListedThread;
  known?: ThreadState;
  isDue: boolean;
  /** `scope.since` keeps it out. */
  isTooOld?: boolean;
}

export async function checkRows(
  { services, state, fetched, patterns }: ForumPageContext,
  rows: ListedThread[],
): Promise<CheckedRow[]> {
  const { run, project } = services;
  const states = await state.threads.getMany(rows.map(({ key }) => threadIdOf(key)));
  const firstDay = firstDayIn(services);
  const checked = rows.map((row): CheckedRow => {
    const known = states.get(threadIdOf(row.key));
    if (isTooOld(row.listed, known, firstDay)) return { row, isDue: false, isTooOld: true };
    const mayOpen = known?.read?.isWalled && hasCredentials(project, row.url.href);
    const { replies, activeAt } = row.listed;
    const isUntold = patterns.listsShowStart && replies === undefined && activeAt !== undefined;
    return {
      row,
      known,
      isDue: Boolean(run.isFull || mayOpen || isUntold) || hasChanged(activityMarkOf(row.listed), known?.read),
    };
  });
  // A thread that a bare link led to has no stored activity yet. It takes that of the first row that agrees with what
  // was read.
  const unmarked = checked.filter(
    ({ row, known, isDue }) => !isDue && known && !known.read?.mark && activityMarkOf(row.listed),
  );
  await concurrently(fetched.occasion === 'stored' ? [] : unmarked, ({ row }) =>
    state.threads.change(
      threadIdOf(row.key),
      (known) => known?.read && { ...known, read: { ...known.read, mark: activityMarkOf(row.listed) } },
    ),
  );
  return checked;
}

/**
 * The link to a thread. It leads to the last known page if only new replies are expected, and is skipped if the thread
 * has not changed.
 */
export function linkToThread(
  { services }: ForumPageContext,
  { row, known, isDue, isTooOld }: CheckedRow,
  from: Pick<ListTrail, 'number' | 'isConfined' | 'period'> & { isEchoed?: boolean },
): Link {
  const { key, listed } = row;
  if (!isDue) return { url: row.url.href, role: 'thread', skip: isTooOld ? 'too-old' : 'not-due' };
  const { resume, mark } = known?.read ?? {};
  // Fewer replies than before mean deletions, which pull later posts on to earlier pages.
  const hasGrown = (listed.replies ?? Infinity) >= (mark?.replies ?? 0);
  // Where each reply has a page of its own, the last one read must still be in its place.
  const passed = resume ? resume.thread.offset - (resume.thread.inEarlierPeriods ?? 0) : 0;
  const isInPlace = !listed.replyUrls || (resume && listed.replyUrls[passed - 1] === resume.url);
  const mayResume = resume && !services.run.isFull && hasGrown && isInPlace;
  const unread = { ...listed, replyUrls: listed.replyUrls?.slice(passed) };
  const period = from.period && (row.mayContinue ? from.period : {});
  const trail: ThreadTrail = { to: 'thread', key, listed, isEntry: true, isConfined: from.isConfined, period };
  const priority = period ? priorityOf.threadOfPeriod : priorityOf.thread(from.number ?? 1, listed.replies);
  const link = mayResume
    ? linkTo(resume.url, { ...trail, listed: unread, number: resume.number, thread: resume.thread }, priority)
    : linkTo(row.url, from.isEchoed ? { ...trail, number: 1 } : trail, priority);
  return { ...link, text: row.label, mayRaise: true };
}

/**
 * Notes that this run is reading a list, and says whether to its end: it must if the last reading broke off, or if
 * `scope.since` has moved back.
 */
async function beginList({ services, state, fetched }: ForumPageContext, key: string): Promise<boolean> {
  const { run } = services;
  const since = firstDayIn(services);
  let isWhole = true;
  await state.boards.change(digest(key), (board) => {
    const isBegun = board?.visit.run === run.id;
    const isWider = (since ?? '') < (board?.since ?? '');
    isWhole = isBegun ? board.isWhole : Boolean(run.isFull) || !board?.isDone || isWider;
    return isBegun ? undefined : { visit: { run: run.id, url: fetched.work.url }, isWhole, isDone: false, since };
  });
  return isWhole;
}

/** A few rows may be pinned without saying so. A list in another order has many that are newer than the row above. */
function runsFromLatest(rows: CheckedRow[]): boolean {
  // Trees without dates stand in the order in which they began.
  if (rows.every(({ row: { listed } }) => listed.replyUrls && !listed.activeAt)) return false;
  const dates = rows.flatMap(({ row: { listed } }) => (listed.isExact && listed.activeAt) || []);
  return dates.filter((date, at) => date > (dates[at - 1] ?? date)).length <= Math.max(1, dates.length * MOST_UNSORTED);
}

/** Where a list runs from the latest activity down, once the lower half of a page is known, so is all below it. */
function isExhausted(checked: CheckedRow[], run: string): boolean {
  const ordinary = checked.filter(({ row }) => !row.listed.isPinned);
  const lower = ordinary.slice(Math.floor(ordinary.length / 2));
  return (
    lower.length > 0 &&
    runsFromLatest(ordinary) &&
    lower.every(({ isDue, known }) => !isDue && known?.visit.run !== run)
  );
}

/** The link to a list's next page, if that needs reading. */
export async function linkToNextListPage(
  context: ForumPageContext,
  trail: ListTrail,
  checked: CheckedRow[],
  pages: { next?: URL; after?: URL },
): Promise<Link[]> {
  const { services, state, fetched } = context;
  const { key, board, api, isConfined, inward, lastRow, period, number = 1 } = trail;
  const isWhole = fetched.occasion === 'stored' || (trail.isWhole ?? (await beginList(context, key)));
  const pageDigest = digest(checked.map(({ row }) => row.key + (row.listed.replyUrls?.length ?? '')).join()).slice(
    0,
    12,
  );
  const isOver =
    checked.length === 0 || pageDigest === trail.before || (!isWhole && isExhausted(checked, services.run.id));
  const isPast = hasPassed(checked, firstDayIn(services));
  if (pages.next && !isOver && !isPast) {
    const after = pages.after && { url: pages.after.href };
    const next: ListTrail = {
      to: 'list',
      key,
      board,
      api,
      isConfined,
      inward,
      isWhole,
      lastRow,
      period,
      unseen: trail.unseen && trail.unseen - checked.length,
      number: number + 1,
      before: pageDigest,
      after,
    };
    return [linkTo(pages.next, next, priorityOf.list(number + 1))];
  }
  context.afterwards(() =>
    state.boards.change(digest(key), (known) => (known && !known.isDone ? { ...known, isDone: true } : undefined)),
  );
  return pages.next && isPast ? [{ url: pages.next.href, role: 'page', skip: 'too-old' }] : [];
}
