import { isDeepStrictEqual } from 'node:util';
import { digest } from '../../../digest.ts';
import type { Link } from '../../../html/links.ts';
import { canonicalUrl } from '../../../http/urls.ts';
import type { Draft } from '../../../records/draft.ts';
import type { Work } from '../../../records/ledger.ts';
import { draftOfListed, threadIdOf } from '../extract/drafts.ts';
import type { ForumFacts } from '../extract/extractor.ts';
import { joinedBy } from '../extract/mentions.ts';
import { postDigestOf } from '../extract/positions.ts';
import type { ForumView } from '../extract/view.ts';
import { say } from '../messages.ts';
import { type Continuation, type ThreadState, type ThreadTrail, TRAIL, trailOf } from '../state.ts';
import { reopen } from './detours.ts';
import { activityMarkOf, showsStart } from './due.ts';
import { markGone, settleReplies } from './gone.ts';
import { identify } from './identify.ts';
import type { ForumPageContext, PageResult } from './page-context.ts';
import { type Reconciled, reconcile } from './reconcile.ts';
import { linkTo, priorityOf } from './trail.ts';

type ReadThread = NonNullable<ForumFacts['thread']>;

/** Saves that a thread was visited, and with `read` that it is up to date. */
export function noteVisit(
  { services, state, fetched }: ForumPageContext,
  trail: ThreadTrail,
  { id, url }: { id: string; url: string },
  read?: Omit<NonNullable<ThreadState['read']>, 'at' | 'mark'>,
): Promise<unknown> {
  const at = new Date(services.clock.now()).toISOString();
  return state.threads.change(threadIdOf(trail.key), (known) => ({
    id,
    url: known?.url ?? url,
    newIn: known?.newIn ?? trail.newIn,
    isGone: (fetched.occasion === 'stored' && known?.isGone) || undefined,
    visit: known && !trail.isEntry ? known.visit : { run: services.run.id, url: fetched.work.url },
    read: read ? { ...read, at, mark: activityMarkOf(trail.listed) ?? known?.read?.mark } : known?.read,
  }));
}

function moved(drafts: Draft[], from: string, to: string): Draft[] {
  for (const draft of drafts) {
    draft.id = draft.id?.replace(from, to);
    if (draft.kind === 'post') draft.fields.threadId = to;
  }
  return drafts;
}

const POSTS_MISSING = {
  reason: 'posts-missing',
  message: say('forum-posts-missing'),
};

const REPLIES_SCRIPTED = {
  reason: 'posts-missing',
  message: say('forum-replies-scripted'),
};

/** The warning for a thread that ends after `total` posts, if it has more. */
function shortfallOf(
  { isUnfilled, figures }: ForumView,
  { listed }: ThreadTrail,
  total: number,
): PageResult['warning'] {
  if (isUnfilled && total === 1 && listed?.replies !== 0) return REPLIES_SCRIPTED;
  // Some forums count the opening post among the replies, so one post too few means nothing.
  return total < (listed?.replies ?? figures.replies ?? 0) ? POSTS_MISSING : undefined;
}

/** A link into the middle of a thread leads back to its start, since positions are counted from there. */
function backToStart({ pager }: ForumView, trail: ThreadTrail, rewoundFrom: string): PageResult | undefined {
  const first = !trail.thread && pager.number > 1 && pager.pages.get(1);
  return first
    ? {
        drafts: [],
        links: [linkTo(first, { ...trail, number: 1, isEntry: undefined, rewoundFrom }, priorityOf.laterPage)],
      }
    : undefined;
}

/** Gives a page's posts the ids of those stored. */
async function matched(
  context: ForumPageContext,
  trail: ThreadTrail,
  id: string,
  drafts: Draft[],
): Promise<Reconciled> {
  const {
    services: { run, records },
    fetched: { occasion, note },
  } = context;
  const isNew = trail.newIn === run.id;
  if (isNew && occasion === 'changed' && !note) return { drafts, unmatched: [], hasShifted: false };
  // Nobody knows these ids yet, so a better reading of the page replaces the first as if that had never been.
  if (isNew && occasion === 'stored' && run.round === 1 && !run.purpose)
    return {
      drafts: drafts.map((draft) => (draft.kind === 'post' ? { ...draft, merge: undefined } : draft)),
      unmatched: [],
      hasShifted: false,
    };
  return reconcile(records, id, drafts, occasion !== 'changed');
}

/** The stored posts that should be on this page and are not. `isLast` says that the thread is whole with it. */
function goneAmong(
  unmatched: Reconciled['unmatched'],
  { posts, before, onward }: ReadThread,
  isLast: boolean,
): string[] {
  const positions = posts.map(({ position }) => position);
  const isEnd = onward.newest ? before.offset === 0 : isLast;
  const end = Math.max(...positions, onward.newest ?? onward.offset);
  return unmatched
    .filter(({ position }) => positions.includes(position) || (isEnd && position > end))
    .map(({ id }) => id);
}

/** The next page's work, if it was read by something else than what this page now hands on. */
async function successorOf(
  { services }: ForumPageContext,
  { url }: Link,
  { thread, before }: ThreadTrail,
): Promise<Work | undefined> {
  const [entry] = (await services.urls.entries([url])).values();
  const trail = entry?.memory?.copy && trailOf(entry.work);
  if (!entry || trail?.to !== 'thread' || !trail.thread || trail.thread.id !== thread?.id) return undefined;
  const isSame = isDeepStrictEqual(
    ...([trail.thread, thread].map((one) => JSON.parse(JSON.stringify(one))) as [unknown, unknown]),
  );
  return isSame ? undefined : TRAIL.set(entry.work, { ...trail, thread, before: trail.before && before });
}

