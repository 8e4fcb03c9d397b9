// Opens a page in the browser, and decides the cheapest way to its content: a listing, its rendered copy, or neither.

import type { Reading } from '../../contract/extract.ts';
import { parsingOf, read } from '../../contract/extract.ts';
import type { Fetched } from '../../contract/page-hooks.ts';
import type { Browsed } from '../../contract/requests.ts';
import type { HostServices, Services } from '../../contract/services.ts';
import { digest } from '../../digest.ts';
import { findLinks } from '../../html/links.ts';
import { Page, RENDERED_MARK } from '../../html/page.ts';
import { canonicalUrl } from '../../http/urls.ts';
import { textIn } from '../../json.ts';
import { siteOf } from '../../projects/scope.ts';
import { isEmptyList } from './learn/infer.ts';
import { Lesson, type Views } from './learn/learn.ts';
import { contextsOf, likeSiblings, sourceOf } from './learn/siblings.ts';
import { textOfBody } from './listings/answer.ts';
import { copyOf, requireContent, targetOf } from './rendered.ts';
import type { Listing } from './settings.ts';
import { PAGES, pageIdOf, type ScriptedPage } from './state.ts';

/** Two presses show how a pager counts. One that no request explains is pressed to its end, and later only for its news. */
const PRESSES = { learning: 2, whole: 200, news: 5 };
/** Listings stand for a page once they give this share of the links that its scripts wrote. */
const COVERED = 0.9;

/** `gave` says what the browser was good for. */
export interface Opened {
  gave: 'listings' | 'rendered' | 'empty-list' | 'nothing';
  replacement?: Uint8Array | URL;
}

/** One page that may need its scripts. */
export class Opener {
  readonly #services: Services;
  readonly #host: HostServices;
  readonly #fetched: Fetched;
  readonly #reading: Reading;
  readonly #known: ScriptedPage | undefined;
  readonly #html: string;

  constructor(
    services: Services,
    host: HostServices,
    fetched: Fetched,
    reading: Reading,
    known: ScriptedPage | undefined,
  ) {
    this.#services = services;
    this.#host = host;
    this.#fetched = fetched;
    this.#reading = reading;
    this.#known = known;
    this.#html = textOfBody(services.project, fetched.url, { bytes: fetched.bytes, ...fetched.copy });
  }

  #save(listings: Listing[], more: Partial<ScriptedPage> = {}): Promise<void> {
    const { url } = this.#fetched;
    const { brokeIn } = this.#known ?? {};
    const edition = digest(JSON.stringify([listings, brokeIn])).slice(0, 4);
    const paths = listings.map((listing) => new URL(listing.url).pathname).filter((path) => this.#html.includes(path));
    return this.#services
      .table(PAGES)
      .put(pageIdOf(url), { url: url.href, listings, edition, brokeIn, paths, ...more });
  }

  /** Takes the listings of pages that are made like this one, if they work for it. */
  async derive(models: ScriptedPage[]): Promise<boolean> {
    const { url } = this.#fetched;
    const listings = likeSiblings(models, url, sourceOf(url, this.#html));
    const lesson = new Lesson(this.#services, this.#host, url);
    for (const listing of listings ?? []) if ((await lesson.linksOf(listing, 0)).size === 0) return false;
    if (listings) await this.#save(listings);
    return listings !== undefined;
  }

  #viewsOf({ html, pressed }: Browsed): Views {
    const { url } = this.#fetched;
    const linksIn = (markup: string): string[] => {
      const links = findLinks(new Page(RENDERED_MARK + markup, url, 'utf-8', 'html'));
      const own = links.filter(
        (link) =>
          !link.via &&
          !/^\W*\d*\W*$/u.test(link.text?.replace(/\p{L}/gu, 'x') || 'x') &&
          siteOf(new URL(link.url).host) === siteOf(url.host),
      );
      return [...new Set(own.map((link) => canonicalUrl(link.url)))];
    };
    const plain = new Set([url.href, ...this.#reading.links.map((link) => link.url)].map((href) => canonicalUrl(href)));
    const isNew = (href: string): boolean => !plain.has(href);
    return {
      plain,
      scripted: linksIn(html).filter(isNew),
      pressed: pressed.map((markup) => linksIn(markup).filter(isNew)),
    };
  }

  /** Whether the scripts have written a text that the kind would keep. */
  async #addsText(copy: Uint8Array): Promise<boolean> {
    const { project, kind, blobs } = this.#services;
    const { url, copy: facts } = this.#fetched;
    const reader = { ...parsingOf(project, url), extractor: kind.extractor, given: await kind.givenAlone?.(blobs) };
    const { drafts } = await read(copy, { url, contentType: 'text/html', fetchedAt: facts.fetchedAt }, reader);
    const [before = '', now = ''] = [this.#reading.drafts, drafts].map((all) =>
      all.map(({ fields }) => textIn(fields.body)).join(''),
    );
    return now.length > before.length;
  }

  #browse(presses: number): Promise<Browsed> {
    return this.#host.browse({
      url: this.#fetched.url,
      html: this.#html,
      referrerPolicy: this.#fetched.copy.referrerPolicy,
      presses,
    });
  }

