import type { Reader, Reading, Source } from '../contract/extract.ts';
import type { PluginPorts } from '../contract/plugin-list.ts';
import type { Browser } from '../http/browser/browser.ts';
import type { Clock } from '../platform/clock.ts';
import type { Holders } from '../platform/ports.ts';

/** The timings in which a laptop and Lambda differ. */
export interface Tuning {
  /** How long a turn starts new work before it gives other lanes their go at the host. */
  turnMs: number;
  /** How often a turn saves its counters and looks for a cancellation. */
  checkpointMs: number;
  /** How long a ticket may take to arrive. */
  deliveryMs: number;
  /** How long a lane that found its host busy waits for the handover before it asks again. */
  busyMs: number;
  /** How long after its time a ticket counts as lost. */
  overdueMs: number;
  /** The first wait after a failure. Later ones are multiples of it. */
  backoffMs: number;
}

/** Something an operator should hear about. */
export interface Notice {
  event:
    | 'url-failed'
    | 'host-paused'
    | 'lane-stopped'
    | 'run-finished'
    | 'run-failed'
    | 'run-refused'
    | 'message-failed';
  project: string;
  message: string;
}

/** A body and how to read it, as plain data that can go to another thread. */
export interface PlainBody {
  bytes: Uint8Array;
  source: Omit<Source, 'url'> & { url: string };
  reader: Pick<Reader, 'forcedCharset' | 'defaultCharset' | 'layout' | 'given' | 'isListing'> & { kind: string };
  /** Its raw copy is to be a file of its own, so the thread packs the bytes too. */
  isToBePacked?: boolean;
}

/** Everything that the engine needs from the place where it runs. */
export interface Engine extends PluginPorts {
  holders: Holders;
  clock: Clock;
  tuning: Tuning;
  secret(name: string): Promise<string | undefined>;
  /** Host patterns that the deployment lets have private addresses. */
  allowPrivate: string[];
  /** Set where a worker has too little memory for heavy pages, and the download queue's workers have more. */
  isCramped?: boolean;
  /** Where compute is billed: a turn's share of the GB-seconds that no turn has counted yet. Called once, as it ends. */
  takeGbSeconds?(): number;
  /** Set where Amazon Translate can be called with the worker's own role. */
  amazonTranslate?: { region: string };
  /** Extracts a body on another core, and gives the reading without its parse. Returns undefined if the caller must parse it. */
  readAside?(body: PlainBody): Promise<Reading | undefined>;
  /** Absent where a deployment has left it out. */
  browser?: Browser;
  notify(notice: Notice): void;
  /** Sends a message to the stack's topic. */
  publish?(subject: string, text: string): Promise<void>;
}
