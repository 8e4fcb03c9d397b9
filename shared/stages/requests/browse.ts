// Shows a page in the browser, and makes its requests for it as a crawl makes any other.
import { oneAtATime } from '../../concurrently.ts';
import type { Browsed, BrowseWish, Exchange } from '../../contract/requests.ts';
import type { PageBudget } from '../../engine/budget.ts';
import { mayBePrivate, userAgentOf } from '../../engine/client.ts';
import { Guest } from '../../engine/guest.ts';
import type { Turn } from '../../engine/turn.ts';
import { Postponement, WorkError } from '../../errors.ts';
import { readBody } from '../../http/body.ts';
import type { BrowserRequest, BrowserResponse } from '../../http/browser/browser.ts';
import { requestKeyOf } from '../../http/browser/request-key.ts';
import type { Response } from '../../http/client.ts';
import { blotted } from '../../http/echoes.ts';
import { statusFault } from '../../http/faults.ts';
import { say } from '../../messages/crawling.ts';
import { siteOf } from '../../projects/scope.ts';
import { isAction } from './actions.ts';
import { type RunMemory, runMemoryOf } from './browser-memory.ts';
import type { Session } from './session.ts';
import type { Visitor } from './visit.ts';

/** What one page may ask for, apart from one request for each press. */
const MAX_REQUESTS = 200;
const MAX_BYTES = 50_000_000;
/** With a turn's own minute, this stays within the crawl function's timeout. */
const MAX_MS = 100_000;
/** A guest's lease must outlast its request. */
const GUEST_MS = { waiting: 15_000, all: 35_000 };
const PASSED_HEADERS = ['content-type', 'link', 'x-total-count', 'x-wp-total', 'x-wp-totalpages'];
const NOT_CONTENT =
  /(?:^|\.)(?:google-analytics|googletagmanager|googlesyndication|doubleclick|hm\.baidu|cnzz|51|umeng|facebook|hotjar|clarity|sentry|disqus)\.(?:com|net|la|ms|io)$/;
const ANY_STATUS = Array.from({ length: 200 }, (_, at) => 400 + at);

/** One page's requests. */
class Browsing {
  readonly exchanges: Exchange[] = [];
  readonly refused: WorkError[] = [];
  readonly #host: Browsers;
  readonly #page: URL;
  readonly #asked = new Map<string, Promise<BrowserResponse | undefined>>();
  readonly #deadline: number;
  #bytes = 0;
  readonly #inLine = oneAtATime();
  #hasEnded = false;

  constructor(host: Browsers, page: URL) {
    this.#host = host;
    this.#page = page;
    this.#deadline = host.turn.engine.clock.now() + MAX_MS;
  }

