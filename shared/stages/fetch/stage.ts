import type { Fetched, UrlTask } from '../../contract/page-hooks.ts';
import type { Answer, Outcome } from '../../contract/requests.ts';
import type { HostServices } from '../../contract/services.ts';
import { digest } from '../../digest.ts';
import { PageBudget } from '../../engine/budget.ts';
import { queueFollowUps } from '../../engine/follow-ups.ts';
import { markDone, type Task } from '../../engine/settle.ts';
import type { UrlHandler } from '../../engine/stages.ts';
import { isIncremental } from '../../engine/standing.ts';
import type { Turn } from '../../engine/turn.ts';
import { Postponement, WorkError } from '../../errors.ts';
import { mimeTypeOf } from '../../html/syntax.ts';
import { discardBody } from '../../http/body.ts';
import { referrerPolicyOf } from '../../http/referrer.ts';
import { conditionalHeaders, validatorsOf } from '../../http/validators.ts';
import { say } from '../../messages/crawling.ts';
import type { Message } from '../../messages/wording.ts';
import { type Copy, entryIdOf, isDone, ledgerOf, type Memory, type Work } from '../../records/ledger.ts';
import { idsGivenBy } from '../../records/page-yield.ts';
import { Browsers } from '../requests/browse.ts';
import { isWithinQuotas, quotasOf, spend } from '../requests/quota.ts';
import { Session } from '../requests/session.ts';
import { MAX_HOPS, Visitor } from '../requests/visit.ts';
import { copyBytesOf, pageBytesOf } from './body.ts';
import { Follower } from './follow.ts';
import { Locks } from './locks.ts';
import { Phases } from './phases.ts';
import { Positions } from './positions.ts';
import { RawStore } from './raw-store.ts';
import { deferredSitemap, findSitemaps } from './sitemaps.ts';
import { type Fate, hookedBodyOf, PageStore, storeFileLink } from './store-page.ts';

const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

/** A depth limit this low is meant exactly. Above it, keeping every connection busy matters more. */
const STRICT_DEPTH = 10;

const skipped = (reason: string, message: Message, more?: { memory?: Memory; leadsTo?: string }): Fate => ({
  status: 'skipped',
  reason,
  message,
  ...more,
});
const notAPage = (contentType: string | undefined): Fate => {
  const type = mimeTypeOf(contentType)?.essence;
  return skipped('not-a-page', type ? say('other-type', { type }) : say('unknown-type'));
};
const redirected = (url: URL): Fate => ({
  status: 'skipped',
  reason: 'redirected',
  message: say('leads-to', { url: url.href }),
  leadsTo: url.href,
});

/** What the crawl stage does with one URL: fetch it, keep its raw copy, store its records, follow its links. */
class Fetcher {
  readonly #turn: Turn;
  readonly #visitor: Visitor;
  readonly #phases: Phases;
  readonly #follower: Follower;
  readonly #pages: PageStore;
  readonly #raw: RawStore;
  readonly #positions = new Positions();
  readonly #locks = new Locks();

  constructor(turn: Turn, visitor: Visitor, phases: Phases, raw: RawStore) {
    this.#turn = turn;
    this.#raw = raw;
    this.#visitor = visitor;
    this.#phases = phases;
    this.#follower = new Follower(turn, phases);
    this.#pages = new PageStore(turn, phases, this.#follower);
  }

