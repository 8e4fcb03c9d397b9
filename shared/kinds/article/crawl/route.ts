import type { Link } from '../../../html/links.ts';
import { type Entry, entryIdOf, type Work } from '../../../records/ledger.ts';
import { numberedOf } from '../extract/paging.ts';
import { ARTICLE_HINT, type ArticleHint, type ArticleNote, hintOf, type Moment, noteOf } from '../state.ts';
import { isDue, isPaging, isUnfinished, nextHint } from './schedule.ts';
import type { Yields } from './yields.ts';

/** Lower is sooner. Listings and unknown pages come between these, by their depth. */
export const PRIORITY = { newArticle: 1, revisit: 100_000 };
const MAX_SEEN = 100;
/** More short links than this that all led to articles are a list of them, and no menu of sections. */
const MAX_MENU = 20;
/** Two pages of a listing that were read further apart than this may not fit together. */
export const SHIFT_MS = 600_000;
const DIGEST_LENGTH = 6;
/** A listing whose days rise in this many steps, and fall in a third as many at most, has its newest articles last. */
const RISING_STEPS = 3;

/** A page that has just been read, in its run. */
export interface PageInRun {
  url: URL;
  work: Work;
  is: ArticleNote['is'];
  /** The note stored when the page was last read. */
  earlier?: ArticleNote;
  stem?: string;
  mentions?: Map<string, number>;
  run: { id: string; startedAt: number; isFull?: boolean; previous?: string };
  moment: Moment;
  listed: string;
  firstDay?: string;
  /** Its links to articles that `scope.since` keeps out, with their days. */
  tooOld: Map<Link, string>;
  entryOf(link: Link): Entry | undefined;
  yields: Yields;
}

export const priorityAt = (depth: number): number => PRIORITY.newArticle + depth;

/** Whether a link only adds a parameter to the address of the listing that it is on. */
const isFilter = (link: Link, from: URL): boolean =>
  link.role === 'section' &&
  link.url.startsWith(from.href) &&
  /^[?&][^=]+=/.test(link.url.slice(from.href.length)) &&
  from.href !== `${from.origin}/`;

const urlDigestOf = ({ url }: Link): string => entryIdOf('crawl', url).slice(0, DIGEST_LENGTH);
const countOf = ({ url }: Link, { mentions }: PageInRun): number => mentions?.get(url) ?? 1;

/** Articles that were first met after this time are new to the listing. */
function newSinceOf({ work, earlier, firstDay }: PageInRun): number {
  const hasWidened = earlier?.since !== undefined && (firstDay ?? '') < earlier.since;
  return hasWidened ? 0 : Math.min(hintOf(work).after ?? earlier?.readAt ?? 0, earlier?.after ?? Infinity);
}

/**
 * A list of the latest articles beside every page of a listing is new only on the first of them. On a later page, one
 * of these is the page's own only if it is linked to more often than on the page before.
 */
function newsOf(page: PageInRun, items: Link[]): { all: Link[]; own: Link[] } {
  const newSince = newSinceOf(page);
  const { seen = {} } = hintOf(page.work);
  const all = items.filter((link) => {
    const entry = page.entryOf(link);
    return !page.tooOld.has(link) && !link.skip && (!entry || (hintOf(entry.work).metAt ?? 0) > newSince);
  });
  return { all, own: all.filter((link) => countOf(link, page) > (seen[urlDigestOf(link)] ?? 0)) };
}

function isOldestFirst({ entryOf, tooOld }: PageInRun, items: Link[]): boolean {
  const days = items.flatMap((link) => tooOld.get(link) ?? noteOf(entryOf(link))?.day ?? []);
  const steps = days
    .slice(1)
    .map((day, index) => Number(day > (days[index] as string)) - Number(day < (days[index] as string)));
  const rises = steps.filter((step) => step > 0).length;
  return rises >= RISING_STEPS && steps.filter((step) => step < 0).length * 3 <= rises;
}

/** The links of a pager that lead one page on. */
function nextAmong(pager: Link[], from: URL): Set<Link> {
  const named = pager.filter(({ via }) => via === 'next');
  if (named.length > 0) return new Set(named);
  const numberOf = (link: Link): number => numberedOf(link.url).number;
  const own = numberedOf(from).number;
  // Where addresses show no order, every page of the pager may be the next.
  if (pager.every((link) => numberOf(link) === 0)) return new Set(pager);
  const later = pager.filter((link) => numberOf(link) > own).sort((a, b) => numberOf(a) - numberOf(b));
  return new Set(later.filter((link) => numberOf(link) <= Math.max(2, numberOf(later[0] as Link))));
}

