import type { Extractor, Finding } from '../../../contract/extractor.ts';
import type { Link } from '../../../html/links.ts';
import type { Page } from '../../../html/page.ts';
import type { Draft } from '../../../records/draft.ts';
import type { Continuation } from '../state.ts';
import { NO_SITE_KNOWLEDGE, type PageExpectation } from './anchors.ts';
import { baseOf, isDiscourse, preloadedIn, topicIn, topicKeyOf, topicsIn } from './discourse.ts';
import { draftOfListed, draftsOfThread, type ThreadPage, threadIdOf } from './drafts.ts';
import { LOGIN_WALL } from './login-wall.ts';
import { placePosts, type ThreadOrder } from './positions.ts';
import { type ForumView, forumViewOf, isMixed } from './view.ts';

export interface ForumGiven extends PageExpectation {
  thread?: Continuation;
  /** What the link that led here said. */
  title?: string;
  board?: string;
  replies?: number;
  hasReplyPages?: boolean;
}

export interface ForumFacts {
  view: ForumView;
  /** With what its earlier pages have shown, and what it hands on. */
  thread?: ThreadPage & { before: Continuation; onward: ThreadOrder };
}

/**
 * How many posts come before this page, when the earlier pages were not read. It is taken from the printed post
 * numbers, or else from the page number.
 */
function offsetOf({ posts, pager, here }: ForumView): number {
  if (here.number === 1 || (pager.number === 1 && (here.paging ?? 0) <= 1)) return 0;
  const at = posts.findLastIndex(({ number }) => number !== undefined);
  if (at >= 0) return Math.max(1, (posts[at]?.number ?? 0) - at - 1);
  return here.paging && here.paging > pager.number ? here.paging : Math.max(1, pager.number - 1) * posts.length;
}

function threadPageOf(view: ForumView, given: ForumGiven | undefined, fetchedAt: string): ForumFacts['thread'] {
  const { here, pager, placed } = view;
  const listedTitle = given?.title && !/(\.\.\.|…)$/.test(given.title) ? given.title : undefined;
  const before: Continuation = given?.thread ?? {
    id: threadIdOf(here.key),
    url: (pager.pages.get(1) ?? here.url).href,
    title: placed.title ? view.title : (listedTitle ?? view.title),
    board: placed.board || view.parent ? view.board : (given?.board ?? view.board),
    offset: offsetOf(view),
  };
  const pages = Math.max(pager.number + Number(pager.next !== undefined), ...pager.pages.keys());
  const listed = given?.replies === undefined ? undefined : given.replies + 1;
  const { posts, onward } = placePosts(view.posts, before, { listed, most: pages * view.posts.length });
  const { id, url, title, board, posters } = before;
  return {
    ...{ id, url, title, board, posters, ...view.figures },
    ...{ pageUrl: here.url.href, fetchedAt, isTitleSure: placed.title, posts, before, onward },
  };
}

/** A Discourse page for browsers is empty but for the JSON that its script shows. */
function fromPreloaded(page: Page, fetchedAt: string): Finding<ForumFacts> | undefined {
  const [json, base] = [preloadedIn(page), baseOf(page)];
  const id = Number((json as { id?: unknown } | null | undefined)?.id);
  const topic = topicIn(json, base, id, {});
  const topics = topicsIn(json, base, {})?.topics;
  if (topic) {
    const { url, title = page.title } = topic;
    return {
      drafts: draftsOfThread({
        ...topic,
        id: threadIdOf(topicKeyOf(base, id)),
        url: url.href,
        pageUrl: url.href,
        title,
        fetchedAt,
      }),
    };
  }
  return (
    topics && {
      drafts: topics.map(({ key, url, listed }) => draftOfListed(threadIdOf(key), url.href, listed, fetchedAt)),
      links: topics.map(({ url, label }) => ({ url: url.href, text: label, role: 'thread' })),
    }
  );
}

function withRoles(links: Link[], { threads, boards, pager, replies }: ForumView): Link[] {
  const pages = [...pager.pages.values(), pager.next, replies];
  const roles = new Map([
    ...pages.map((url) => [url?.href, 'page'] as const),
    ...boards.map(({ url }) => [url.href, 'board'] as const),
    ...threads.map(({ url }) => [url.href, 'thread'] as const),
  ]);
  const next = (pager.next ?? replies)?.href;
  return links.map(({ via, ...link }) => ({
    ...link,
    role: roles.get(link.url),
    via: link.url === next ? 'next' : via === 'next' ? undefined : via,
  }));
}

/** Whether a thread has replies, by its page or its list, which the page neither shows nor leads to. */
function lacksReplies({ isUnfilled, posts, pager, replies }: ForumView, given: ForumGiven | undefined): boolean {
  if (posts.length !== 1 || pager.next || replies || given?.thread || given?.hasReplyPages) return false;
  return isUnfilled ? given?.replies !== 0 : (given?.replies ?? 0) > 1;
}

export const forumExtractor: Extractor<ForumGiven, ForumFacts> = {
  fromPage(page, context) {
    const { now, links, given } = context;
    const fetchedAt = now.toISOString();
    const preloaded = !given && isDiscourse(page) && fromPreloaded(page, fetchedAt);
    if (preloaded) return preloaded;
    const view = forumViewOf(page, context, given ?? { knowledge: NO_SITE_KNOWLEDGE });
    const thread = view.type === 'thread' ? threadPageOf(view, given, fetchedAt) : undefined;
    const board = isMixed(view) ? undefined : (given?.board ?? (view.here.role === 'board' ? view.title : undefined));
    const drafts: Draft[] = thread
      ? draftsOfThread(thread)
      : view.threads.map(({ key, url, listed, element }) => ({
          ...draftOfListed(threadIdOf(key), url.href, { ...listed, board: board ?? listed.board }, fetchedAt),
          element,
        }));
    const facts: ForumFacts = { view, thread };
    return {
      drafts,
      links: withRoles(links, view),
      facts,
      isUnfilled: lacksReplies(view, given),
      warning: view.type === 'login-wall' ? LOGIN_WALL : undefined,
    };
  },
};
