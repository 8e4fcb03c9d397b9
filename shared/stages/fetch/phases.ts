import { parsingOf, type Reading, read } from '../../contract/extract.ts';
import type { Preparation } from '../../contract/extractor.ts';
import { type Fetched, MAX_SUPPLY_ROUNDS, type PageHooks, type UrlTask } from '../../contract/page-hooks.ts';
import type { Outcome, RequestChanges } from '../../contract/requests.ts';
import type { HostServices } from '../../contract/services.ts';
import { UserHooks } from '../../contract/user-hooks.ts';
import { digest } from '../../digest.ts';
import { containerOf } from '../../documents/signature.ts';
import { servicesOf } from '../../engine/services.ts';
import type { Turn } from '../../engine/turn.ts';
import { type Failure, UsageError, WorkError } from '../../errors.ts';
import { withoutPossibleNoise } from '../../http/urls.ts';
import { relayed } from '../../messages/wording.ts';
import { readingSettingsOf } from '../../projects/reading-basis.ts';
import type { Work } from '../../records/ledger.ts';
import { loginWallOf } from './login-wall.ts';
import { lostLinksOf } from './lost-links.ts';

function refuse(failure: Failure | undefined): void {
  if (failure) throw new WorkError(failure.reason, failure.message, failure.reason === 'error-page' ? 1 : 0);
}

/** Calls a project's plug-ins for one turn. There is a method for each phase, and each goes down the list in order. */
export class Phases {
  readonly #turn: Turn;
  readonly #hooks: PageHooks[];
  /** The hooks for each record and each link. They are called as the page is stored. */
  readonly own: UserHooks | undefined;
  readonly #basis: string;

  private constructor(turn: Turn, hooks: PageHooks[], own: UserHooks | undefined) {
    this.own = own;
    this.#basis = digest([readingSettingsOf(turn.project), ...hooks.map(({ basis }) => basis)].join()).slice(0, 8);
    this.#turn = turn;
    this.#hooks = hooks;
  }

  /** Without a host, the plug-ins only read what is stored. */
  static async open(turn: Turn, host?: HostServices): Promise<Phases> {
    const services = servicesOf(turn);
    const hooks: PageHooks[] = [];
    for (const plugin of turn.plugins) if (plugin.open) hooks.push(await plugin.open(services, host));
    const own = await UserHooks.open(turn.engine, turn.project, turn.signal).catch(async (error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      // A page that is stored without its plug-ins would be wrong, so none is.
      return void (await turn.stop({ reason: 'plugin-unavailable', message: relayed(error.message) }));
    });
    return new Phases(turn, hooks, own);
  }

  /** All that a reading depended on, apart from the page. */
  basisOf({ basis }: Pick<Reading, 'basis'>): string {
    return basis ? `${this.#basis}.${basis}` : this.#basis;
  }

  /** Those under which a page is up to date. The last holds for any page. */
  async basesAt(url: string): Promise<[...string[], string]> {
    const own = (await this.#hooks.find((hooks) => hooks.basesAt)?.basesAt?.(new URL(url))) ?? [];
    return [...own.slice(0, -1).map((basis) => this.basisOf({ basis })), this.basisOf({ basis: own.at(-1) })];
  }

  get isBestFirst(): boolean {
    return this.#hooks.some((hooks) => hooks.isBestFirst);
  }

  async beforeRequest(task: UrlTask): Promise<Outcome | undefined> {
    for (const hooks of this.#hooks) {
      const outcome = await hooks.beforeRequest?.(task);
      if (outcome) return outcome;
    }
    return undefined;
  }

  async changeRequest(url: URL, work: Work): Promise<RequestChanges | undefined> {
    for (const hooks of this.#hooks) {
      const changes = await hooks.changeRequest?.(url, work);
      if (changes) return changes;
    }
    return undefined;
  }

  /** The phase "extract". A page that only stands in for the wanted one fails, as an HTTP error would. */
  async extract(fetched: Fetched): Promise<Reading> {
    const reading = await this.#extract(fetched);
    refuse(reading.errorPage ?? reading.unreadable ?? loginWallOf(this.#turn.kind, fetched, reading));
    // What is left of a damaged document must not replace the text of a sound one.
    if (fetched.hadRecords && fetched.occasion === 'changed' && reading.warning?.reason === 'document-damaged')
      refuse(reading.warning);
    return reading;
  }

  async replace(fetched: Fetched, reading: Reading): Promise<Uint8Array | URL | undefined> {
    for (const hooks of this.#hooks) {
      const replacement = await hooks.replace?.(fetched, reading);
      if (replacement) return replacement;
    }
    return undefined;
  }

  /** The phases "extract" and "refine", for a raw copy. */
  async read(fetched: Fetched): Promise<Reading> {
    return this.refine(fetched, await this.extract(fetched));
  }

  /** The project's kind reads the body. */
  async #extract(fetched: Fetched): Promise<Reading> {
    const preparation: Preparation = {};
    for (const hooks of this.#hooks) Object.assign(preparation, await hooks.prepare?.(fetched));
    for (let round = 0; ; round++) {
      const reading = await this.#extractOnce(fetched, preparation);
      let isSupplied = false;
      for (const hooks of round < MAX_SUPPLY_ROUNDS ? this.#hooks : [])
        if (await hooks.supply?.(fetched, reading)) isSupplied = true;
      if (!isSupplied) return reading;
    }
  }

  async #extractOnce(fetched: Fetched, preparation: Preparation): Promise<Reading> {
    const { engine, project, kind, signal } = this.#turn;
    const { bytes, url, copy, work } = fetched;
    const parsing = parsingOf(project, url);
    const source = { ...copy, url, via: work.via, guessed: work.guessed };
    // The test for a visit id needs the parse too.
    const needsParse =
      this.own ||
      preparation.choose ||
      preparation.isAccepted ||
      this.#hooks.some((hooks) => !hooks.needsNoParse) ||
      withoutPossibleNoise(url);
    const aside =
      kind.extractor.isPlain &&
      !needsParse &&
      !containerOf(bytes) &&
      (await engine.readAside?.({
        bytes,
        source: { ...source, url: url.href },
        reader: { ...parsing, ...preparation, kind: project.kind },
        isToBePacked: fetched.occasion === 'changed' && project.raw !== 'warc',
      }));
    return aside || read(bytes, source, { ...parsing, ...preparation, extractor: kind.extractor, signal });
  }

  async refine(fetched: Fetched, extracted: Reading): Promise<Reading> {
    // This waits until the page's scripts have had their chance to write its links.
    refuse(lostLinksOf(fetched, extracted));
    let reading = extracted;
    for (const hooks of this.#hooks) if (hooks.refine) reading = await hooks.refine(fetched, reading);
    const { referrerPolicy } = extracted;
    const drafts = reading.drafts.map((draft) =>
      draft.file && referrerPolicy ? { ...draft, file: { ...draft.file, referrerPolicy } } : draft,
    );
    return { ...reading, drafts: await this.#turn.records.fileIds.identify(drafts) };
  }

  raise(waiting: Work, found: Work): Work | undefined {
    return this.#hooks.reduce<Work | undefined>(
      (work, hooks) => hooks.raise?.(work ?? waiting, found) ?? work,
      undefined,
    );
  }

  queued(page: Work, added: Work[]): void {
    for (const hooks of this.#hooks) hooks.queued?.(page, added);
  }

  async after(task: UrlTask, fetched: Outcome): Promise<Outcome> {
    let outcome = fetched;
    for (const hooks of this.#hooks) if (hooks.after) outcome = await hooks.after(task, outcome);
    return outcome;
  }
}
