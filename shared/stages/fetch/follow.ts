import type { Reading } from '../../contract/extract.ts';
import { runStateOf } from '../../contract/state.ts';
import { digest } from '../../digest.ts';
import { DOCUMENT_NAME } from '../../documents/signature.ts';
import { ownSite } from '../../engine/services.ts';
import type { Turn } from '../../engine/turn.ts';
import type { Failure } from '../../errors.ts';
import { NOT_A_PAGE } from '../../html/file-names.ts';
import type { Link } from '../../html/links.ts';
import { isAudioUrl } from '../../html/sounds.ts';
import { canonicalUrl, MAX_URL_LENGTH, withoutPossibleNoise } from '../../http/urls.ts';
import { say } from '../../messages/crawling.ts';
import { DEFAULT_DEPTH } from '../../projects/schema.ts';
import { scopeOf, siteOf } from '../../projects/scope.ts';
import { hostOfWork, type Work } from '../../records/ledger.ts';
import { countIn } from '../../tally.ts';
import { isAction } from '../requests/actions.ts';
import type { Phases } from './phases.ts';
import { isFreeStep, isNumberedLike, isSelfGrowing, trapOf } from './traps.ts';

const MAX_SITEMAP_NESTING = 5;
const MAX_REMEMBERED = 50_000;

/** Decides which of a page's links to follow, queues them, and counts the rest by reason. */
export class Follower {
  readonly #turn: Turn;
  readonly #phases: Phases;
  /** Skipped links already counted in this turn, so that a site's menu does not count once for every page. */
  readonly #counted = new Set<string>();

  constructor(turn: Turn, phases: Phases) {
    this.#turn = turn;
    this.#phases = phases;
  }

