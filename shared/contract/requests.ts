import type { WorkError } from '../errors.ts';
import type { BrowserRequest, BrowserResponse, Shown } from '../http/browser/browser.ts';
import type { Response } from '../http/client.ts';
import type { ReferrerPolicy } from '../http/referrer.ts';
import type { Message } from '../messages/wording.ts';
import type { Memory, Work } from '../records/ledger.ts';

/** How a piece of work ended. The last three leave its URL open. */
export type Outcome =
  | { status: 'stored' | 'unchanged'; memory: Memory; reason?: string; message?: Message }
  | { status: 'skipped' | 'failed'; reason: string; message: Message; memory?: Memory; leadsTo?: string }
  | { status: 'faulted'; fault: WorkError; progressed?: boolean }
  | { status: 'moved'; work: Work }
  | { status: 'postponed' };

export interface Answer {
  status: 'answered';
  url: URL;
  response: Response;
  /** What was sent that must not be stored, should the server send it back. */
  secrets: string[];
}

/** How a request differs from a browser's. */
export interface RequestChanges {
  /** The URL that is really sent, such as one with a key in it. It is never stored. */
  sendTo?: URL;
  /** That key. A server may send it back, so it is taken out of headers and bodies. */
  secret?: string;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  /** A documented API, which its own terms govern rather than robots.txt. */
  isApi?: boolean;
  /** Says what a status of 400 or above means. Returns undefined for an ordinary fault. */
  explain?(response: Response): Promise<WorkError | Outcome | undefined>;
}

export interface RequestOptions {
  /** The request carries a secret of the caller's. */
  isSecret?: boolean;
  /** Makes it a POST. */
  body?: string;
  /** Wait however long the host's delay is. */
  patient?: boolean;
  /** The body may take any time, as long as it keeps coming. */
  endless?: boolean;
}

/** What the caller of a request decides on each hop. */
export interface HopPolicy extends RequestOptions {
  /** Decides on a redirect's target before anything is sent to it. */
  refuse(target: URL): Outcome | undefined;
  /** The headers for a URL on this host, or an outcome that makes the request needless. */
  prepare(url: URL): Promise<{ status: 'ready'; headers: Record<string, string> } | Outcome>;
  /** How the request for a hop differs from an ordinary one. */
  changes?(url: URL): Promise<RequestChanges | undefined>;
  /** Statuses of 400 and above that the caller deals with itself. */
  expected?: number[];
}

export interface BrowseWish {
  url: URL;
  /** The page as it arrived. */
  html: string;
  referrerPolicy?: ReferrerPolicy;
  /** The most times to press its pager. */
  presses: number;
}

export interface Exchange {
  request: BrowserRequest;
  response: BrowserResponse;
}

export interface Browsed extends Shown {
  /** The page's requests for data. */
  exchanges: Exchange[];
  /** Why others of its requests were not answered. */
  refused: WorkError[];
}

/** The most that a host allows in any stretch of time. */
export interface Quota {
  unit: 'requests' | 'bytes';
  amount: number;
  perMs: number;
  /** Completes "The host allows". */
  words: string;
}

/** What a service asks of everyone who uses its host. */
export interface HostLimits {
  delayMs?: number;
  connections?: number;
  quotas?: Quota[];
}
