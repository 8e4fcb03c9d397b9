import { digest } from '../digest.ts';
import type { Link } from '../html/links.ts';
import type { ReferrerPolicy } from '../http/referrer.ts';
import { canonicalUrl } from '../http/urls.ts';
import type { Validators } from '../http/validators.ts';
import type { Slots } from '../json.ts';
import type { Message } from '../messages/wording.ts';
import { Collection } from '../platform/collection.ts';
import type { Ports } from '../platform/ports.ts';
import { remembering } from '../remembering.ts';

export type UrlStage = 'crawl' | 'download';

/** One URL to fetch: the content of a frontier row. */
export interface Work extends Pick<Link, 'via' | 'ifFile' | 'referrerPolicy' | 'role' | 'hint' | 'priority'> {
  /** As the site wrote it. */
  url: string;
  depth: number;
  /** A seed's redirects bring their target into scope. */
  seed?: boolean;
  /** The host that the seed behind this URL redirected to. */
  adopted?: string;
  /** Only a guess, such as /sitemap.xml, so it is no failure if nothing is there. */
  guessed?: boolean;
  /** Steps taken in a row at no cost in depth and without finding anything else. */
  freeSteps?: number;
  /** For a download: the id of its record. */
  record?: string;
  /** Where its redirects have led so far. */
  at?: { url: string; hops: number };
  attempts?: number;
}

/** The raw copy of a page, and what its response said. */
export interface Copy {
  key: string;
  hash: string;
  fetchedAt: string;
  contentType?: string;
  robots?: string[];
  refresh?: string;
  referrerPolicy?: ReferrerPolicy;
}

/** What a page gave when it was last read. */
export interface PageYield {
  /** The digest of the settings that it was read under. It is absent while the reading has links left to follow. */
  basis?: string;
  /** The ids of its records. They are left out where the page gave its own record and no other. */
  ids?: string[];
  /** It shows a moving part of something larger, as a feed does. What it no longer shows is not gone. */
  isWindow?: boolean;
  /** It is a seed, and links to several pages of its site. */
  isHub?: boolean;
  /** Records that it gave earlier, and that are not marked yet: the page has changed, or the settings have. */
  gone?: string[];
  withdrawn?: string[];
}

/** What is remembered about a URL from run to run. */
export interface Memory extends Validators {
  copy?: Copy;
  /** A link that proved to be a file for the download stage. */
  isFile?: boolean;
  /** What its raw copy gave. */
  yield?: PageYield;
  /** The runs in a row whose answer to it was a final no. */
  misses?: number;
  /** What plug-ins noted at its last reading. */
  note?: Slots;
}

export type Status = 'queued' | 'stored' | 'unchanged' | 'skipped' | 'failed';

/** The account of one URL in one stage: its fate in the last run that met it. */
export interface Entry {
  stage: UrlStage;
  run: string;
  work: Work;
  status: Status;
  /** Why it was skipped or failed, or what is wrong with a page that was stored. */
  reason?: string;
  message?: Message;
  /** Where it redirects to. */
  leadsTo?: string;
  memory?: Memory;
}

/** A URL is asked for in every run until this many in a row have had a final no. */
export const MAX_MISSES = 3;

export const isNotFound = (reason: string | undefined): boolean => reason === 'http-404' || reason === 'http-410';

/** For an earlier run's entry. A page that was stored, and has since been removed, has not failed: its records are marked. */
export const isOpenFailure = ({ status, reason, memory }: Entry): boolean =>
  status === 'failed' && !(isNotFound(reason) && memory?.copy);

export const isWorthAnotherTry = ({ status, memory }: Entry): boolean =>
  status === 'failed' && (memory?.misses ?? 0) < MAX_MISSES;

export const ledgerOf = ({ table }: Ports, project: string): Collection<Entry> =>
  new Collection(table, `urls#${project}`, 'sharded');

/** Each step of a URL's work asks for its id, and so does each page that links to it. */
const ENTRY_IDS = {
  crawl: remembering((url) => digest(`crawl ${canonicalUrl(url)}`)),
  download: remembering((url) => digest(`download ${canonicalUrl(url)}`)),
};

export const entryIdOf = (stage: UrlStage, url: string | URL): string => ENTRY_IDS[stage](String(url));

export const isDone = (entry: Entry | undefined, run: string): entry is Entry =>
  entry?.run === run && entry.status !== 'queued';

/** The host whose lane does the work. */
export const hostOfWork = ({ url, at }: Work): string => new URL(at?.url ?? url).host;