/** Whether a known URL that this page links to is one where new articles appear, and so is fetched in every run. */
function isWatched(link: Link, entry: Entry, { work, is }: PageInRun, isMenu: boolean): boolean {
  if (link.via === 'sitemap' || link.via === 'refresh') return true;
  if (!work.seed && (is === 'article' || isPaging(work) || work.role === 'archive' || work.via === 'sitemap'))
    return false;
  const note = noteOf(entry);
  if (link.via === 'feed') return true;
  // An article may be listed a moment before it is there.
  if (entry.status === 'failed') return !hintOf(entry.work).misses || note?.is === 'listing';
  if (link.role === 'archive') return false;
  if (entry.reason === 'redirected') return link.role === 'section';
  // A section with a long introduction may have passed for an article.
  if (note?.is === 'article') return work.seed === true && isMenu && link.role === 'section' && !note.day;
  return note?.is === 'listing' || (note !== undefined && link.role === 'section');
}

/** A run reads a page once. If that was a while ago, articles may since have moved down onto it unseen. */
function wasReadTooEarly(link: Link, { run, moment, entryOf }: PageInRun): boolean {
  const note = noteOf(entryOf(link));
  if (!note?.moment || note.readAt !== run.startedAt) return false;
  return note.moment.round < moment.round || note.moment.at < moment.at - SHIFT_MS;
}

/**
 * Gives each of a page's links a priority or a reason to skip it. `hasNews` says whether any link was new. Returns
 * `after` if the next run must page on from here.
 */
export function route(links: Link[], page: PageInRun): { links: Link[]; hasNews: boolean; after?: number } {
  const { work, is, earlier, run, firstDay, tooOld, entryOf, yields } = page;
  const isPager = (link: Link): boolean => is !== 'article' && isPaging(link);
  const items = links.filter((link) => !isPager(link) && !link.via && link.role !== 'archive');
  const news = newsOf(page, items);
  const isMenu =
    links.filter((link) => link.role === 'section' && noteOf(entryOf(link))?.is === 'article').length <= MAX_MENU;
  const next = nextAmong(links.filter(isPager), page.url);
  const isBackwards = isOldestFirst(page, items);
  // If a first page has changed, the second may hold new articles, even when all those on the first were already found
  // elsewhere.
  const hasMoved = !isPaging(work) && earlier?.listed !== undefined && earlier.listed !== page.listed;
  const goesOn = news.own.length > 0 || isBackwards || hasMoved;
  // Old pinned articles do not end a listing, and new ones beside it do not keep it going.
  const hasEnded =
    tooOld.size > 0 && !isBackwards && news.own.every(({ role }) => role !== 'article') && isPaging(work);
  const marked = run.previous || firstDay ? news.all.slice(0, MAX_SEEN) : [];
  const seen = Object.fromEntries(marked.map((link) => [urlDigestOf(link), countOf(link, page)]));

  // An archive's further pages and its feed are no better than it is.
  const isOfArchive = (link: Link): boolean =>
    (work.role === 'archive' && (isPaging(link) || link.via === 'feed')) || isFilter(link, page.url);

  const routed = links.map((link): Link => {
    const entry = entryOf(link);
    const hint: ArticleHint = { ...nextHint(entry, run.startedAt), ...(link.role === 'part' && { stem: page.stem }) };
    const queued = (priority: number, more?: ArticleHint): Link =>
      ARTICLE_HINT.set({ ...link, priority: link.priority ?? priority }, { ...hint, ...more });
    const byDepth = priorityAt(work.depth + 1);
    const byYield = (): number =>
      priorityAt(yields.placeOf(link, work.depth + 1, isOfArchive(link) ? 'archive' : link.role));
    if (tooOld.has(link) || (isPager(link) && hasEnded)) return { ...link, skip: link.skip ?? 'too-old' };
    if (isPager(link)) {
      const isWanted =
        !entry || entry.run === run.id || run.isFull || isUnfinished(entry) || (goesOn && next.has(link));
      const after = Math.min(newSinceOf(page), hint.after ?? Infinity);
      if (isWanted) return queued(byYield(), { after, seen });
    } else if (!entry || entry.run === run.id || isUnfinished(entry)) {
      const isListed = is !== 'article' && yields.isArticle(link);
      if (isListed && yields.isRanked) return { ...queued(PRIORITY.newArticle), mayRaise: true };
      return queued(isListed || link.role === 'part' ? PRIORITY.newArticle : byYield());
    } else if (isWatched(link, entry, page, isMenu)) return queued(byDepth);
    else if (link.role === 'part' || run.isFull || isDue(entry, run.startedAt, firstDay))
      return queued(PRIORITY.revisit);
    return { ...link, skip: link.skip ?? 'not-due' };
  });
  const hasGap = goesOn && !hasEnded && [...next].some((link) => wasReadTooEarly(link, page));
  return { links: routed, hasNews: news.own.length > 0, after: hasGap ? newSinceOf(page) : undefined };
}