  /** The phases "before a request" and "after", with the fetch between them. */
  async attempt(task: Task): Promise<Outcome> {
    using held = new DisposableStack();
    const lock = async (key: string): Promise<void> => held.defer(await this.#locks.take(key));
    const forPlugins: UrlTask = { work: task.work, entry: task.entry, lock };
    held.defer(() => this.#positions.leave(task));
    const refusal = deferredSitemap(this.#turn, task.work) ?? (await this.#phases.beforeRequest(forPlugins));
    if (refusal) return refusal;
    const outcome = await this.#fetch(task, true).catch(async (error: unknown): Promise<Outcome> => {
      if (error instanceof Postponement) return { status: 'postponed' };
      if (error instanceof WorkError && !task.work.attempts) await this.#passOver(task);
      if (error instanceof WorkError && !this.#turn.signal.aborted) return { status: 'faulted', fault: error };
      throw error;
    });
    return await this.#phases.after(forPlugins, outcome);
  }

  async #fetch(task: Task, mayBeUnchanged: boolean): Promise<Outcome> {
    const { engine, project, kind, run } = this.#turn;
    const { work } = task;
    const ownId = entryIdOf('crawl', work.url);
    let memory = task.entry?.memory;
    if (memory?.isFile && kind.fileType) return this.#handToDownloads(work);

    task.isVisited = true;
    const answer = await this.#visitor.visit(work, {
      changes: (url) => this.#phases.changeRequest(url, work),
      refuse: (target) => this.#refusalOf(target, work),
      prepare: async (url) => {
        const id = entryIdOf('crawl', url);
        const entry = id === ownId ? task.entry : await ledgerOf(engine, project.name).get(id);
        // A target that itself redirected is followed again: it may set a cookie and lead back.
        const isSettled = isDone(entry, run.id) && entry.reason !== 'redirected';
        if (id === ownId) this.#positions.enter(task, id);
        else if (isSettled || !(await this.#positions.queue(task, id))) {
          this.#positions.leave(task);
          return redirected(url);
        }
        memory = entry?.memory;
        return {
          status: 'ready',
          headers: {
            accept: ACCEPT,
            ...(mayBeUnchanged && memory?.copy && this.#trustsValidators(memory) && conditionalHeaders(memory)),
          },
        };
      },
    });
    if (answer.status === 'postponed' || answer.status === 'moved') return answer;
    if (work.seed)
      await findSitemaps(
        this.#turn,
        this.#visitor.robots,
        this.#follower,
        work,
        answer.status === 'answered' ? answer.url : undefined,
      );
    if (answer.status !== 'answered') return answer;
    task.isAnswered = true;

    const fate =
      answer.response.status === 304
        ? await this.#reread(work, answer, memory)
        : await this.#receive(work, answer, memory);
    if (!fate && !mayBeUnchanged) throw new WorkError('http-304', say('unasked-304'));
    if (!fate) return this.#fetch(task, false);
    if (fate instanceof URL) return this.#leadOn(work, fate);
    if (entryIdOf('crawl', answer.url) === ownId || fate.memory?.isFile || (work.guessed && fate.status === 'skipped'))
      return fate;
    const markTarget = (): Promise<void> => markDone(this.#turn, 'crawl', { ...work, url: answer.url.href }, fate);
    if (this.#raw.isOpen) task.afterBatch = markTarget;
    else await markTarget();
    return redirected(answer.url);
  }

  /** A page's scripts have sent it elsewhere, which counts as a redirect. */
  #leadOn(work: Work, target: URL): Outcome {
    const hops = (work.at?.hops ?? 0) + 1;
    if (hops > MAX_HOPS) throw new WorkError('redirect-loop', say('redirect-loop', { hops: MAX_HOPS }));
    return this.#refusalOf(target, work) ?? { status: 'moved', work: { ...work, at: { url: target.href, hops } } };
  }

  #refusalOf(target: URL, work: Work): Fate | undefined {
    const reason = this.#follower.refusalOfRedirect(target, work);
    const message = say('leads-out-of-scope', { url: target.href });
    return reason ? skipped(`redirect-${reason}`, message, { leadsTo: target.href }) : undefined;
  }

  /** Some servers answer 304 for a listing or a feed whatever it holds, so a full run asks only articles conditionally. */
  #trustsValidators(memory: Memory): boolean {
    const { run, plugins } = this.#turn;
    return !run.isFull || (isIncremental(plugins) && !memory.yield?.isWindow && memory.yield?.ids?.length !== 0);
  }

  async #receive(work: Work, answer: Answer, earlier: Memory | undefined): Promise<Fate | URL> {
    const turn = this.#turn;
    const { url, response } = answer;
    const contentType = response.headerValues('content-type').join(', ').slice(0, 200);
    const type = mimeTypeOf(contentType)?.essence ?? '';
    using share = new DisposableStack();
    const bytes = await pageBytesOf(turn, work, answer, type, share);
    if (response.status === 204) return skipped('not-a-page', say('no-content'));
    if (bytes === 'file') return this.#handToDownloads(work);
    if (bytes === 'other') return notAPage(contentType);
    turn.count('bytes', bytes.length);

