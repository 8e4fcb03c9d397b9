import type { Reading } from '../../../contract/extract.ts';
import type { Failure } from '../../../errors.ts';
import { unreachedPagesWarning } from '../../../html/more-pages.ts';
import type { Draft } from '../../../records/draft.ts';
import { isFrontUrl, tailOf } from '../extract/addresses.ts';
import { periodsAmong, withReplies } from '../extract/archives.ts';
import { threadIdOf } from '../extract/drafts.ts';
import type { ForumFacts } from '../extract/extractor.ts';
import type { ListedThread } from '../extract/targets.ts';
import { type ForumView, isMixed } from '../extract/view.ts';
import { say } from '../messages.ts';
import type { ListTrail, ThreadTrail, Trail } from '../state.ts';
import { reopen } from './detours.ts';
import { boardsAlike, guessesInward, guessesOf, linksInward, linksUpward, linkToBoard } from './explore.ts';
import { type CheckedRow, checkRows, linkToNextListPage, linkToThread } from './lists.ts';
import type { ForumPageContext, PageResult } from './page-context.ts';
import { rowsOfPeriod } from './periods.ts';
import { noteVisit, readThread } from './threads.ts';
import { withoutTooOld } from './too-old.ts';

/** An index may also count threads that are hidden, or that wait for a moderator. */
const MOST_UNLISTED = { threads: 2, share: 0.1 };
const FRONT_AS_THREAD: Failure = {
  reason: 'threads-missing',
  message: say('forum-front-page'),
};

/** A rule may have named another next page than the one found. */
function nextOf({ links }: Reading): URL | undefined {
  const next = links.find(({ via, role }) => via === 'next' && role === 'page');
  return next && new URL(next.url);
}

/** The warning for a list or a thread that ends here, although its pager shows later pages. */
function cutWarningOf({ pager, here, knowledge, continued }: ForumView, reading: Reading): Failure | undefined {
  if (nextOf(reading) || continued) return undefined;
  const last = Math.max(...pager.pages.keys());
  if (last > pager.number)
    return {
      reason: 'listing-cut',
      message: say('forum-pager-cut', { last }),
    };
  const isOfRow = (url: URL): boolean => {
    const { role, key } = knowledge.addressOf(url);
    return role === 'thread' && key !== here.key;
  };
  return pager.number === 1 && reading.page ? unreachedPagesWarning(reading.page, isOfRow) : undefined;
}

/** The warning for a board that ends with far fewer threads than its row on the index counts. */
function shortfallOf({ unseen = 0, number = 1 }: ListTrail, rows: number): Failure | undefined {
  const missing = unseen - rows;
  return missing > Math.max(MOST_UNLISTED.threads, rows * number * MOST_UNLISTED.share)
    ? { reason: 'listing-cut', message: say('forum-board-cut') }
    : undefined;
}

/** The page's threads, as far as the project's rules leave them and add to them. */
function rowsOf({ threads, knowledge }: ForumView, { links }: Reading): ListedThread[] {
  const found = new Map(threads.map((row) => [row.url.href, row]));
  const picked = links.filter(({ role, skip }) => role === 'thread' && !skip);
  const isAsFound =
    links.length === 0 || (picked.length === threads.length && picked.every(({ url }) => found.has(url)));
  if (isAsFound) return threads;
  return picked.map(({ url, text = '' }) => {
    const { key, isNumbered } = knowledge.addressOf(new URL(url));
    return found.get(url) ?? { url: new URL(url), key, isNumbered, label: text, listed: {} };
  });
}

function carriedRowOf({ lastRow }: ListTrail, { continued = [] }: ForumView): ListedThread[] {
  return lastRow
    ? [withReplies({ ...lastRow, url: new URL(lastRow.url), label: '', isNumbered: true }, continued)]
    : [];
}

/** A row makes a record only once its thread's id is sure. Only its own page brings back a thread that is gone. */
function draftsOfRows(drafts: Draft[], checked: CheckedRow[]): Draft[] {
  const ids = new Map(
    checked
      .filter(({ row, known }) => !known?.isGone && !row.mayContinue)
      .map(({ row, known }) => [threadIdOf(row.key), known?.id ?? (row.isNumbered && threadIdOf(row.key))]),
  );
  return drafts.flatMap((draft) => {
    const id = ids.get(draft.id ?? '');
    return id ? { ...draft, id } : [];
  });
}

