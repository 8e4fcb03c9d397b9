import { getPublicSuffix } from 'tough-cookie';
import { digest } from '../../../digest.ts';
import type { Link } from '../../../html/links.ts';
import { isFrontUrl, isTelling, shapeOf } from '../extract/addresses.ts';
import type { LinkTarget } from '../extract/targets.ts';
import type { ForumView } from '../extract/view.ts';
import type { ListTrail } from '../state.ts';
import { activityMarkOf } from './due.ts';
import { linkTo, priorityOf } from './trail.ts';

/** How many links in a row may be followed on a guess, from a seed to the forum. */
const MAX_GUESS_HOPS = 2;
const MAX_GUESSES = 300;
/** How many links may lie between a board's overview and its threads. */
const MAX_INWARD_HOPS = 3;

export const linkToBoard = (
  { url, key, label, threads }: LinkTarget,
  how: Pick<ListTrail, 'isConfined' | 'isUnlisted' | 'period'>,
): Link => ({
  ...linkTo(url, { to: 'list', key, board: label || undefined, unseen: threads, ...how }, priorityOf.list(1)),
  text: label,
});

function domainOf(url: string): string | undefined {
  const { hostname } = new URL(url);
  if (/(^|\.)localhost$/.test(hostname)) return 'localhost';
  return getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true });
}

/** Whether two hosts are subdomains of one registered domain. */
export const areSiblings = (a: string, b: string): boolean =>
  !/^[\d.]+$|^\[/.test(new URL(a).hostname) && domainOf(a) !== undefined && domainOf(a) === domainOf(b);

/** A portal may link to a thread and not to its board, and to a board and not to the others. */
export const linksUpward = ({ crumbs, parent }: ForumView): Link[] =>
  [...(parent ? [parent] : []), ...crumbs].map((target) => linkToBoard(target, { isUnlisted: true }));

/** Links from a board that are built like its own URL lead to other boards. */
export function boardsAlike({ here, threads, elsewhere, aboveThreads, pager }: ForumView): LinkTarget[] {
  const shape = shapeOf(here.url);
  if (shape === '/$') return aboveThreads.filter(({ url }) => url.host !== here.url.host && shapeOf(url) === shape);
  if (threads.length === 0 || !isTelling(shape)) return [];
  const pages = [pager.next, ...pager.pages.values()].map((url) => url?.href);
  // Where threads are built the same way, only its place above them shows a link to be a board's.
  const isShared = threads.some(({ url }) => shapeOf(url) === shape);
  const links = isShared
    ? aboveThreads.filter(({ key, url }) => key !== here.key && !pages.includes(url.href))
    : [...elsewhere.groups.values()].flat();
  return links.filter(({ url }) => url.host === here.url.host && shapeOf(url) === shape);
}

const groupOf = ({ here }: ForumView, name: string): string => digest(here.key + name).slice(0, 8);

/** Whether a page shows neither threads nor boards, and links to lists of its own. */
export const isOverview = ({ threads, boards, elsewhere }: ForumView): boolean =>
  threads.length + boards.length === 0 && elsewhere.innerLists.length > 0;

/** The links from an overview to its lists. Their threads belong to the overview's board. */
export function linksInward(view: ForumView, { board, isConfined, unseen, inward = 0 }: ListTrail): Link[] {
  if (!isOverview(view) || inward >= MAX_INWARD_HOPS) return [];
  const lists = view.elsewhere.innerLists.slice(0, MAX_GUESSES);
  // Only a list that has all the board's threads can be held against their count.
  const handed = { board, isConfined, unseen: lists.length === 1 ? unseen : undefined, inward: inward + 1 };
  return lists.map(({ url, key, label }) => ({
    ...linkTo(url, { to: 'list', key, ...handed }, priorityOf.list(1)),
    text: label,
  }));
}

/** Where to look for the threads of a board that shows none, nor any link that is plainly to them. */
export function guessesInward(view: ForumView, { board, inward = 0 }: ListTrail): Link[] {
  const guesses = [...view.elsewhere.groups].flatMap(([name, targets]) => {
    const guess = { group: groupOf(view, name), hops: MAX_GUESS_HOPS };
    return targets.map(({ url, key, label }) => ({
      ...linkTo(url, { to: 'list', key, board, guess, inward: inward + 1 }, priorityOf.lastResort),
      text: label,
      adopts: false,
    }));
  });
  return inward < MAX_INWARD_HOPS ? guesses.slice(0, MAX_GUESSES) : [];
}

/**
 * Where to look for the forum from a page that shows no boards: behind links that name it, or else behind any. A page
 * that is plainly a list of threads is the forum itself.
 */
export function guessesOf(view: ForumView, frames: Link[], { guess }: ListTrail): Link[] {
  const { boards, threads, elsewhere, pager } = view;
  const hops = (guess?.hops ?? 0) + 1;
  if (hops > MAX_GUESS_HOPS) return [];
  const to = ({ url, key, label }: LinkTarget, group?: string): Link => ({
    ...linkTo(url, { to: 'list', key, board: label, guess: { group, hops } }, priorityOf.list(1)),
    text: label,
  });
  if (boards.length > 0) return [];
  const entrances = elsewhere.entrances.map((target) => to(target));
  const isList =
    threads.length > 0 &&
    (pager.next !== undefined || threads.some(({ listed }) => activityMarkOf(listed)?.replies !== undefined));
  const isFound =
    isList ||
    (isOverview(view) && !isFrontUrl(view.here.url)) ||
    elsewhere.boards.length > 0 ||
    (entrances.length > 0 && threads.length + elsewhere.threads.length === 0);
  if (isFound || guess?.group) return entrances;
  const grouped = [...elsewhere.groups].flatMap(([name, targets]) => {
    // A list that gives each link a host of its own may be one of boards. Any other guess stays on this host.
    const adopts = targets.length > 1 && new Set(targets.map(({ url }) => url.host)).size === targets.length;
    return targets.map((target) => ({ ...to(target, groupOf(view, name)), adopts }));
  });
  const framed = frames.map(({ url }) => to({ url: new URL(url), key: url, label: '' }));
  return [...entrances, ...framed, ...grouped.slice(0, MAX_GUESSES)];
}
