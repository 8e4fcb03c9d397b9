import { z } from 'zod';
import type { ProjectServices } from '../../contract/services.ts';
import { PluginState } from '../../contract/state.ts';
import type { Work } from '../../records/ledger.ts';

export const forumState = new PluginState('forum');

/** What the earlier pages of a thread tell a later one. */
const continuation = z.object({
  id: z.string(),
  url: z.string(),
  title: z.string(),
  board: z.string().optional(),
  /** The number of posts before this page. */
  offset: z.number(),
  /** In an archive by months: how many of those are in earlier months. */
  inEarlierPeriods: z.number().optional(),
  /** The digest of the opening post, which some forums repeat on every page. */
  opening: z.string().optional(),
  /** The fingerprints of the first page's first posts, which may be pinned above every page. */
  heads: z.array(z.string()).optional(),
  /** For a thread that shows its newest posts first: the position of the newest. */
  newest: z.number().optional(),
  /** Its posts are shown out of order, so their printed numbers are their positions. */
  isByNumber: z.boolean().optional(),
  /** Who wrote before this page. */
  posters: z.array(z.string()).optional(),
});
export type Continuation = z.output<typeof continuation>;

/** What a list said of a thread's activity. */
const mark = z
  .object({
    replies: z.number(),
    /** The latest date in the row, and whether it is printed to the minute. */
    activeAt: z.string(),
    isExact: z.boolean(),
  })
  .partial();
export type ActivityMark = z.output<typeof mark>;

/** All that a list's row says of its thread. */
const listed = mark
  .extend({
    title: z.string(),
    author: z.string(),
    authorUrl: z.string(),
    date: z.string(),
    dateText: z.string(),
    views: z.number(),
    isPinned: z.boolean(),
    board: z.string(),
    /** In a list that shows each thread as a tree: the pages of its replies that are still to be read. */
    replyUrls: z.array(z.string()),
  })
  .partial();
export type ListedFields = z.output<typeof listed>;

/** What every page of a list or a thread hands to the next. */
const step = z.object({
  key: z.string(),
  /** Its page's number, where that is known. */
  number: z.number().optional(),
  /** The digest of the page before. A site that answers a page past the end with its last page repeats it. */
  before: z.string().optional(),
  /** The page after it, and how many posts a page holds, should this one fail. */
  after: z.object({ url: z.string(), size: z.number().optional() }).optional(),
  /** Discourse's folder, for a URL of its JSON. */
  api: z.string().optional(),
  /** The user asked for this board or thread alone. */
  isConfined: z.boolean().optional(),
  /**
   * It is in an archive with a folder for each month or other period. `earlier` is the key of the list before, which a
   * thread has only if it may have begun there.
   */
  period: z.object({ earlier: z.string().optional() }).optional(),
});

const listTrail = step.extend({
  to: z.literal('list'),
  board: z.string().optional(),
  /** How many threads the board's own row counts, less those on the pages before this one. */
  unseen: z.number().optional(),
  /** The last thread of the page before, whose replies may go on here. */
  lastRow: z.object({ url: z.string(), key: z.string(), listed }).optional(),
  /** The list is read to its end, whatever is known of its threads. */
  isWhole: z.boolean().optional(),
  /** For a link that is followed to see what it is: its group, and how many such links lie behind it. */
  guess: z.object({ group: z.string().optional(), hops: z.number() }).optional(),
  /** For a list that is looked for behind a board's overview: how many links lie between them. */
  inward: z.number().optional(),
  /** Only breadcrumbs lead to it, so the next run will not find it from the seeds. */
  isUnlisted: z.boolean().optional(),
  /** For Discourse's list of categories: the one that the seed named. */
  category: z.number().optional(),
  /** For its list of one category's subcategories: that category's path, without its id. */
  parentPath: z.string().optional(),
});
export type ListTrail = z.output<typeof listTrail>;

const threadTrail = step.extend({
  to: z.literal('thread'),
  listed: listed.optional(),
  /** A list links to it, so it starts this run's visit to the thread. */
  isEntry: z.boolean().optional(),
  /** No list of a full run has named it. */
  isRecheck: z.boolean().optional(),
  thread: continuation.optional(),
  /** The crawl came in by this later page, and went back to the first. */
  rewoundFrom: z.string().optional(),
  /** The run in which the thread was first read. None of its posts are stored from any other. */
  newIn: z.string().optional(),
  /** Discourse's number for it. */
  topic: z.number().optional(),
  /** For a topic too long to name its posts: the id of the last, and the number after which this URL begins. */
  walk: z.object({ lastId: z.number(), after: z.number() }).optional(),
});
export type ThreadTrail = z.output<typeof threadTrail>;

/** How the crawl came to a URL. A seed has none. */
export const TRAIL = forumState.linkHint(z.discriminatedUnion('to', [listTrail, threadTrail]));
export type Trail = ListTrail | ThreadTrail;
export const trailOf = (work: Pick<Work, 'hint'>): Trail | undefined => TRAIL.of(work);

const pageRole = z.enum(['board', 'thread', 'page', 'none']);
export type PageRole = z.output<typeof pageRole>;
/** What a page proved to be. */
export const FORUM_NOTE = forumState.pageNote(
  z.object({ role: pageRole, pattern: z.string(), isUnlisted: z.boolean().optional() }),
);

/** For each field of a thread: how far its source is believed, and when that was fetched. For `history`: when the counts last changed. */
const claims = z.record(z.string(), z.tuple([z.number(), z.string()]));
export type ThreadClaims = z.output<typeof claims>;
export const THREAD_CLAIMS = forumState.recordNote(claims, { storedAs: 'thread', isInline: true });

