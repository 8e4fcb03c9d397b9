import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Reading } from '../shared/contract/extract.ts';
import type { PlainBody } from '../shared/engine/engine.ts';
import { roomForLargePages } from '../shared/platform/v8-heap.ts';

/** A thread costs about 40 MB, so it starts only once this many pages have come within a second. */
const BUSY_PAGES = 10;
/** Pages of this size on average are worth 30 MB more to the thread. */
const LARGE_BYTES = 100_000;
/** Once the thread has this much to read, the caller reads too. */
const MAX_BACKLOG_BYTES = 1536 * 1024;
/** A heavy page would leave the thread's heap large as well. */
const MAX_BYTES = 1024 * 1024;

/** Reads pages on a second core while the crawl is busy. `read` returns undefined if the caller must parse the page. */
export class ReaderThread implements Disposable {
  #worker: Worker | undefined;
  /** The bytes that the thread has yet to read. It is shared, since a caller that is busy parsing sees no answers. */
  readonly #backlog = new Int32Array(new SharedArrayBuffer(4));
  #isAlive = false;
  #isResting = false;
  #recent = { since: 0, pages: 0, bytes: 0 };
  /** The thread answers in the order that it is asked. */
  readonly #waiting: ((reading: Reading | undefined) => void)[] = [];

  #start(): void {
    const entry = new URL(`reader-thread-entry${extname(import.meta.filename)}`, import.meta.url);
    Atomics.store(this.#backlog, 0, 0);
    const room = this.#recent.bytes / this.#recent.pages >= LARGE_BYTES ? roomForLargePages() : undefined;
    this.#isAlive = true;
    this.#worker = new Worker(entry, { workerData: this.#backlog })
      .on('online', () => room?.[Symbol.dispose]())
      .on('message', (reading: Reading | undefined) => this.#waiting.shift()?.(reading))
      // A page that kills the thread is read again by the caller, where it counts as a poison page if it kills again.
      .on('error', () => {})
      .on('exit', () => {
        this.#isAlive = false;
        // One that has died is not started again.
        if (this.#isResting) this.#worker = undefined;
        this.#isResting = false;
        for (const answer of this.#waiting.splice(0)) answer(undefined);
      });
  }

  async read(body: PlainBody): Promise<Reading | undefined> {
    const { length } = body.bytes;
    if (!this.#worker && availableParallelism() > 1) {
      const now = performance.now();
      if (now - this.#recent.since > 1000) this.#recent = { since: now, pages: 0, bytes: 0 };
      this.#recent.bytes += length;
      if (++this.#recent.pages >= BUSY_PAGES) this.#start();
    }
    // Pages wait for a thread that is starting, which spares the caller compiling the same code.
    if (!this.#isAlive || length > MAX_BYTES || Atomics.load(this.#backlog, 0) > MAX_BACKLOG_BYTES) return undefined;
    Atomics.add(this.#backlog, 0, length);
    // A view of a pooled buffer would send the whole pool.
    const bytes = new Uint8Array(body.bytes);
    this.#worker?.postMessage({ ...body, bytes }, [bytes.buffer]);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Frees the thread's memory until a crawl is busy again. */
  rest(): void {
    this.#isResting = this.#worker !== undefined;
    void this.#worker?.terminate();
  }

  [Symbol.dispose](): void {
    this.rest();
  }
}
