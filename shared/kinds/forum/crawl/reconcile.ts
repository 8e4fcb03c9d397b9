import type { Services } from '../../../contract/services.ts';
import { digest } from '../../../digest.ts';
import type { Fields } from '../../../json.ts';
import type { Draft } from '../../../records/draft.ts';
import { postIdOf } from '../extract/drafts.ts';
import { POST_NOTES, type PostNotes } from '../state.ts';

/** How far a post may have moved since it was first stored, and still be known again. */
const REACH = 200;

interface KnownPost {
  id: string;
  fields: Fields;
  notes: PostNotes;
  isGone?: boolean;
}

export interface Reconciled {
  drafts: Draft[];
  /** The stored posts that stood on this page or after it, and that it does not have, with their positions. */
  unmatched: { id: string; position: number }[];
  /** A stored post has moved to an earlier position. */
  hasShifted: boolean;
}

const same = (name: string, a: KnownPost, b: KnownPost): boolean => a.fields[name] === b.fields[name];
const isDated = ({ fields, notes }: KnownPost): boolean => fields.date !== undefined && !notes.isVague;
const mayShareDate = (a: KnownPost, b: KnownPost): boolean => !isDated(a) || !isDated(b) || same('date', a, b);

/** The ways in which a post on a page is one that is stored, surest first. `from` is the page's first position. */
const MATCHES: ((post: KnownPost, stored: KnownPost, from: number) => boolean)[] = [
  (a, b) => same('position', a, b) && same('body', a, b) && same('author', a, b),
  // Some sites number their anchors afresh on each page.
  (a, b, from) =>
    a.notes.anchor !== undefined &&
    a.notes.anchor === b.notes.anchor &&
    same('author', a, b) &&
    mayShareDate(a, b) &&
    (Number(b.fields.position) >= from || (same('body', a, b) && isDated(a))),
  (a, b, from) =>
    same('body', a, b) &&
    same('author', a, b) &&
    mayShareDate(a, b) &&
    (Number(b.fields.position) >= from ||
      (isDated(a) && isDated(b) && String(a.fields.date).includes('T') && !a.notes.anchor)),
  (a, b) =>
    same('position', a, b) &&
    (same('body', a, b) || (same('author', a, b) && mayShareDate(a, b)) || a.fields.position === 1),
  // A revision keeps only its author, and new replies above may have moved it down.
  (a, b) => a.notes.isRevision === true && same('author', a, b) && same('position', a, b),
  (a, b, from) =>
    a.notes.isRevision === true &&
    same('author', a, b) &&
    Number(b.fields.position) >= from &&
    Number(b.fields.position) < Number(a.fields.position),
];

async function storedAround(
  records: Services['records'],
  threadId: string,
  from: number,
  to: number,
): Promise<KnownPost[]> {
  const found: KnownPost[] = [];
  const end = postIdOf(threadId, to + REACH);
  for await (const record of records.scan(postIdOf(threadId, Math.max(0, from - REACH)), `${threadId}-`)) {
    const { extracted } = record;
    if (extracted.id > end) break;
    found.push({
      id: extracted.id,
      fields: extracted,
      notes: POST_NOTES.of(record) ?? {},
      isGone: Boolean(record.goneAt),
    });
  }
  return found;
}

/**
 * A post's id comes from the position that it first had. Deletions and threaded replies move posts, so those of a
 * known thread are matched with the stored ones: none is stored twice, and none overwrites another.
 * `isSamePage` says that these very bytes were read before, so that what has changed is the way of reading them.
 */
export async function reconcile(
  records: Services['records'],
  threadId: string,
  drafts: Draft[],
  isSamePage: boolean,
): Promise<Reconciled> {
  const posts = drafts.filter(({ kind }) => kind === 'post');
  const positions = posts.map(({ fields }) => Number(fields.position));
  if (posts.length === 0) return { drafts, unmatched: [], hasShifted: false };
  let hasShifted = false;
  const from = Math.min(...positions);
  const stored = await storedAround(records, threadId, from, Math.max(...positions));
  // A post that is gone keeps its last position, which another now has.
  const free = new Set(stored.toSorted((a, b) => Number(a.isGone) - Number(b.isGone)));
  const ids = new Map<Draft, string>();
  for (const matches of [...MATCHES, (a: KnownPost, b: KnownPost) => isSamePage && same('position', a, b)]) {
    for (const draft of posts.filter((post) => !ids.has(post))) {
      const post = { id: '', fields: draft.fields, notes: POST_NOTES.of(draft) ?? {} };
      const match = free.values().find((other) => matches(post, other, from));
      if (!match) continue;
      ids.set(draft, match.id);
      free.delete(match);
      hasShifted ||= Number(draft.fields.position) < Number(match.fields.position);
    }
  }
  const taken = new Set(stored.map(({ id }) => id));
  const unmatched = [...free].flatMap(({ id, fields, isGone }) =>
    isGone || Number(fields.position) < from ? [] : { id, position: Number(fields.position) },
  );
  const renamed = drafts.map((draft) => {
    const { id = '', kind, fields } = draft;
    const own =
      kind === 'post' && taken.has(id) ? `${id}-${digest(`${fields.author} ${fields.body}`).slice(0, 6)}` : id;
    return { ...draft, id: ids.get(draft) ?? own };
  });
  return { drafts: renamed, unmatched, hasShifted };
}