  /** Keeps the links of all the pages that a pager shows. */
  async #pressed(shown: Browsed, isWhole: boolean): Promise<Opened> {
    const pressed = isWhole ? (shown.hasMore ? 'cut' : 'whole') : (this.#known?.pressed ?? 'cut');
    await this.#save([], { pressed });
    return { gave: 'rendered', replacement: copyOf(shown, shown.pressed) };
  }

  /** For a pager that no request numbers, pressed to its end. It may only have turned through rows that came all at once. */
  async #unexplained(shown: Browsed, lesson: Lesson, isShell: boolean): Promise<Opened> {
    const views = this.#viewsOf(shown);
    const isInOne = !shown.hasMore && shown.exchanges.every(({ request }) => request.presses === 0);
    const listings = isInOne ? await lesson.unpaged(shown, views, false) : [];
    if (listings.length === 0 || ![...views.scripted, ...views.pressed.flat()].every((href) => lesson.given.has(href)))
      return this.#pressed(shown, true);
    await this.#save(listings, { isRendered: isShell });
    return isShell ? { gave: 'rendered', replacement: copyOf(shown) } : { gave: 'listings' };
  }

  async #pressAgain(): Promise<Opened> {
    const { run, kind, urls } = this.#services;
    const isWhole = run.isFull === true || !kind.isNews;
    const shown = await this.#browse(isWhole ? PRESSES.whole : PRESSES.news);
    if (isWhole || !shown.hasMore) return this.#pressed(shown, true);
    const last = this.#viewsOf(shown).pressed.at(-1) ?? [];
    const hasCaughtUp = (await urls.entries(last)).size === last.length;
    return hasCaughtUp ? this.#pressed(shown, false) : this.#pressed(await this.#browse(PRESSES.whole), true);
  }

  /** A shell is kept as it is rendered, whatever is learned of its rows. */
  async open(isShell: boolean): Promise<Opened> {
    const { url, work } = this.#fetched;
    const isKnown = !this.#known?.isBroken && (this.#known?.pressed || this.#known?.listings.length);
    const known = isKnown ? this.#known : undefined;
    if (known?.pressed) return this.#pressAgain();
    const isItem = work.role !== undefined && work.role === this.#services.kind.rules?.itemRole;
    const shown = await this.#browse(known || isItem ? 0 : PRESSES.learning);
    const target = targetOf(url, shown);
    if (target && isShell) return { gave: 'rendered', replacement: target };
    if (isShell) requireContent(url, shown);
    const copy = copyOf(shown);
    if (known) return { gave: 'rendered', replacement: copy };

    const views = this.#viewsOf(shown);
    const lesson = new Lesson(this.#services, this.#host, url);
    const hasPages = views.pressed.some(({ length }) => length > 0);
    const paged = hasPages || shown.navigation?.presses === 1 ? await lesson.paged(shown, views) : undefined;
    if (hasPages && !paged)
      return this.#unexplained(shown.hasMore ? await this.#browse(PRESSES.whole) : shown, lesson, isShell);
    const isKept = isShell || (await this.#addsText(copy));
    const listings = [...(paged ? [paged] : []), ...(isKept ? [] : await lesson.unpaged(shown, views, !paged))];
    const isCovered = views.scripted.filter((href) => lesson.given.has(href)).length >= views.scripted.length * COVERED;
    const isRendered = isKept || !isCovered;
    const contexts = isRendered ? undefined : contextsOf(listings, sourceOf(url, this.#html));
    const isEmpty = shown.exchanges.some(({ response }) => isEmptyList(Buffer.from(response.body).toString()));
    // A listing that has stopped working stays a doubt until the page shows rows again, or is told that there are none.
    if (this.#known?.isBroken && views.scripted.length === 0 && listings.length === 0 && !isEmpty)
      await this.#save([], { isBroken: true, brokeIn: this.#services.run.id });
    else if (listings.length > 0 || this.#known) await this.#save(listings, { contexts, isRendered });
    if (isRendered) return { gave: 'rendered', replacement: copy };
    return { gave: listings.length > 0 ? 'listings' : isEmpty ? 'empty-list' : 'nothing' };
  }
}