  /** Requests wait here, and not for the host's pace, so that a page that has ended sends no more. */
  async #fetch(request: BrowserRequest, url: URL): Promise<BrowserResponse> {
    return this.#inLine(() => this.#fetchNow(request, url));
  }

  end(): void {
    this.#hasEnded = true;
  }

  async #fetchNow(request: BrowserRequest, url: URL): Promise<BrowserResponse> {
    const { turn } = this.#host;
    if (this.#hasEnded) throw new Postponement();
    if (turn.engine.clock.now() + turn.pacer.waitMs > this.#deadline)
      throw new WorkError('render-slow', say('page-requests-too-slow', { seconds: MAX_MS / 1000 }), 3);
    const response = await this.#host.send(request, url);
    const isPassing = response.status >= 400 && statusFault(response.status).retries > 0;
    if (isPassing) throw statusFault(response.status);
    return response;
  }

  async #answerOnce(request: BrowserRequest, url: URL): Promise<BrowserResponse | undefined> {
    const { turn, memory } = this.#host;
    try {
      if (isAction(url) && request.type === 'data') throw new WorkError('action', say('would-act', { url: url.href }));
      const fetch = (): Promise<BrowserResponse> => this.#fetch(request, url);
      const response = await (request.body === undefined && request.presses === 0
        ? memory.once(url.href, fetch)
        : fetch());
      this.#bytes += response.body.length;
      if (request.type === 'data' || /callback|jsonp|\bcb=/i.test(url.search))
        this.exchanges.push({ request, response });
      return response;
    } catch (error) {
      if (!(error instanceof WorkError) || turn.signal.aborted) throw error;
      const fault = new WorkError(
        error.reason,
        say('needed-file-failed', { url: url.href, cause: error.message }),
        error.retries,
      );
      // What its own site may give later is worth the wait: without it the page would be stored in part.
      if (fault.retries > 0 && siteOf(url.host) === siteOf(this.#page.host)) throw fault;
      this.refused.push(fault);
      return undefined;
    }
  }

  async answer(request: BrowserRequest): Promise<BrowserResponse | undefined> {
    const url = new URL(request.url);
    if (!/^https?:$/.test(url.protocol) || NOT_CONTENT.test(url.hostname)) return undefined;
    const key = requestKeyOf(request);
    const answer = this.#asked.get(key) ?? this.#answerOnce(request, url);
    this.#asked.set(key, answer);
    if (this.#asked.size > MAX_REQUESTS + request.presses || this.#bytes > MAX_BYTES) {
      answer.catch(() => {});
      throw new WorkError(
        'render-requests',
        say('page-asks-too-much', { files: MAX_REQUESTS, megabytes: MAX_BYTES / 1e6 }),
      );
    }
    return answer;
  }
}

/** The browser's work in one turn. */
export class Browsers {
  readonly turn: Turn;
  readonly #visitor: Visitor;
  readonly #session: Session;
  readonly #budget: PageBudget;
  readonly #inGuestLine = oneAtATime();

  constructor(turn: Turn, visitor: Visitor, session: Session, budget: PageBudget) {
    this.turn = turn;
    this.#visitor = visitor;
    this.#session = session;
    this.#budget = budget;
  }

  get memory(): RunMemory {
    return runMemoryOf(this.turn);
  }

  async #received(response: Response, { headers }: BrowserRequest, secrets: string[] = []): Promise<BrowserResponse> {
    const body = blotted(await readBody(response, this.turn.project.limits.pageBytes), secrets);
    this.turn.count('bytes', body.length);
    // The site's own answer says whether another origin may read it, so a page learns no more than in any browser.
    const names = [
      ...PASSED_HEADERS,
      ...(headers.origin ? ['origin', 'credentials'].map((part) => `access-control-allow-${part}`) : []),
    ];
    const passed = names.flatMap((name) => (response.header(name) ? [[name, response.header(name)]] : []));
    return {
      status: response.status,
      headers: { 'access-control-allow-origin': 'null', ...Object.fromEntries(passed) },
      body,
    };
  }

  /** A stranger's page must not reach the private hosts that the operator has allowed for other seeds. */
  get #reach(): Pick<Turn, 'engine' | 'project'> {
    const { engine, project, lane } = this.turn;
    const isPrivate = mayBePrivate(this.turn)(new URL(`http://${lane.id.host}`));
    return isPrivate
      ? { engine, project }
      : { engine: { ...engine, allowPrivate: [] }, project: { ...project, privateHosts: [] } };
  }

  #sendAsGuest(request: BrowserRequest, url: URL): Promise<BrowserResponse> {
    const { engine, signal } = this.turn;
    return this.#inGuestLine(async () => {
      const deadline = engine.clock.now() + GUEST_MS.waiting;
      const ends = AbortSignal.any([signal, AbortSignal.timeout(GUEST_MS.all)]);
      const guest = new Guest({ ...this.#reach, deadline, signal: ends, robots: this.memory.robots });
      try {
        return await this.#received((await guest.fetch(url, request)).response, request);
      } finally {
        await guest.close();
      }
    });
  }

  /** One request, charged to the run's budget. */
  async send(request: BrowserRequest, url: URL): Promise<BrowserResponse> {
    if (!(await this.#budget.take())) {
      this.#budget.endTurn();
      throw new Postponement();
    }
    const isFirstHop = (hop: URL): boolean => hop.href === url.href;
    const answer = await this.#visitor.visit(
      { url: url.href, depth: 0 },
      {
        patient: true,
        expected: ANY_STATUS,
        refuse: () => undefined,
        prepare: async () => ({ status: 'ready', headers: {} }),
        changes: async (hop) => (isFirstHop(hop) ? { headers: request.headers, body: request.body } : undefined),
      },
    );
    if (answer.status === 'answered') return this.#received(answer.response, request, answer.secrets);
    if (answer.status === 'skipped' || answer.status === 'failed') throw new WorkError(answer.reason, answer.message);
    const elsewhere = answer.status === 'moved' ? new URL(answer.work.at?.url ?? url) : undefined;
    if (!elsewhere || elsewhere.host === this.turn.lane.id.host) throw new Postponement();
    return this.#sendAsGuest(isFirstHop(elsewhere) ? request : { ...request, headers: {}, body: undefined }, elsewhere);
  }

  async browse({ url, html, referrerPolicy, presses }: BrowseWish): Promise<Browsed> {
    const { engine, project, signal } = this.turn;
    if (!engine.browser) throw new WorkError('no-browser', say('no-render-function'));
    // Scripts copy such a cookie into a header. The others may be secrets, and stay outside the browser.
    const cookies = [...this.#session.cookies.header(url).matchAll(/(?:^|; )([\w-]*[cx]srf[\w-]*)=([\w%.~+/=-]+)/gi)];
    const task = {
      owner: `${project.name} ${this.turn.run.id} ${url.origin}`,
      url: url.href,
      html,
      referrerPolicy,
      userAgent: userAgentOf(project),
      cookies: cookies
        .map(([, name = '', value = '']) => ({ name, value }))
        .filter(({ value }) => !this.#session.secrets.some((secret) => value.includes(secret))),
      presses,
      limitMs: Math.min(project.limits.timeoutMs, MAX_MS),
      maxLength: project.limits.pageBytes,
    };
    const browsing = new Browsing(this, url);
    const pending = new Set<Promise<unknown>>();
    const answer = (request: BrowserRequest): Promise<BrowserResponse | undefined> => {
      const answering = browsing.answer(request);
      pending.add(answering);
      return answering;
    };
    try {
      const shown = await engine.browser.show(task, answer, signal);
      return { ...shown, exchanges: browsing.exchanges, refused: browsing.refused };
    } finally {
      // No request may outlast the turn's lease on the host.
      browsing.end();
      await Promise.allSettled(pending);
    }
  }
}
