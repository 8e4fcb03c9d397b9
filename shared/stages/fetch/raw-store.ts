import type { Reading } from '../../contract/extract.ts';
import type { Fetched } from '../../contract/page-hooks.ts';
import { randomToken } from '../../digest.ts';
import type { Batch } from '../../engine/stages.ts';
import type { Turn } from '../../engine/turn.ts';
import { metadataFrom } from '../../platform/metadata.ts';
import { packed } from '../../platform/packed-blobs.ts';
import { layout } from '../../projects/layout.ts';
import type { Copy } from '../../records/ledger.ts';
import { keyInSegment, placeOfRaw } from '../../records/raw-pages.ts';
import { warcResponse } from '../../records/warc.ts';

/** A kill costs at most one segment's pages, which are then fetched again. */
const SEGMENT = { pages: 100, bytes: 4 * 1024 * 1024 };

/** A document's extension is the name of its format. */
const EXTENSIONS: Record<string, string> = { html: 'html', xml: 'xml', text: 'txt', data: 'txt' };

/** Keeps one turn's raw pages: each as a file, or gathered into WARC segments. */
export class RawStore implements Batch {
  readonly #turn: Turn;
  #segment: { key: string; records: Buffer[]; bytes: number } | undefined;

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  get isOpen(): boolean {
    return this.#segment !== undefined;
  }

  get isFull(): boolean {
    return (
      this.#segment !== undefined &&
      (this.#segment.records.length >= SEGMENT.pages || this.#segment.bytes >= SEGMENT.bytes)
    );
  }

  has({ key }: Copy): Promise<boolean> {
    return this.#turn.engine.blobs.has(placeOfRaw(key).blob);
  }

  /** Returns the page's key. One in a segment cannot be read until `store` has been called. */
  async keep({ url, copy, bytes }: Fetched, reading: Reading): Promise<string> {
    const extension = EXTENSIONS[reading.syntax] ?? reading.syntax;
    const { engine, project, run } = this.#turn;
    if (project.raw !== 'warc') {
      const key = layout.raw(project.name, url, copy.hash, extension);
      // A folder keeps no metadata, so none is worked out for it.
      const metadata = engine.blobs.metadataOf && metadataFrom({ url: url.href, fetchedAt: copy.fetchedAt });
      await engine.blobs.put(key, reading.packed ?? (await packed(bytes)), metadata);
      return key;
    }
    const record = await packed(warcResponse({ ...copy, url: url.href }, bytes));
    this.#segment ??= { key: layout.segment(project.name, url, run.id, randomToken()), records: [], bytes: 0 };
    const { key, records, bytes: start } = this.#segment;
    records.push(record);
    this.#segment.bytes += record.length;
    return keyInSegment(key, { start, length: record.length }, extension);
  }

  async store(): Promise<void> {
    const segment = this.#segment;
    if (segment) await this.#turn.engine.blobs.put(segment.key, Buffer.concat(segment.records));
    this.#segment = undefined;
  }
}