/** Notes that a thread has been read to its end, and where new replies will turn up. */
async function finishThread(
  context: ForumPageContext,
  trail: ThreadTrail,
  here: Continuation,
  thread: ReadThread,
  view: ForumView,
): Promise<PageResult['warning']> {
  const { services, state, fetched } = context;
  const { posts, onward } = thread;
  const total = Math.max(onward.offset, posts.at(-1)?.position ?? 0);
  const shortfall = shortfallOf(view, trail, total);
  const { number } = view.pager;
  const growsAtEnd = here.offset > 0 && !onward.newest;
  const resume = growsAtEnd ? { url: fetched.url.href, number, thread: here } : undefined;
  const replies = Math.max(total - 1, (onward.newest ?? 0) - 1, thread.replies ?? 0, trail.listed?.replies ?? 0);
  if (fetched.occasion !== 'stored') {
    const isFresh = trail.newIn === services.run.id && !fetched.note;
    if (!shortfall && posts.length > 0 && !isFresh && !trail.period)
      context.afterwards(() => settleReplies(services, here.id, replies));
    context.afterwards(() => noteVisit(context, trail, here, { posts: total, resume }));
  } else if (trail.newIn === services.run.id) {
    if (!trail.period) await settleReplies(services, here.id, replies);
    await noteVisit(context, trail, here, { posts: total, resume });
  } else {
    // This copy may be older than the thread's last page.
    await state.threads.change(threadIdOf(trail.key), (known) =>
      resume && known?.read?.resume?.url === resume.url
        ? { ...known, read: { ...known.read, posts: total, resume } }
        : undefined,
    );
  }
  return shortfall;
}

export async function readThread(
  context: ForumPageContext,
  given: ThreadTrail,
  view: ForumView,
  thread: ReadThread,
  found: Draft[],
  nextPage: URL | undefined,
): Promise<PageResult> {
  const { services, state, fetched } = context;
  const isLive = fetched.occasion !== 'stored';
  const contentDigest = digest(view.posts.map(postDigestOf).join()).slice(0, 12);
  const detour = backToStart(view, given, canonicalUrl(fetched.url));
  if (detour) return detour;
  const known = given.thread ? undefined : await state.threads.get(threadIdOf(given.key));
  const id = given.thread?.id ?? (await identify(context, view, thread, known));
  if (contentDigest === given.before && !given.listed?.replyUrls && thread.posts.every(({ date }) => date)) {
    const total = given.thread?.offset ?? 0;
    context.afterwards(() => noteVisit(context, given, { ...thread, id }, { posts: total }));
    return { drafts: [], links: [], warning: shortfallOf(view, given, total) };
  }

  if (isLive && showsStart(given.listed, thread)) await context.patterns.learn('listsShowStart');

  const isNew = !given.thread && (known ? !isLive && known.newIn === services.run.id : id === thread.id);
  const trail = { ...given, newIn: isNew ? services.run.id : given.newIn };
  const { drafts, hasShifted, ...rest } = await matched(context, trail, id, moved(found, thread.id, id));
  // In an archive by months, later posts may be in another month's folder.
  const unmatched = trail.period ? [] : rest.unmatched;
  // Posts that are no longer on the last known page may have moved up to one that would not be read.
  if (isLive && given.isEntry && given.thread && !given.period && (hasShifted || unmatched.length > 0)) {
    const again: ThreadTrail = {
      ...given,
      thread: undefined,
      number: 1,
      isEntry: undefined,
      rewoundFrom: canonicalUrl(fetched.url),
    };
    context.afterwards(() => noteVisit(context, given, { id, url: thread.url }));
    return { drafts: [], links: [linkTo(given.thread.url, again, priorityOf.laterPage)] };
  }
  // Its row could not be stored before its id was known, or while it was gone.
  if (trail.isEntry && trail.listed?.title && (!view.here.isNumbered || known?.isGone) && drafts.length > 0)
    drafts.push(draftOfListed(id, thread.url, trail.listed, fetched.copy.fetchedAt));

  const { posts, before, onward } = thread;
  const here: Continuation = { ...before, id };
  // Where each post has a page of its own, the tree in the thread's list leads through them.
  const [reply, ...replyUrls] = (view.posts.length === 1 && trail.listed?.replyUrls) || [];
  const next = posts.length === 0 ? undefined : reply ? new URL(reply) : nextPage;
  const { number } = view.pager;
  const isWhole = !next && onward.offset >= (given.listed?.replies ?? 0);
  if (isLive && (next || isWhole)) await markGone(services, goneAmong(unmatched, thread, isWhole));
  if (!next) return { drafts, links: [], warning: await finishThread(context, trail, here, thread, view) };

  if (!given.thread || given.isEntry) context.afterwards(() => noteVisit(context, trail, here));
  const after = !reply && view.pager.next && view.pager.pages.get(number + 2);
  const handed: ThreadTrail = {
    to: 'thread',
    key: trail.key,
    listed: reply ? { ...activityMarkOf(trail.listed), replyUrls } : activityMarkOf(trail.listed),
    newIn: trail.newIn,
    period: trail.period && {},
    before: contentDigest,
    rewoundFrom: trail.rewoundFrom,
    // Replies that have a page of their own are numbered from there.
    number: next.href === view.replies?.href && !view.pager.next ? 1 : number + 1,
    thread: { ...here, ...onward, posters: posts.reduce(joinedBy, here.posters ?? []) },
    after: after ? { url: after.href, size: posts.length } : undefined,
  };
  const link = linkTo(next, handed, priorityOf.laterPage);
  if (canonicalUrl(next) === trail.rewoundFrom) context.afterwards(() => reopen(services, link));
  return { drafts, links: [link], successor: isLive ? undefined : await successorOf(context, link, handed) };
}
