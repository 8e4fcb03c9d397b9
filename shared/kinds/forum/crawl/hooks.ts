import type { Reading } from '../../../contract/extract.ts';
import type { Preparation } from '../../../contract/extractor.ts';
import type { Fetched, PageHooks, UrlTask } from '../../../contract/page-hooks.ts';
import type { Outcome, RequestChanges } from '../../../contract/requests.ts';
import type { Services } from '../../../contract/services.ts';
import { digest } from '../../../digest.ts';
import { WorkError } from '../../../errors.ts';
import type { Link } from '../../../html/links.ts';
import type { Message } from '../../../messages/wording.ts';
import { type Scope, scopeOf } from '../../../projects/scope.ts';
import { firstDayIn } from '../../../projects/since.ts';
import type { Draft } from '../../../records/draft.ts';
import type { Work } from '../../../records/ledger.ts';
import { NO_POSTS } from '../doubts.ts';
import { concernsPosts, THREAD_DELETED, updatePosts } from '../edits/implied.ts';
import { isLoginUrl, shapeOf } from '../extract/addresses.ts';
import { roleExpectedOf } from '../extract/anchors.ts';
import { isDiscourse } from '../extract/discourse.ts';
import { threadIdOf } from '../extract/drafts.ts';
import type { ForumFacts, ForumGiven } from '../extract/extractor.ts';
import { LOGIN_WALL } from '../extract/login-wall.ts';
import { say } from '../messages.ts';
import { notePosters } from '../pseudonyms/posters.ts';
import type { ForumProject } from '../settings.ts';
import {
  FORUM_NOTE,
  type ForumTables,
  type ListTrail,
  type PageRole,
  TRAIL,
  type Trail,
  tablesOf,
  trailOf,
} from '../state.ts';
import { noteMiss, takeDetour } from './detours.ts';
import { enterDiscourse, readDiscourse } from './discourse.ts';
import { activityMarkOf } from './due.ts';
import { areSiblings, isOverview } from './explore.ts';
import { keepingHistory } from './history.ts';
import type { ForumPageContext, PageResult } from './page-context.ts';
import { readPage } from './pages.ts';
import { SitePatterns } from './patterns.ts';
import { continuationOf } from './periods.ts';
import { isTooOld } from './too-old.ts';

/**
 * The rest of a group of guessed links is skipped once this many have led to no part of the forum, unless one of the
 * group has.
 */
const MISSES_ALLOWED = 3;

const skipped = (reason: string, message: Message): Outcome => ({ status: 'skipped', reason, message });

function givenOf(trail: Trail | undefined, patterns: SitePatterns, scope: Scope): ForumGiven {
  const knowledge = { ...patterns.knowledge, isInScope: (url: URL) => scope.hasHost(url) };
  if (!trail) return { knowledge };
  if (trail.to === 'list') return { knowledge, role: roleExpectedOf(trail), number: trail.number, board: trail.board };
  return {
    knowledge,
    role: 'thread',
    number: trail.number,
    thread: trail.thread,
    title: trail.listed?.title,
    board: trail.listed?.board,
    replies: trail.listed?.replies,
    hasReplyPages: trail.listed?.replyUrls !== undefined,
  };
}

/** Leads a crawl through a forum: from its entry to boards, down their lists, and through each thread that changed. */
export class ForumHooks implements PageHooks<ForumGiven, ForumFacts> {
  readonly #services: Services<ForumProject>;
  readonly #state: ForumTables;
  readonly #patterns = new Map<string, Promise<SitePatterns>>();
  readonly #writes = new WeakMap<Work, (() => Promise<unknown>)[]>();

  /** By group of guesses: its misses, or -Infinity once one has hit. */
  readonly #misses = new Map<string, number>();

  constructor(services: Services) {
    this.#services = services;
    this.#state = tablesOf(services);
  }