/** A post's anchor, whether its date is only rough or comes from an earlier fetch, whether it replaces an earlier version, and when it was fetched. */
const postNotes = z
  .object({
    anchor: z.string(),
    isVague: z.boolean(),
    isDateKept: z.boolean(),
    isRevision: z.boolean(),
    at: z.string(),
  })
  .partial();
export type PostNotes = z.output<typeof postNotes>;
export const POST_NOTES = forumState.recordNote(postNotes, { storedAs: 'post', isInline: true });

/** The last run that visited it, and the URL by which that run came. */
const visit = z.object({ run: z.string(), url: z.string() });

const thread = z.object({
  /** Its record's id, and the URL first met. */
  id: z.string(),
  url: z.string(),
  visit,
  /** The run in which it was first read. */
  newIn: z.string().optional(),
  /** That run followed it on a guess, before any list had named it, and did not take it for a thread. */
  isMissed: z.boolean().optional(),
  /** Its page was not found. A list may go on naming it. */
  isGone: z.boolean().optional(),
  /** Set only when its last page is stored. */
  read: z
    .object({
      at: z.string(),
      posts: z.number(),
      mark: mark.optional(),
      /** Where new replies will turn up: the last page, or for Discourse after the last post's id. */
      resume: z.object({ url: z.string(), number: z.number(), thread: continuation }).optional(),
      lastId: z.number().optional(),
      /** That post's number, in a topic too long to name its posts. */
      lastNumber: z.number().optional(),
      isWalled: z.boolean().optional(),
    })
    .optional(),
});
export type ThreadState = z.output<typeof thread>;

const board = z.object({
  visit,
  /** Whether that run reads the list to its end. */
  isWhole: z.boolean(),
  /** That run got as far down the list as it had to. */
  isDone: z.boolean(),
  /** The first day that `scope.since` let in then. Older threads may never have been read. */
  since: z.string().optional(),
});

const site = z.object({
  /** Its lists date a thread by its opening post, which says nothing of replies. */
  listsShowStart: z.boolean().optional(),
  /** A board's own page has listed threads, so one that lists none is empty. */
  boardsListThreads: z.boolean().optional(),
  /** The names of Discourse's categories, by id. */
  boards: z.record(z.string(), z.string()),
});
export type SiteState = z.output<typeof site>;

/** A thread's messages in one period of an archive. */
const stretch = continuation.pick({ url: true, title: true, board: true }).extend({
  key: z.string(),
  posts: z.number(),
  /** The key of the list in which it may have begun. */
  earlier: z.string().optional(),
});
export type Stretch = z.output<typeof stretch>;

const STRETCHES = forumState.table('stretches', stretch, { isSharded: true });
const THREADS = forumState.table('threads', thread, { isSharded: true });
const BOARDS = forumState.table('boards', board, { isSharded: true });
const OPENINGS = forumState.table('openings', z.string(), { isSharded: true });
const SITES = forumState.table('sites', site);
/** The key of the project's pseudonyms. */
export const SALT = forumState.table('salt', z.string());
/** The name of everybody who has posted, by its digest. It is kept without pseudonyms too, which may be set later. */
export const POSTERS = forumState.table('posters', z.string(), { isSharded: true });
/** How far the stored records have been searched for posters. */
export const POSTERS_SCAN = forumState.table(
  'posters-scan',
  z.object({ after: z.string().optional(), isDone: z.boolean() }),
);

const standIn = z.object({ start: z.number(), end: z.number(), text: z.string() });
/** For each field to translate: the digest of its text, and where that has names. */
export const STAND_INS = forumState.recordNote(
  z.record(z.string(), z.object({ of: z.string(), standIns: z.array(standIn) })),
);
/** The last record that the review has seen. */
export const REVIEWED = forumState.progress(z.string());

/** What a forum's crawl keeps from run to run. Threads and boards go by the digest of their key. */
export const tablesOf = ({ table }: ProjectServices) => ({
  threads: table(THREADS),
  boards: table(BOARDS),
  /** The id of the thread that has each opening post or first reply, for threads whose URL holds no number. */
  openings: table(OPENINGS),
  /** By the digest of a list's key and a subject. */
  stretches: table(STRETCHES),
  sites: table(SITES),
});

export type ForumTables = ReturnType<typeof tablesOf>;

const counts = z.record(z.string(), z.number());
const activity = z.object({
  threads: z.number(),
  posts: z.number(),
  /** Name, threads, posts, latest day and site. It is a list, since crawled names must not become the keys of an object. */
  boards: z.array(z.tuple([z.string(), z.number(), z.number(), z.string(), z.string().optional()])),
  months: counts,
  busiest: z.array(
    z.object({
      title: z.string(),
      url: z.string(),
      board: z.string(),
      replies: z.number(),
      views: z.number().optional(),
    }),
  ),
  /** The URL patterns of what was read, by the setting that replaces them, with how many URLs have each. */
  patterns: z.object({ boards: counts, threads: counts, pages: counts }),
  /** While records are counted: how many threads begin alike, for a sample of their digests. */
  openings: counts.optional(),
  /** How many threads repeat another's title and opening post, and one of them. */
  twins: z.object({ count: z.number(), example: z.string() }).optional(),
});
export type Activity = z.output<typeof activity>;
export const ACTIVITY = forumState.figures(activity, { storedAs: 'forums' });
