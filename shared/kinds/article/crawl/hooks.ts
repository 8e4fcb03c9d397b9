import { chunksOf } from '../../../concurrently.ts';
import type { Reading } from '../../../contract/extract.ts';
import type { Fetched, PageHooks } from '../../../contract/page-hooks.ts';
import type { HostServices, Services } from '../../../contract/services.ts';
import { digest } from '../../../digest.ts';
import type { Link } from '../../../html/links.ts';
import { resolveUrl } from '../../../http/urls.ts';
import { textIn } from '../../../json.ts';
import { firstDayIn, isBefore } from '../../../projects/since.ts';
import type { Draft } from '../../../records/draft.ts';
import type { Entry, Work } from '../../../records/ledger.ts';
import { filesIn } from '../../../records/record.ts';
import type { ArticleFacts, ArticleGiven } from '../extract/extractor.ts';
import { nextGroupIn } from '../extract/paging.ts';
import { say } from '../messages.ts';
import type { ArticleProject } from '../settings.ts';
import { ARTICLE_HINT, ARTICLE_NOTE, type ArticleNote, hintOf, noteOf } from '../state.ts';
import { draftsOf, versionOf } from './drafts.ts';
import { givenNamesBasisOf } from './given-names.ts';
import { PRIORITY, priorityAt, route, SHIFT_MS } from './route.ts';
import { isDue, isPaging, isUnfinished, nextHint, presumedChange } from './schedule.ts';
import { tooOldAmong } from './too-old.ts';
import { Yields } from './yields.ts';

const LISTED_ARTICLES = 3;
/** A listing's XML names its next group before its records. */
const XML_HEAD_BYTES = 4096;

const ENTRIES_AT_ONCE = 1000;
const DIGEST_LENGTH = 8;

/** The links of a feed, a sitemap or a listing's XML, which no kind has seen. */
function xmlLinks({ links }: Reading, { bytes, url, work }: Fetched): Link[] {
  const href = nextGroupIn(new TextDecoder().decode(bytes.subarray(0, XML_HEAD_BYTES)));
  const next = href && resolveUrl(href, url)?.href;
  return links.map((link) => {
    if (link.url === next) return { ...link, via: 'next', role: 'page' };
    return link.via || work.via === 'sitemap' ? link : { ...link, role: 'article' };
  });
}

/** Attachments are read as pages of their own, unless they are downloaded, which gives them their text too. */
function documentLinksOf([article]: Draft[], { scope, download }: ArticleProject): Link[] {
  const files = scope.documents && !download.attachments ? filesIn(article?.fields.attachments) : [];
  return files.map(({ url, name }) => ({ url, text: name, role: 'article' }));
}

/**
 * The ledger's entry for each link. A first run looks up only paging links, and only once it has run long enough for a
 * listing to have shifted.
 */
async function entriesOf({ clock, urls, run }: Services, links: Link[]): Promise<Map<Link, Entry>> {
  const known = new Map<Link, Entry>();
  const isLate = run.round > 1 || clock.now() - run.startedAt > SHIFT_MS;
  const asked = run.previous ? links : links.filter((link) => isLate && isPaging(link));
  for (const batch of chunksOf(asked, ENTRIES_AT_ONCE)) {
    const entries = await urls.entries(batch.map(({ url }) => url));
    for (const link of batch) {
      const entry = entries.get(link.url);
      if (entry) known.set(link, entry);
    }
  }
  return known;
}

function noteOfArticle(
  article: Draft,
  earlier: ArticleNote | undefined,
  now: number,
  firstDay: string | undefined,
): ArticleNote {
  const day = textIn(article.fields.date).match(/^\d{4}(-\d\d){0,2}/)?.[0];
  const version = versionOf(article);
  const published = Math.min(now, Date.parse(day ?? '') || presumedChange(now));
  const changedAt = !earlier?.version ? published : earlier.version === version ? earlier.changedAt : now;
  // An article that is stored stays, even once it has grown older than `scope.since`.
  const isHeld = earlier?.is === 'article' && !earlier.isTooOld;
  const isTooOld = (!isHeld && day !== undefined && firstDay !== undefined && isBefore(day, firstDay)) || undefined;
  return { is: 'article', readAt: now, changedAt, day, version, isTooOld };
}