  /** Returns the outcome of a URL that needs no request, or undefined if it must be fetched. */
  async #refusalOf({ work, entry }: UrlTask, trail: Trail | undefined): Promise<Outcome | undefined> {
    const { run } = this.#services;
    if (work.via === 'sitemap') return skipped('not-forum', say('forum-sitemap'));
    if (trail?.to === 'list' && trail.guess?.group) {
      if (trail.inward && (await this.#patternsOf(new URL(work.url))).boardsListThreads)
        return skipped('not-forum', say('forum-empty-board'));
      const wasMiss = !run.isFull && FORUM_NOTE.of(entry?.memory)?.role === 'none';
      if (wasMiss) this.#tally(trail, false);
      if (wasMiss || (this.#misses.get(trail.guess.group) ?? 0) >= MISSES_ALLOWED)
        return skipped('not-forum', say('forum-led-nowhere'));
    }
    if (!trail || !isStart(trail)) return undefined;
    const thread = trail.to === 'thread' ? await this.#state.threads.get(threadIdOf(trail.key)) : undefined;
    // An earlier run may have queued it before `scope.since` was set.
    if (trail.to === 'thread' && isTooOld(trail.listed ?? {}, thread, firstDayIn(this.#services)))
      return skipped('too-old', say('forum-too-old', { date: String(trail.listed?.activeAt) }));
    if (thread?.isMissed) return undefined;
    const { visit } = (trail.to === 'list' ? await this.#state.boards.get(digest(trail.key)) : thread) ?? {};
    if (visit?.run === run.id && visit.url !== work.url)
      return skipped('same-thread', say('forum-same-thread', { url: visit.url }));
    return undefined;
  }

  #tally(trail: Trail | undefined, isHit: boolean): void {
    const group = trail?.to === 'list' && trail.guess?.group;
    if (group) this.#misses.set(group, isHit ? -Infinity : (this.#misses.get(group) ?? 0) + 1);
  }

  async beforeRequest(task: UrlTask): Promise<Outcome | undefined> {
    // A list may have named this guessed URL as a thread since the work was loaded, so the ledger's hint is used.
    if (isGuess(trailOf(task.work)) && task.entry?.run === this.#services.run.id) task.work.hint = task.entry.work.hint;
    const trail = trailOf(task.work);
    // Two URLs of one thread take turns, so that the second finds it visited.
    if (trail && (isStart(trail) || (trail.to === 'list' && trail.period))) await task.lock(trail.key);
    if (trail?.to === 'thread' && trail.period && !trail.thread) {
      const thread = await continuationOf(this.#state, trail, task.lock);
      if (thread) task.work.hint = TRAIL.set(task.work, { ...trail, thread }).hint;
    }
    const refusal = await this.#refusalOf(task, trail);
    if (refusal && isGuess(trail)) await noteMiss(this.#services, this.#state, task.work, trail);
    return refusal;
  }

  async changeRequest(url: URL, work: Work): Promise<RequestChanges | undefined> {
    const trail = trailOf(work);
    // A seed may be sent through a login page that lets guests straight back.
    if (trail && url.href !== work.url && isLoginUrl(url) && !trail.key.includes(url.pathname))
      throw new WorkError(LOGIN_WALL.reason, LOGIN_WALL.message);
    return trail?.api ? { headers: { accept: 'application/json' } } : undefined;
  }

  /** A row says more of a thread or a board than the bare link or the guess that queued it. */
  raise(waiting: Work, found: Work): Work | undefined {
    const [before, now] = [trailOf(waiting), trailOf(found)];
    if (isGuess(before) && before.inward && now?.to === 'list' && !now.guess) return TRAIL.set(waiting, now);
    const isBare = before?.to === 'thread' && before.isEntry && !activityMarkOf(before.listed);
    if (now?.to !== 'thread' || !(isGuess(before) || (isBare && activityMarkOf(now.listed)))) return undefined;
    return TRAIL.set(waiting, now);
  }

  #patternsOf({ host }: URL): Promise<SitePatterns> {
    const patterns = this.#patterns.get(host) ?? SitePatterns.load(this.#state, host, this.#services.project.forum);
    this.#patterns.set(host, patterns);
    return patterns;
  }

  /** The links to follow, and all others of the page with the reason why they are not followed. */
  #allLinks({ fetched, patterns }: ForumPageContext, reading: Reading, followed: Link[], isForum: boolean): Link[] {
    const plain = new Map(reading.links.map((link) => [link.url, link]));
    const mayAdopt = scopeOf(this.#services.project).isDefault;
    const links = new Map<string, Link>();
    // A page that forbids following has no links by now.
    for (const link of reading.page && plain.size === 0 && !isDiscourse(reading.page) ? [] : followed) {
      const own = plain.get(link.url);
      const adopts =
        (mayAdopt &&
          link.adopts !== false &&
          new URL(link.url).host !== fetched.url.host &&
          areSiblings(link.url, fetched.url.href)) ||
        undefined;
      const skip = link.skip ?? (own?.skip === 'not-picked' && link.role === 'thread' ? own.skip : undefined);
      if (!links.has(link.url))
        links.set(link.url, {
          text: own?.text,
          element: own?.element,
          ...link,
          hint: { ...own?.hint, ...link.hint },
          adopts,
          skip,
        });
    }
    for (const link of reading.links.filter(({ url }) => !links.has(url))) {
      const { isAction, role } = patterns.knowledge.addressOf(new URL(link.url));
      const skip = isAction ? 'forum-action' : role || link.role ? 'same-thread' : 'not-forum';
      const isOnward = link.via === 'refresh' && !isForum && !isAction;
      links.set(link.url, isOnward ? { ...link, hint: fetched.work.hint } : { ...link, skip: link.skip ?? skip });
    }
    return [...links.values()];
  }

  #roleOf(trail: Trail | undefined, { view }: ForumFacts): PageRole {
    const isForum = view.type === 'thread' || view.threads.length + view.boards.length > 0 || isOverview(view);
    if (view.type !== 'login-wall') this.#tally(trail, isForum);
    if (!isForum) return view.type === 'other' && trail?.to === 'list' && trail.guess ? 'none' : 'board';
    if (trail && (!isStart(trail) || (trail.to === 'thread' && trail.thread))) return 'page';
    return view.type === 'thread' ? 'thread' : 'board';
  }

  async prepare({ work, url }: Fetched): Promise<Preparation<ForumGiven>> {
    return { given: givenOf(trailOf(work), await this.#patternsOf(url), scopeOf(this.#services.project)) };
  }

  /** Posters are noted before their records are stored, so no export can meet a record whose author is unknown. */
  async refine(fetched: Fetched, reading: Reading<ForumFacts>): Promise<Reading<ForumFacts>> {
    const refined = await this.#read(fetched, reading);
    await notePosters(
      this.#services,
      refined.drafts.map(({ fields }) => fields.author),
    );
    const sighting = { runStartedAt: this.#services.run.startedAt, isReread: fetched.occasion === 'stored' };
    const drafts = refined.drafts.map((draft) => keepingHistory(draft, sighting));
    return { ...refined, drafts: await this.#followingThread(fetched, drafts), isWindow: true };
  }

  /** Later replies follow what a person has done to their thread, even in a run that is cancelled before its review. */
  async #followingThread({ work }: Fetched, drafts: Draft[]): Promise<Draft[]> {
    const { records, run } = this.#services;
    const posts = drafts.filter(({ kind }) => kind === 'post');
    const threadId = posts[0]?.fields.threadId;
    const isFirstPass = !run.previous && run.round === 1;
    const thread = typeof threadId === 'string' && !isFirstPass ? await records.get(threadId) : undefined;
    if (!thread || !concernsPosts(thread)) return drafts;
    const ids = posts.flatMap(({ id }) => id ?? []);
    this.#writes.get(work)?.push(() => updatePosts(records, thread, ids));
    return thread.deleted
      ? drafts.map((draft) => (draft.kind === 'post' ? { ...draft, leftOut: THREAD_DELETED } : draft))
      : drafts;
  }

  async #read(fetched: Fetched, reading: Reading<ForumFacts>): Promise<Reading<ForumFacts>> {
    const trail = trailOf(fetched.work);
    const patterns = await this.#patternsOf(fetched.url);
    const writes: (() => Promise<unknown>)[] = [];
    this.#writes.set(fetched.work, writes);
    const context: ForumPageContext = {
      services: this.#services,
      state: this.#state,
      patterns,
      fetched,
      afterwards: (write) => void writes.push(write),
    };
    const isUnlisted = (trail?.to === 'list' && trail.isUnlisted) || FORUM_NOTE.of(fetched)?.isUnlisted;
    const finish = (result: PageResult, role: PageRole | undefined, isForum: boolean): Reading<ForumFacts> => {
      const links = this.#allLinks(context, reading, result.links, isForum);
      const refined = {
        ...reading,
        drafts: result.drafts,
        links,
        successor: result.successor,
        warning: result.warning ?? reading.warning,
      };
      return FORUM_NOTE.set(refined, role && { role, pattern: shapeOf(fetched.url), isUnlisted });
    };

    if (trail?.api)
      return finish(
        await readDiscourse(context, trail, trail.api),
        !isStart(trail) ? 'page' : trail.to === 'list' ? 'board' : 'thread',
        true,
      );
    if (reading.page && isDiscourse(reading.page))
      return { ...finish(enterDiscourse(reading.page), undefined, true), warning: undefined };
    if (!reading.facts) return finish({ drafts: [], links: [] }, undefined, false);
    const { facts } = reading;
    const { type } = facts.view;
    const role = this.#roleOf(trail, facts);
    if (isGuess(trail) && type === 'other')
      context.afterwards(() => noteMiss(this.#services, this.#state, fetched.work, trail));
    const isCounted =
      role === 'none' || ((trail !== undefined || type === 'thread') && (type === 'thread' || type === 'list'));
    const finished = finish(
      await readPage(context, trail, reading, facts),
      isCounted ? role : undefined,
      type === 'thread' || type === 'list',
    );
    return trail?.to === 'thread' && type === 'other' ? { ...finished, warning: NO_POSTS } : finished;
  }

  async after({ work }: UrlTask, outcome: Outcome): Promise<Outcome> {
    const trail = trailOf(work);
    if (outcome.status === 'faulted') {
      if (trail) await takeDetour(this.#services, this.#state, work, trail, outcome.fault);
      this.#tally(trail, false);
      return outcome;
    }
    if (outcome.status === 'postponed' || outcome.status === 'moved') return outcome;
    for (const write of this.#writes.get(work) ?? []) await write();
    const isWall = outcome.reason === LOGIN_WALL.reason;
    return isWall ? { status: 'failed', ...LOGIN_WALL, memory: outcome.memory } : outcome;
  }
}

const isGuess = (trail: Trail | undefined): trail is ListTrail & Required<Pick<ListTrail, 'guess'>> =>
  trail?.to === 'list' && trail.guess?.group !== undefined;

/** Whether a URL starts the visit to a thread or a board, rather than goes on with one. */
const isStart = (trail: Trail): boolean =>
  trail.to === 'thread' ? Boolean(trail.isEntry) : trail.isWhole === undefined;
