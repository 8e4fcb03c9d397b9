import { digest } from '../../../digest.ts';
import type { Fields } from '../../../json.ts';
import type { Draft } from '../../../records/draft.ts';
import { type ListedFields, POST_NOTES, type PostNotes, THREAD_CLAIMS, type ThreadClaims } from '../state.ts';
import { joinedBy, postersNamedIn } from './mentions.ts';
import type { Post } from './posts.ts';

/** How far each source is believed on each field of a thread. */
const TRUST = { laterPage: 0, cutTitle: 1, heading: 2, row: 3, post: 4 };
/** Ends the time of a claim by a thread's own page, which no list can then share. */
const OWN_PAGE = ' page';
const NO_CLAIM: ThreadClaims[string] = [-1, ''];
const RANKS = { firstPage: 0, row: 1, laterPage: 2 };
const COUNTS = ['views', 'replies'];

export const threadIdOf = (key: string): string => digest(`thread ${key}`);

/** Posts are kept in id order, so a position is padded. */
export const postIdOf = (threadId: string, position: number): string =>
  `${threadId}-${String(position).padStart(6, '0')}`;

/**
 * Counts only grow. Of any other field, the most trusted value stands, and then the latest. A page that is read again
 * first takes back what it said.
 */
function threadDraft(id: string, url: string, rank: number, fields: Fields, claims: ThreadClaims, at: string): Draft {
  const merge: Draft['merge'] = (stored) => {
    const merged = { fields: { ...stored.fields }, notes: { ...THREAD_CLAIMS.of(stored) } };
    for (const [name, value] of Object.entries(fields)) {
      if (merged.notes[name]?.[1] === at + OWN_PAGE && rank !== RANKS.row) {
        merged.fields[name] = undefined;
        merged.notes[name] = NO_CLAIM;
      }
      const [held, claim] = [merged.notes[name], claims[name]];
      if (value === undefined) continue;
      if (COUNTS.includes(name) && at >= (held?.[1] ?? ''))
        merged.fields[name] = Math.max(Number(merged.fields[name] ?? 0), Number(value));
      if (!claim) continue;
      const isSame = merged.fields[name] === value;
      const order = held
        ? claim[0] - held[0] ||
          (isSame ? 0 : claim[1].localeCompare(held[1]) || String(merged.fields[name]).localeCompare(String(value)))
        : 1;
      if (order <= 0) continue;
      merged.fields[name] = value;
      merged.notes[name] = claim;
    }
    return merged;
  };
  const notes = Object.fromEntries(Object.entries(claims).filter(([name]) => fields[name] !== undefined));
  return { id, kind: 'thread', url, rank, fields, notes, merge };
}

const claimsOf = (names: string[], trust: number, at = ''): ThreadClaims =>
  Object.fromEntries(names.map((name) => [name, [trust, at]]));
const BYLINE = ['author', 'authorUrl', 'date', 'dateText'];

export function draftOfListed(id: string, url: string, listed: ListedFields, at: string): Draft {
  const { board, title, author, authorUrl, date, dateText, views, replies } = listed;
  return threadDraft(
    id,
    url,
    RANKS.row,
    { board, title, author, authorUrl, date, dateText, views, replies },
    {
      ...claimsOf(['board', ...BYLINE], TRUST.row),
      ...claimsOf(['title'], /(\.\.\.|…)$/.test(title ?? '') ? TRUST.cutTitle : TRUST.row, at),
    },
    at,
  );
}

/** One page of a thread. */
export interface ThreadPage {
  id: string;
  /** Of the thread's first page, and of this one. */
  url: string;
  pageUrl: string;
  title: string;
  board?: string;
  views?: number;
  replies?: number;
  posts: (Post & { position: number })[];
  /** Who wrote before this page. */
  posters?: string[];
  fetchedAt: string;
  /** Its title comes from the site's template, and not from a guess at its heading. */
  isTitleSure?: boolean;
}

function postDraft(thread: ThreadPage, post: ThreadPage['posts'][number], posters: string[]): Draft {
  const { position, author, authorUrl, authorDetails, date, body, quotes, attachments, anchor } = post;
  const { id: threadId, board, title, fetchedAt } = thread;
  const mentions = postersNamedIn(body, posters);
  const fields: Fields = {
    ...{ threadId, board, title, position, isOpening: position === 1, author, authorUrl, authorDetails },
    ...{ date: date?.iso, dateText: date?.text, body, quotes, attachments },
    mentions: mentions.length > 0 ? mentions : undefined,
  };
  const notes: PostNotes = {
    anchor,
    isVague: (date && date.basis !== 'full') || undefined,
    isRevision: post.earlierUrl && true,
    at: fetchedAt,
  };
  const merge: Draft['merge'] = (stored) => {
    const held = POST_NOTES.of(stored);
    if (String(held?.at) > fetchedAt) return stored;
    // "2 years ago" says less than the "3 days ago" that it once was.
    const isKept = notes.isVague && stored.fields.date !== undefined && (held?.at !== fetchedAt || held.isDateKept);
    const merged = isKept
      ? { ...draft.fields, date: stored.fields.date, dateText: stored.fields.dateText }
      : draft.fields;
    const isSame = JSON.stringify(merged) === JSON.stringify(stored.fields);
    return isSame ? stored : { fields: merged, notes: isKept ? { ...notes, isDateKept: true } : notes };
  };
  const url = thread.pageUrl + (anchor ? `#${anchor}` : '');
  const draft: Draft = {
    id: postIdOf(threadId, position),
    kind: 'post',
    url,
    fields,
    notes,
    merge,
    element: post.element,
  };
  return draft;
}

export function draftsOfThread(thread: ThreadPage): Draft[] {
  const { id, url, board, title, views, posts, fetchedAt } = thread;
  const opening = posts.find(({ position }) => position === 1);
  const { author, authorUrl, date } = opening ?? {};
  const replies = posts.reduce((most, { position }) => Math.max(most, position - 1), thread.replies ?? 0);
  const fields = { board, title, author, authorUrl, date: date?.iso, dateText: date?.text, views, replies };
  const at = fetchedAt + OWN_PAGE;
  const claims = {
    ...claimsOf([...BYLINE, 'board'], TRUST.post, at),
    ...(date?.basis === 'relative' && claimsOf(['date', 'dateText'], TRUST.heading, at)),
    ...claimsOf(['title'], thread.isTitleSure ? TRUST.post : TRUST.heading, at),
    ...(!opening && claimsOf(['title', 'board'], TRUST.laterPage, at)),
  };
  let posters = thread.posters ?? [];
  return [
    threadDraft(id, url, opening ? RANKS.firstPage : RANKS.laterPage, fields, claims, fetchedAt),
    ...posts.map((post) => {
      const draft = postDraft(thread, post, posters);
      posters = joinedBy(posters, post);
      return draft;
    }),
  ];
}