async function refine(
  services: Services<ArticleProject>,
  yields: Yields,
  fetched: Fetched,
  reading: Reading<ArticleFacts>,
): Promise<Reading<ArticleFacts>> {
  const { project, run } = services;
  const { work, url } = fetched;
  const { part, mentions } = reading.facts ?? {};
  const earlier = ARTICLE_NOTE.of(fetched);
  const firstDay = firstDayIn(services);
  const [article] = reading.drafts;
  const own = article && noteOfArticle(article, earlier, run.startedAt, firstDay);
  const drafts = own?.isTooOld ? [] : reading.drafts.flatMap((draft) => draftsOf(draft, project));

  const found =
    reading.syntax === 'xml' ? xmlLinks(reading, fetched) : [...reading.links, ...documentLinksOf(drafts, project)];
  const listed = found.filter(({ role, via }) => role === 'article' || !(role || via));
  const is = own?.is ?? (listed.length >= LISTED_ARTICLES || found.some(isPaging) ? 'listing' : 'other');
  // In an article, a date near a link is the article's own.
  const dated = listed.map((link) => (own ? Object.assign(link, { element: undefined }) : link));
  const tooOld = firstDay ? tooOldAmong(dated, firstDay, new Date(run.startedAt)) : new Map<Link, string>();
  for (const link of own?.isTooOld ? found : []) if (link.role === 'part') tooOld.set(link, own?.day ?? '');
  const entries = await entriesOf(services, found);
  const entryOf = (link: Link): Entry | undefined => entries.get(link);
  const moment = { at: services.clock.now(), round: run.round };
  const digested = digest(own ? '' : listed.map(({ url }) => url).join()).slice(0, DIGEST_LENGTH);
  const { links, hasNews, after } = route(found, {
    listed: digested,
    moment,
    url,
    work,
    is,
    earlier,
    stem: part?.stem,
    mentions,
    run,
    firstDay,
    tooOld,
    entryOf,
    yields,
  });

  const isLively = hasNews && earlier !== undefined && !isPaging(work);
  const changedAt = isLively ? run.startedAt : (earlier?.changedAt ?? presumedChange(run.startedAt));
  const note: ArticleNote = own ?? {
    is,
    readAt: run.startedAt,
    changedAt,
    since: firstDay,
    listed: digested,
    moment,
    after,
  };
  return ARTICLE_NOTE.set({ ...reading, drafts, links }, note);
}

/** Keeps a re-run to what is new or due, joins split articles, and applies `scope.since`. */
export function articleHooks(services: Services, host?: HostServices): PageHooks<ArticleGiven, ArticleFacts> {
  const { project, run } = services;
  // A later run knows what each page is, and a topic has an order of its own.
  const isFirstOrder = run.previous === undefined && !('topic' in project && project.topic);
  const yields = new Yields(isFirstOrder ? host : undefined, isFirstOrder ? project.scope.maxDepth : 0);
  const leadingOn = new WeakSet<Work>();
  return {
    // A new article must overtake the revisits that are waiting already.
    isBestFirst: run.previous !== undefined,
    basis: givenNamesBasisOf(project),
    needsNoParse: true,
    prepare: ({ work }) => ({ given: { stem: hintOf(work).stem, isPagedTo: work.role === 'page' } }),
    refine(fetched, reading) {
      // The outcome of a URL that redirects does not show the article that it led to.
      if (reading.drafts.length > 0 && fetched.url.href !== fetched.work.url) leadingOn.add(fetched.work);
      return refine(services, yields, fetched, reading);
    },
    async beforeRequest({ work }) {
      if (work.seed || work.at || work.attempts || !yields.isPoor(work)) return undefined;
      const priority = priorityAt(yields.placeOf(work, work.depth));
      const isLater = priority > (work.priority ?? Infinity);
      return isLater ? { status: 'moved', work: { ...work, priority } } : undefined;
    },
    // An article that was first met at the end of a chain of others takes the place and the depth that a listing gives it.
    raise: (waiting, { depth, priority = Infinity }) =>
      yields.isRanked && priority < (waiting.priority ?? 0)
        ? { ...waiting, priority, depth: Math.min(depth, waiting.depth) }
        : undefined,
    queued(page, added) {
      if (isFirstOrder && added.some((work) => yields.isArticle(work) || work.via === 'sitemap')) leadingOn.add(page);
    },
    async after({ work }, outcome) {
      const isAnswered = outcome.status !== 'moved' && outcome.status !== 'postponed';
      const isArticle = outcome.status === 'stored' && ARTICLE_NOTE.of(outcome.memory)?.is === 'article';
      if (isFirstOrder && isAnswered && !work.seed)
        yields.count(work, isArticle ? 'article' : leadingOn.has(work) ? 'way' : undefined);
      if (outcome.status !== 'stored' && outcome.status !== 'unchanged') return outcome;
      const { memory } = outcome;
      const { isTooOld, day } = ARTICLE_NOTE.of(memory) ?? {};
      return isTooOld
        ? { status: 'skipped', reason: 'too-old', message: say('article-too-old', { day: day ?? '' }), memory }
        : outcome;
    },
  };
}

/** The work for a known URL that is due again, or that an earlier run left undone. */
export function revisit(entry: Entry, services: Services<ArticleProject>): Work | undefined {
  const { run } = services;
  const { work } = entry;
  // A guessed sitemap needs no revisit, since its seed queues it again.
  if (work.guessed || !(run.isFull || isDue(entry, run.startedAt, firstDayIn(services)))) return undefined;
  const note = noteOf(entry);
  const isUrgent = isUnfinished(entry) || (note?.is === 'listing' && (!isPaging(work) || note.after !== undefined));
  const priority = isUrgent ? PRIORITY.newArticle + 1 + work.depth : PRIORITY.revisit;
  return ARTICLE_HINT.set({ ...work, seed: undefined, priority }, nextHint(entry, run.startedAt));
}