  #skip(url: URL, reason: string): void {
    if (this.#counted.has(url.href)) return;
    if (this.#counted.size > MAX_REMEMBERED) this.#counted.clear();
    this.#counted.add(url.href);
    countIn(this.#turn.notes.skippedLinks, reason, url.href);
    if (reason === 'other-host') countIn(this.#turn.notes.skippedHosts, url.host, '');
  }

  /** The host that a seed's redirect brings into scope for all that is found from it. */
  adoptedAt(url: URL, work: Work): string | undefined {
    const scope = scopeOf(this.#turn.project);
    return work.seed && scope.isDefault && !scope.hasHost(url) ? siteOf(url.host) : work.adopted;
  }

  /** Why a redirect may not be followed. Only a seed's may leave the hosts in scope. */
  refusalOfRedirect(target: URL, work: Work): string | undefined {
    const scope = scopeOf(this.#turn.project);
    if (scope.hasHost(target, this.adoptedAt(target, work))) return scope.isExcluded(target) ? 'excluded' : undefined;
    if (!work.guessed) countIn(this.#turn.notes.skippedHosts, target.host, '');
    return 'other-host';
  }

  /** The work that a link makes, or the reason why it makes none. */
  #judge(from: URL, parent: Work, link: Link, to: URL, mayStepFree: boolean): Work | string {
    const { via, ifFile, referrerPolicy, role, hint, priority } = link;
    const { project, kind, engine } = this.#turn;
    const scope = scopeOf(project);
    const seed = (parent.seed && via === 'refresh') || undefined;
    const adopted = link.adopts || via === 'data' ? siteOf(to.host) : this.adoptedAt(seed ? to : from, parent);
    if (!scope.hasHost(to, adopted)) return 'other-host';
    if (scope.isExcluded(to)) return 'excluded';
    if (link.skip) return link.skip;
    const work: Work = { url: to.href, depth: parent.depth, adopted, via, role, hint, priority };
    if (via === 'data') return work;
    if (via === 'sitemap') {
      const nesting = parent.via === 'sitemap' ? (parent.freeSteps ?? 0) + 1 : 0;
      if (!project.scope.sitemaps || parent.depth >= project.scope.maxDepth) return 'depth';
      return nesting > MAX_SITEMAP_NESTING ? 'trap-nested-sitemaps' : { ...work, freeSteps: nesting };
    }
    if (isAction(to)) return 'action';
    if (via !== 'feed' && !seed && !scope.isIncluded(to)) return 'not-included';
    const isWantedDocument = project.scope.documents && DOCUMENT_NAME.test(to.pathname);
    if ((NOT_A_PAGE.test(to.pathname) && !isWantedDocument) || (isAudioUrl(to) && !kind.fileType)) return 'not-a-page';
    if (link.isFree) return to.href.length > MAX_URL_LENGTH ? 'trap-long-url' : work;
    const trap = trapOf(from, to, new Date(engine.clock.now()).getUTCFullYear());
    if (trap) return trap;

    const steps = parent.via === 'sitemap' ? 0 : (parent.freeSteps ?? 0);
    const isFree = (via === 'refresh' || (via === 'next' && mayStepFree)) && isFreeStep(from, to, steps);
    const depth = parent.depth + (isFree ? 0 : 1);
    if (depth > project.scope.maxDepth) return 'depth';
    return {
      ...work,
      depth,
      seed,
      ifFile,
      referrerPolicy,
      freeSteps: via === 'next' || via === 'refresh' ? steps + 1 : undefined,
    };
  }

  /** Whether this run has seen the same page under a URL that differs only in what may be a visit id. */
  async #isEcho(url: URL, reading: Reading): Promise<boolean> {
    const plain = withoutPossibleNoise(url);
    if (!plain) return false;
    const { engine, project, run } = this.#turn;
    const links = reading.links.map((link) => withoutPossibleNoise(new URL(link.url)) ?? canonicalUrl(link.url));
    const id = `${run.id}#echo#${digest([plain, reading.page?.text, ...links].join('\n'))}`;
    const state = runStateOf<string>(engine, project.name);
    const first = await state.change(id, (earlier) => (earlier ? undefined : canonicalUrl(url)));
    return first === undefined && (await state.get(id)) !== canonicalUrl(url);
  }

  /** A job's lane has no site of its own, so it names the page that the links are on. */
  async add(works: Work[], parent?: Work): Promise<Work[]> {
    const { outbox, project, lane } = this.#turn;
    const leader = parent ? ownSite(parent) : lane.site;
    return outbox.addUrls('crawl', works, (work) => scopeOf(project).payerOf(hostOfWork(work), leader));
  }

  /** The warning for a page that leads to records which only the depth limit keeps out. A low limit is the user's wish. */
  async #tooDeepAmong(from: URL, parent: Work, links: Link[]): Promise<Failure | undefined> {
    const { project, kind, outbox } = this.#turn;
    const { maxDepth } = project.scope;
    if (maxDepth < DEFAULT_DEPTH || parent.depth < maxDepth) return undefined;
    const items = links.filter((link) => link.role && link.role === kind.rules?.itemRole);
    const refused = items.filter((link) => this.#judge(from, parent, link, new URL(link.url), true) === 'depth');
    const [unmet] = await outbox.unmetAmong(refused.map(({ url }) => ({ url, depth: maxDepth })));
    return unmet && { reason: 'listing-cut', message: say('links-too-deep', { url: unmet.url }) };
  }

  /** The warning for a listing whose further pages or records are refused, and not by the user's wish. */
  async cutAmong(from: URL, parent: Work, links: Link[]): Promise<Failure | undefined> {
    const pager = links.filter(({ role, skip }) => role === 'page' && !skip);
    const named = pager.filter(({ via }) => via === 'next');
    // A named next page costs depth only where page after page has brought nothing new.
    const cuts = named.length > 0 ? /^not-included$/ : /^(not-included|depth)$/;
    const verdicts = (named.length > 0 ? named : pager).map((link) =>
      this.#judge(from, parent, link, new URL(link.url), true),
    );
    const isCut = verdicts.length > 0 && verdicts.every((verdict) => typeof verdict === 'string' && cuts.test(verdict));
    return isCut && this.#turn.project.scope.maxDepth > 0
      ? { reason: 'listing-cut', message: say('next-page-not-followed', { cause: String(verdicts[0]) }) }
      : this.#tooDeepAmong(from, parent, links);
  }

  /** Returns the judge of a page's links. `original` is the page of which it is a duplicate. */
  async #judgeFor(
    from: URL,
    parent: Work,
    reading: Reading,
    original?: URL,
  ): Promise<(link: Link, to: URL) => Work | string> {
    const isEcho = await this.#isEcho(from, reading);
    const mayStepFree = !original && this.#turn.project.scope.maxDepth > 0;
    return (link, to) =>
      (isEcho && withoutPossibleNoise(to) && 'trap-visit-id') ||
      (original && isSelfGrowing(original, from, to) && 'trap-repeating-path') ||
      this.#judge(from, parent, link, to, mayStepFree);
  }

  /** The work for those of a stored page's links that the scope lets in, and that no run has met. */
  async unmetAmong(from: URL, parent: Work, reading: Reading, original?: URL): Promise<Work[]> {
    const { outbox, project } = this.#turn;
    if (!scopeOf(project).covers(parent)) return [];
    const judge = await this.#judgeFor(from, parent, reading, original);
    const works = reading.links
      .map((link) => judge(link, new URL(link.url)))
      .filter((verdict) => typeof verdict !== 'string');
    return outbox.unmetAmong(works);
  }

  async follow(from: URL, parent: Work, reading: Reading, original?: URL): Promise<void> {
    const judge = await this.#judgeFor(from, parent, reading, original);
    const works: Work[] = [];
    const raising = new Set<Work>();
    const numbered = new Set<Work>();
    const next = reading.links.find(({ via }) => via === 'next');
    for (const link of reading.links) {
      const to = new URL(link.url);
      const verdict = judge(link, to);
      if (typeof verdict === 'string') this.#skip(to, verdict);
      else works.push(verdict);
      if (typeof verdict !== 'string' && link.mayRaise) raising.add(verdict);
      if (typeof verdict !== 'string' && (link.role === 'page' || isNumberedLike(next, link))) numbered.add(verdict);
    }
    const isStep = ({ via }: Work): boolean => via === 'next' || via === 'refresh';
    const isPaging = (work: Work): boolean => isStep(work) || numbered.has(work);
    const found = await this.add(works.filter((work) => !isPaging(work)));
    if (parent.via === 'sitemap') {
      const listed = found.filter(({ via, priority }) => via !== 'sitemap' && priority === undefined);
      this.#turn.notes.listedPages = (this.#turn.notes.listedPages ?? 0) + listed.length;
    }
    this.#phases.queued(parent, found);
    const isFruitful = found.length > 0 || reading.drafts.some(({ file }) => file);
    for (const work of found) raising.delete(work);
    await this.#turn.outbox.raise([...raising], (waiting, work) => this.#phases.raise(waiting, work));
    // A pager names a page by its number before the page in front of it names it as the next, so both must be free.
    const freed = (work: Work): Work => {
      if (!isFruitful || work.via === 'refresh') return work;
      if (work.via === 'next') return { ...work, freeSteps: 0 };
      return original ? work : { ...work, depth: parent.depth };
    };
    await this.add(works.filter(isPaging).map(freed));
  }
}