async function readList(
  context: ForumPageContext,
  given: Trail | undefined,
  view: ForumView,
  reading: Reading,
): Promise<PageResult> {
  const { here, pager, elsewhere, boards } = view;
  const isConfined = given
    ? given.isConfined
    : (view.threads.length > 0 && (here.role === 'board' || view.parent !== undefined)) || undefined;
  const isPlainList = view.threads.length > 0 && boards.length === 0 && (isConfined || elsewhere.boards.length === 0);
  // The heading of a site's first page is the site's name, and so is that of the pages after it.
  const name =
    isPlainList &&
    (given?.number ?? 1) === 1 &&
    (here.role || tailOf(here.url).replace(/(index|default)\.\w+$/, '') !== '/')
      ? view.title
      : undefined;
  const board = isMixed(view) ? undefined : given?.to === 'thread' ? given.listed?.title : (given?.board ?? name);
  // A board's count may take in the threads of the boards inside it.
  const hasBoards =
    boards.length > 0 ||
    (view.pager.number === 1 &&
      view.aboveThreads.some(({ key }) => key !== here.key && elsewhere.boards.some((other) => other.key === key)));
  const trail: ListTrail =
    given?.to === 'list'
      ? { ...given, board, unseen: hasBoards ? undefined : given.unseen }
      : { to: 'list', key: here.key, board, isConfined };
  const isEntry = !given || (given.to === 'list' && given.guess !== undefined);

  const shown = [...carriedRowOf(trail, view), ...rowsOf(view, reading)].map((row) => ({
    ...row,
    listed: { ...row.listed, board: board ?? row.listed.board },
  }));
  const rows = await rowsOfPeriod(context.state, trail, shown);
  const listed = new Set(rows.map(({ key }) => key));
  // On an index of boards, the threads named are in those boards too.
  const isPortal = (isEntry && !isConfined) || (rows.length === 0 && boards.length === 0);
  // Only those boards' lists show how old they are.
  const isLeftToBoards = boards.length > 0 && context.services.project.scope.since !== undefined;
  const loose =
    isPortal && !isLeftToBoards
      ? elsewhere.threads.filter(({ key, isNumbered }) => !listed.has(key) && (isNumbered || boards.length === 0))
      : [];
  const checked = await checkRows(context, [...rows, ...loose]);
  const own = checked.slice(0, rows.length);
  const next = nextOf(reading);
  const alike = given && !trail.inward && pager.number === 1 ? boardsAlike(view) : [];
  const frames = reading.links.filter(({ element }) => /^i?frame$/.test(element?.name ?? ''));
  const { services, fetched, patterns } = context;
  const isBoard = given?.to === 'list' && !given.guess && (given.number ?? 1) === 1;
  if (isBoard && !trail.inward && view.threads.length > 0) await patterns.learn('boardsListThreads');
  const mayBeOverview = given ? given.to === 'list' : !isFrontUrl(here.url);
  const inward = mayBeOverview ? linksInward(view, { ...trail, board: board ?? view.title }) : [];
  const isDeadEnd = isBoard && !isConfined && checked.length + boards.length + inward.length === 0;
  // Some lists put their own page's number in every link to a thread, for the way back.
  const isEchoed =
    pager.number > 1 &&
    rows.length > 0 &&
    rows.every(({ url }) => view.knowledge.addressOf(url).paging === pager.number);
  const toThreads = checked.map((row) => linkToThread(context, row, { ...trail, isEchoed }));
  const missed = toThreads.filter(
    (_, at) => checked[at]?.known?.isMissed && checked[at].known.visit.run === services.run.id,
  );
  for (const link of fetched.occasion === 'stored' ? [] : missed) if (!link.skip) await reopen(services, link);
  const last = view.continued && rows.at(-1);
  const lastRow = last && { url: last.url.href, key: last.key, listed: last.listed };
  const onward = await linkToNextListPage(
    context,
    { ...trail, lastRow },
    rows.length > 0 ? own : boards.map((row) => ({ row: { ...row, isNumbered: false, listed: {} }, isDue: true })),
    { next, after: pager.pages.get(pager.number + 2) },
  );
  const periods = periodsAmong(view.isArchive ? boards : []);
  const links = [
    ...onward,
    ...inward,
    ...boards.map((target) => ({
      ...linkToBoard(target, { isConfined, period: periods.get(target.key) }),
      mayRaise: true,
    })),
    ...(isConfined ? [] : [...elsewhere.boards, ...alike]).map((target) => linkToBoard(target, {})),
    ...(trail.isUnlisted ? linksUpward(view) : []),
    ...toThreads.filter(({ url }) => onward.every(({ skip }) => skip) || url !== lastRow?.url),
    ...(isEntry && !isConfined ? guessesOf(view, view.type === 'other' ? frames : [], trail) : []),
    ...(isDeadEnd && !patterns.boardsListThreads ? guessesInward(view, trail) : []),
  ];
  return {
    drafts: await withoutTooOld(services, draftsOfRows(reading.drafts, own), own),
    links,
    warning:
      (checked.length > 0 ? cutWarningOf(view, reading) : undefined) ??
      (next || inward.length > 0 ? undefined : shortfallOf(trail, rows.length)),
  };
}

/** What a crawl takes from a page of HTML, and where it goes next. */
export async function readPage(
  context: ForumPageContext,
  given: Trail | undefined,
  reading: Reading,
  { view, thread }: ForumFacts,
): Promise<PageResult> {
  const key = given?.to === 'thread' ? given.key : view.here.key;
  const trail: ThreadTrail =
    given?.to === 'thread' ? given : { to: 'thread', key, isEntry: true, isConfined: !given || given.isConfined };
  if (view.type === 'login-wall') {
    if (given?.to === 'thread') context.afterwards(() => noteWall(context, given));
    return { drafts: [], links: [] };
  }
  if (!thread)
    return given?.to === 'thread' && view.type === 'other'
      ? { drafts: [], links: [] }
      : readList(context, given, view, reading);
  const read = await readThread(context, trail, view, thread, reading.drafts, nextOf(reading));
  const isFront = !given && !view.here.role && isFrontUrl(view.here.url);
  const result = {
    ...read,
    warning: isFront ? FRONT_AS_THREAD : (read.warning ?? cutWarningOf(view, reading)),
  };
  const isStray = !trail.isConfined && !trail.thread && view.parent && view.parent.label !== trail.listed?.board;
  return isStray ? { ...result, links: [...result.links, ...linksUpward(view)] } : result;
}

/** A thread that a guest may not read is not asked for again until it changes, or the project has a cookie. */
function noteWall(context: ForumPageContext, trail: ThreadTrail): Promise<unknown> {
  const thread = trail.thread ?? { id: threadIdOf(trail.key), url: context.fetched.work.url };
  return noteVisit(context, trail, thread, { posts: trail.thread?.offset ?? 0, isWalled: true });
}
