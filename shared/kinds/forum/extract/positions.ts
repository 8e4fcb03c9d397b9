// Gives the posts of a page their places in their thread, which need not be the order in which they are shown.
import { digest } from '../../../digest.ts';
import type { Continuation } from '../state.ts';
import type { Post } from './posts.ts';

/** At most this many posts are pinned above a page. */
const MAX_PINNED = 3;

/** What a thread's earlier pages have shown of its order. */
export type ThreadOrder = Pick<Continuation, 'offset' | 'opening' | 'heads' | 'newest' | 'isByNumber'>;

export interface PlacedPosts {
  posts: (Post & { position: number })[];
  /** What this page hands on. */
  onward: ThreadOrder;
}

export const postDigestOf = ({ author, body }: Post): string => digest(`${author} ${body}`).slice(0, 12);

const exactDateOf = ({ date }: Post): string | undefined => (date?.basis === 'full' ? date.iso : undefined);

/** Somebody may write the same words twice, so a post that is shown again is also known by its time or its anchor. */
function fingerprintOf(post: Post): string | undefined {
  const date = exactDateOf(post);
  const mark = date?.includes('T') ? date : post.anchor;
  return mark && digest(`${mark} ${postDigestOf(post)}`).slice(0, 8);
}

/** Of a pinned post and its original, the original stays. */
function withoutRepeats(posts: Post[], { offset, opening, heads }: ThreadOrder): Post[] {
  const prints = posts.map(fingerprintOf);
  return posts.filter((post, at) => {
    const print = prints[at];
    if (
      offset > 0 &&
      ((at < MAX_PINNED && postDigestOf(post) === opening && (at === 0 || !print)) || (print && heads?.includes(print)))
    )
      return false;
    return !(print && at < MAX_PINNED && prints.indexOf(print, at + 1) > at + 1);
  });
}

const stepsOf = <T>(values: T[], step: (before: T, after: T) => number): number[] =>
  values.slice(1).map((value, at) => step(values[at] as T, value));

/** The printed numbers, if they count the posts of the thread, and not those of the whole forum. */
function countingNumbersOf(posts: Post[], { isByNumber }: ThreadOrder, most: number): number[] | undefined {
  const unnumbered = posts.filter(({ number }) => !number);
  const numbers = posts.map(({ number }) => number || 1);
  if (unnumbered.length > 1 || new Set(numbers).size < numbers.length) return undefined;
  if (isByNumber) return numbers;
  const steps = stepsOf(numbers, (before, after) => after - before);
  const isShuffled = steps.some((step) => step < 0) && steps.filter((step) => Math.abs(step) > 1).length <= MAX_PINNED;
  return isShuffled && unnumbered.length < posts.length - 1 && Math.max(...numbers) <= most ? numbers : undefined;
}

const writtenAt = ({ date, isDatedByEdit }: Post): string | undefined => (isDatedByEdit ? undefined : date?.iso);

const dateStepsOf = (posts: Post[]): number[] =>
  stepsOf(posts.map(writtenAt), (before, after) => (before && after ? after.localeCompare(before) : 0));

/** Whether replies run backwards in time. A pinned reply makes one step back, and a tree of replies steps both ways. */
function runsBackwards(posts: Post[]): boolean {
  const [first = 0, ...rest] = dateStepsOf(posts);
  return (
    rest.some((step) => step < 0) &&
    rest.every((step) => step <= 0) &&
    (first < 0 || rest.filter((step) => step < 0).length > 1)
  );
}

/** On a first page, the replies that stand above the opening post go to where their dates put them. */
function withPinnedInPlace(posts: Post[]): Post[] {
  // An opening post may show the day of an edit without saying so.
  if (posts[0]?.number === 1 || posts.length === 2 || !posts.every(exactDateOf)) return posts;
  const [earliest] = posts.flatMap((post) => writtenAt(post) ?? []).sort();
  const start = posts.findIndex((post) => post.isDatedByEdit || writtenAt(post) === earliest);
  if (start <= 0 || start > MAX_PINNED) return posts;
  // An edited post stays behind the one above it.
  const dates = posts.map((post, at) =>
    at < start
      ? writtenAt(post)
      : posts
          .slice(start, at + 1)
          .map(writtenAt)
          .findLast(Boolean),
  );
  const dateOf = (post: Post): string => dates[posts.indexOf(post)] ?? '';
  const byDate = (a: Post, b: Post): number => dateOf(a).localeCompare(dateOf(b));
  return stepsOf(posts.slice(start), byDate).some((step) => step > 0) ? posts : posts.toSorted(byDate);
}

/** `size` says how many posts the thread has by its list, and how many it can have by its pager. */
export function placePosts(shown: Post[], before: ThreadOrder, size: { listed?: number; most: number }): PlacedPosts {
  const { offset } = before;
  const posts = withoutRepeats(shown, before);
  const heads =
    before.heads ??
    (offset === 0 ? posts.slice(0, MAX_PINNED).flatMap((post) => fingerprintOf(post) ?? []) : undefined);
  const placed = (own: Post[], positionOf: (at: number) => number, order: Partial<ThreadOrder> = {}): PlacedPosts => {
    const all = own.map((post, at) => ({ ...post, position: positionOf(at) })).sort((a, b) => a.position - b.position);
    const opening = before.opening ?? (all[0]?.position === 1 ? postDigestOf(all[0]) : undefined);
    return {
      posts: all,
      onward: {
        offset: offset + own.length,
        opening,
        heads,
        newest: before.newest,
        isByNumber: before.isByNumber,
        ...order,
      },
    };
  };

  const numbers = countingNumbersOf(posts, before, Math.max(size.most, size.listed ?? 0) * 2);
  if (numbers) {
    const steps = stepsOf(numbers, (a, b) => b - a);
    const isBackwards = steps.filter((step) => step < 0).length > steps.slice(1).filter((step) => step > 0).length;
    const newest = before.newest ?? (isBackwards && offset === 0 ? Math.max(...numbers) : undefined);
    return placed(posts, (at) => numbers[at] as number, { isByNumber: true, newest });
  }
  const total = size.most === shown.length ? posts.length : size.listed;
  const newest = before.newest ?? (offset === 0 && runsBackwards(posts) ? total : undefined);
  if (!newest || offset + posts.length > newest)
    return placed(offset === 0 ? withPinnedInPlace(posts) : posts, (at) => offset + at + 1);
  // The opening post may stay on top of the newest replies.
  const isOnTop = offset > 0 ? before.opening !== undefined : (dateStepsOf(posts)[0] ?? 0) > 0;
  return placed(posts, (at) => (isOnTop && offset + at === 0 ? 1 : newest - offset - at + Number(isOnTop)), { newest });
}