    const robots = response.headerValues('x-robots-tag');
    const facts = {
      contentType,
      robots: robots.length > 0 ? robots.slice(0, 10).map((value) => value.slice(0, 200)) : undefined,
      refresh: response.header('refresh')?.slice(0, 2100),
      referrerPolicy: referrerPolicyOf(response.headerValues('referrer-policy')),
    };
    return await this.#take(this.#fetchedOf(work, url, bytes, facts, earlier), validatorsOf(response), earlier);
  }

  /** A 304 takes its records and links from the raw copy. Returns undefined if that copy is gone. */
  async #reread(work: Work, { url, response }: Answer, memory: Memory | undefined): Promise<Fate | URL | undefined> {
    await discardBody(response);
    using share = new DisposableStack();
    const bytes = memory?.copy && (await copyBytesOf(this.#turn, memory.copy, share));
    if (!memory?.copy || !bytes) return undefined;
    const { copy, note } = memory;
    return await this.#take({ work, url, bytes, copy, note, occasion: 'unchanged' }, memory, memory, copy);
  }

  #fetchedOf(
    work: Work,
    url: URL,
    bytes: Uint8Array,
    facts: Omit<Copy, 'key' | 'hash' | 'fetchedAt'>,
    earlier: Memory | undefined,
  ): Fetched {
    const hash = digest(bytes);
    const same = earlier?.copy?.hash === hash ? earlier.copy : undefined;
    return {
      work,
      url,
      bytes,
      copy: { ...facts, hash, fetchedAt: same?.fetchedAt ?? new Date(this.#turn.engine.clock.now()).toISOString() },
      note: earlier?.note,
      hadRecords: idsGivenBy(url, earlier).length > 0,
      wasHub: earlier?.yield?.isHub && !this.#turn.project.keepErrorPages,
      occasion: same ? 'unchanged' : 'changed',
    };
  }

  /** Reads a body, keeps its raw copy, and then stores what it gave. Returns a URL if the page's scripts lead there. */
  async #take(arrived: Fetched, validators: Memory, earlier: Memory | undefined, stored?: Copy): Promise<Fate | URL> {
    const { work, url } = arrived;
    const plain = await this.#phases.extract(arrived);
    const shown = plain.isPage ? await this.#phases.replace(arrived, plain) : undefined;
    if (shown instanceof URL) return shown;
    const facts = {
      contentType: 'text/html; charset=utf-8',
      robots: arrived.copy.robots,
      referrerPolicy: plain.referrerPolicy,
    };
    const fetched = shown ? this.#fetchedOf(work, url, shown, facts, earlier) : arrived;
    const reading = await this.#phases.refine(fetched, shown ? await this.#phases.extract(fetched) : plain);
    const isEmptyMap =
      work.via === 'sitemap' && !reading.isPage && reading.syntax !== 'xml' && reading.links.length === 0;
    if (reading.syntax === 'other' || isEmptyMap) return notAPage(arrived.copy.contentType);

    const same = fetched.occasion === 'unchanged' ? earlier?.copy : undefined;
    const copy = (!shown && stored) || {
      ...fetched.copy,
      key: same && (await this.#raw.has(same)) ? same.key : await this.#raw.keep(fetched, reading),
    };
    // What scripts show can change while the page that holds them does not.
    return this.#pages.store(fetched, reading, { ...(!shown && validators), copy, note: earlier?.note }, earlier);
  }

  /** A link that looked like a page and proved to be one of the kind's files. */
  async #handToDownloads(work: Work): Promise<Fate> {
    const { records, failure } = await storeFileLink(this.#turn, this.#phases, work);
    await queueFollowUps(this.#turn, records);
    const memory = { isFile: true, yield: { basis: (await this.#phases.basesAt(work.url)).at(-1) } };
    return failure ? { status: 'failed', ...failure, memory } : skipped('is-file', say('is-file'), { memory });
  }

  /** A page that fails must not hide those behind it: a seed's sitemaps are read, and a raw copy's links followed. */
  async #passOver({ work, entry }: Task): Promise<void> {
    const { plugins } = this.#turn;
    if (work.seed) await findSitemaps(this.#turn, this.#visitor.robots, this.#follower, work, undefined);
    // A kind with its own way of re-runs finds its known pages without links.
    if (!entry?.memory?.copy || isIncremental(plugins)) return;
    const { copy, note } = entry.memory;
    using share = new DisposableStack();
    const bytes = await copyBytesOf(this.#turn, copy, share);
    if (!bytes) return;
    const fetched: Fetched = { work, url: new URL(work.url), bytes, copy, note, occasion: 'unchanged' };
    const reading = await this.#phases.read(fetched);
    await this.#pages.followLinks(work, reading, hookedBodyOf(fetched, reading, copy));
  }
}

function hostServicesOf(turn: Turn, visitor: Visitor, browsers: Browsers): HostServices {
  const quotas = quotasOf(turn).filter(({ unit }) => unit === 'requests');
  return {
    host: turn.lane.id.host,
    request: (work, policy) => visitor.visit(work, policy),
    browse: (wish) => browsers.browse(wish),
    send: (request) => browsers.send(request, new URL(request.url)),
    async takeRequest() {
      if (!(await isWithinQuotas(turn, quotas))) return false;
      await spend(turn, quotas, 'requests', 1);
      return true;
    },
    stop: (failure) => turn.stop(failure),
    secret: (name) => turn.engine.secret(name),
    recall: (slot) => slot.of(turn.notes),
    remember: (slot, value) => Object.assign(turn.notes, slot.set(turn.notes, value)),
  };
}

export async function openFetchStage(turn: Turn): Promise<UrlHandler> {
  const session = await Session.open(turn);
  const visitor = new Visitor(turn, session);
  const account = new PageBudget(turn);
  const phases = await Phases.open(turn, hostServicesOf(turn, visitor, new Browsers(turn, visitor, session, account)));
  const raw = new RawStore(turn);
  const fetcher = new Fetcher(turn, visitor, phases, raw);
  return {
    stage: 'crawl',
    connections: session.connections,
    isBestFirst: phases.isBestFirst,
    inStrictOrder: !phases.isBestFirst && turn.project.scope.maxDepth <= STRICT_DEPTH,
    budget: { account, isFree: ({ via, freeSteps = 0 }) => via === 'sitemap' && freeSteps < 2 },
    batch: raw,
    attempt: (task) => fetcher.attempt(task),
    async close() {
      await session.close();
      await account.close();
    },
  };
}
