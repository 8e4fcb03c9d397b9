import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser as Chromium, Page, Route } from 'playwright-core';
import { WorkError } from '../../errors.ts';
import { say } from '../../messages/crawling.ts';
import { type Answerer, type BrowserRequest, type BrowserTask, isOwnHeader, type Shown } from './browser.ts';
import { markupOfPage, scrollToEnd, stateOfPage, usePager, watchPage } from './in-page.ts';
import { requestKeyOf } from './request-key.ts';

const POLL_MS = 20;
/** A page is settled once it has asked and changed nothing for this long. */
const QUIET_MS = 40;
/** The longest waits for one that keeps changing, and for one that still looks empty. */
const RESTLESS_MS = 1000;
const EMPTY_MS = 3000;
const MAX_DIALOGS = 10;
const TYPES: Record<string, BrowserRequest['type']> = { script: 'script', xhr: 'data', fetch: 'data' };

/** One page's time in a tab. */
class Showing {
  readonly failed = Promise.withResolvers<never>();
  readonly #page: Page;
  readonly #task: BrowserTask;
  readonly #answer: Answerer;
  readonly #asked = new Set<string>();
  #isOpened = false;
  #waiting = 0;
  #answeredAt = 0;
  #presses = 0;
  #dialogs = 0;
  #navigation: BrowserRequest | undefined;

  constructor(page: Page, task: BrowserTask, answer: Answerer) {
    this.#page = page;
    this.#task = task;
    this.#answer = answer;
    this.failed.promise.catch(() => {});
  }

  get isWaiting(): boolean {
    return this.#waiting > 0;
  }

  countDialog(): void {
    if (++this.#dialogs > MAX_DIALOGS)
      this.failed.reject(new WorkError('render-dialogs', say('too-many-dialogs', { limit: MAX_DIALOGS })));
  }

  async route(route: Route): Promise<void> {
    const asked = route.request();
    const [method, resource] = [asked.method(), asked.resourceType()];
    const request = {
      url: asked.url(),
      headers: Object.fromEntries(Object.entries(asked.headers()).filter(([name]) => isOwnHeader(name))),
      body: method === 'POST' ? (asked.postData() ?? '') : undefined,
      presses: this.#presses,
    };
    if (asked.isNavigationRequest()) {
      if (asked.frame() !== this.#page.mainFrame()) return route.abort();
      if (!this.#isOpened) {
        this.#isOpened = true;
        const { html, referrerPolicy } = this.#task;
        const headers = referrerPolicy ? { 'referrer-policy': referrerPolicy } : undefined;
        return route.fulfill({ contentType: 'text/html; charset=utf-8', headers, body: html });
      }
      this.#navigation ??= { ...request, type: 'navigation' };
      // A browser stays where it is on this answer.
      return route.fulfill({ status: 204 });
    }
    // Applications wait for their styles, but no text depends on them.
    if (resource === 'stylesheet') return route.fulfill({ contentType: 'text/css', body: '' });
    const type = TYPES[resource];
    if (!type || (method !== 'GET' && method !== 'POST')) return route.abort();
    // A page that polls would otherwise never be idle.
    const isNew = !this.#asked.has(requestKeyOf(request));
    this.#asked.add(requestKeyOf(request));
    if (isNew) this.#waiting++;
    try {
      const response = await this.#answer({ ...request, type }).catch((error: unknown) => this.failed.reject(error));
      await (response ? route.fulfill({ ...response, body: Buffer.from(response.body) }) : route.abort());
    } finally {
      if (isNew) [this.#waiting, this.#answeredAt] = [this.#waiting - 1, performance.now()];
    }
  }

  /** What was just done gets a moment to show its effect. `isPatient` also waits for a page that still looks empty. */
  async #settle(isPatient: boolean): Promise<void> {
    const began = performance.now();
    const idleMs = (): number => (this.isWaiting ? 0 : performance.now() - Math.max(began, this.#answeredAt));
    for (;;) {
      await sleep(POLL_MS);
      if (idleMs() < QUIET_MS) continue;
      const { isQuiet, isLoading, isEmpty } = await this.#page.evaluate(stateOfPage, QUIET_MS);
      const waitMs = isPatient && (isLoading || isEmpty) ? EMPTY_MS : isQuiet ? QUIET_MS : RESTLESS_MS;
      if (this.#navigation || idleMs() >= waitMs) return;
    }
  }

  async #markup(isLinksOnly: boolean): Promise<string> {
    const { maxLength } = this.#task;
    const markup: unknown = await this.#page.evaluate(markupOfPage, { isLinksOnly, maxLength });
    if (typeof markup === 'string' && markup.length <= maxLength) return markup;
    throw new WorkError('too-large', say('rendered-too-long', { limit: maxLength }));
  }

  async show(): Promise<Shown> {
    const page = this.#page;
    await page.goto(this.#task.url, { waitUntil: 'commit', timeout: 0 });
    await this.#settle(true);
    const [url, html] = [page.url(), await this.#markup(false)];
    const pressed: string[] = [];
    while (pressed.length < this.#task.presses && !this.#navigation) {
      this.#presses++;
      const isPressed = await page.evaluate(usePager, { number: this.#presses + 1, presses: true });
      if (!isPressed) await page.evaluate(scrollToEnd);
      await this.#settle(isPressed);
      const links = await this.#markup(true);
      if (!links) return { url, html, pressed, hasMore: false, navigation: this.#navigation };
      pressed.push(links);
    }
    const hasMore = pressed.length > 0 || (await page.evaluate(usePager, { number: 2, presses: false }));
    return { url, html, pressed, hasMore, navigation: this.#navigation };
  }
}

/** A tab with a storage of its own, which shows one owner's pages one after another. */
export class Tab {
  readonly owner: string;
  readonly #page: Page;
  #showing: Showing | undefined;

  private constructor(owner: string, page: Page) {
    this.owner = owner;
    this.#page = page;
  }

  static async open(chromium: Chromium, { owner, userAgent }: BrowserTask): Promise<Tab> {
    const context = await chromium.newContext({ userAgent, serviceWorkers: 'block', acceptDownloads: false });
    await context.addInitScript(watchPage);
    const tab = new Tab(owner, await context.newPage());
    // A page that has been closed can no longer be answered, which is no fault.
    await context.route('**/*', (route) => (tab.#showing?.route(route) ?? route.abort()).catch(() => {}));
    context.on('dialog', (dialog) => {
      tab.#showing?.countDialog();
      dialog.dismiss().catch(() => {});
    });
    context.on('page', (popup) => popup.close().catch(() => {}));
    tab.#page.on('crash', () => tab.#showing?.failed.reject(new WorkError('render-crashed', say('browser-crashed'))));
    return tab;
  }

  /** After a fault the tab is of no more use. */
  async show(task: BrowserTask, answer: Answerer, signal: AbortSignal): Promise<Shown> {
    const showing = new Showing(this.#page, task, answer);
    this.#showing = showing;
    let spentMs = 0;
    const clock = setInterval(() => {
      if (!showing.isWaiting) spentMs += POLL_MS * 5;
      if (signal.aborted) showing.failed.reject(signal.reason);
      if (spentMs <= task.limitMs) return;
      const message = say('scripts-too-slow', { seconds: task.limitMs / 1000 });
      showing.failed.reject(new WorkError('render-timeout', message));
    }, POLL_MS * 5);
    const work = async (): Promise<Shown> => {
      const { origin } = new URL(task.url);
      if (task.cookies.length > 0)
        await this.#page.context().addCookies(task.cookies.map((cookie) => ({ ...cookie, url: origin })));
      const shown = await showing.show();
      this.#showing = undefined;
      await this.#page.goto('about:blank', { waitUntil: 'commit', timeout: 0 });
      return shown;
    };
    try {
      return await Promise.race([work(), showing.failed.promise]);
    } finally {
      clearInterval(clock);
      this.#showing = undefined;
    }
  }

  close(): Promise<void> {
    return this.#page
      .context()
      .close()
      .catch(() => {});
  }
}
