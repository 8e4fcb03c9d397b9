// The raw pages, and then the downloaded files, as WARC. Each record is a gzip member of its own.
import { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Dataset, Exporter } from '../contract/exporter.ts';
import { textIn } from '../json.ts';
import { KeySet } from '../key-set.ts';
import { servingOf } from '../platform/aws/content-types.ts';
import { packed } from '../platform/packed-blobs.ts';
import type { CrawlRecord } from '../records/record.ts';
import { RECORD_END, ResponseHead, warcInfo, warcResponse } from '../records/warc.ts';
import { type Deletions, deletionsOf, repeatsDeleted } from './deletions.ts';

/** A part is written within one step. */
const PART = { records: 5000, bytes: 500 * 1024 * 1024 };
const FILES = 'files ';

interface Item {
  /** Where to go on from after it. */
  cursor: string;
  date: string;
  bytes(): AsyncIterable<Uint8Array>;
}

interface Visibility {
  shown: KeySet;
  deleted: Deletions;
}

const visibilities = new WeakMap<Dataset['pages'], Visibility>();

/** It takes passes over all records, so the parts of one source share it. */
async function visibilityIn(dataset: Dataset): Promise<Visibility> {
  const known = visibilities.get(dataset.pages);
  if (known) return known;
  const visibility = { shown: new KeySet(), deleted: await deletionsOf(dataset) };
  for await (const { id } of dataset.records('')) visibility.shown.add(id);
  visibilities.set(dataset.pages, visibility);
  return visibility;
}

/** The digests stand before the body, so a file is read twice. */
async function* fileResponse(
  { files }: Dataset,
  { file, bytes, url, fetchedAt }: CrawlRecord,
): AsyncGenerator<Uint8Array> {
  const key = textIn(file);
  const head = new ResponseHead({ url, fetchedAt, contentType: servingOf(key).ContentType }, Number(bytes));
  let seen = 0;
  for await (const chunk of (await files.get(key)) ?? []) {
    head.see(chunk);
    seen += chunk.length;
  }
  const body = seen === bytes && (await files.get(key));
  if (!body) return;
  const record = async function* (): AsyncGenerator<Uint8Array> {
    yield head.bytes();
    yield* body;
    yield RECORD_END;
  };
  yield* Readable.from(record()).compose(createGzip({ level: 1 }));
}

/**
 * A page is left out if none of its records is shown, or if one is deleted. One that gives no record, such as a listing,
 * belongs to no selection.
 */
async function* itemsOf(dataset: Dataset, from: string | undefined): AsyncGenerator<Item> {
  const afterFile = from?.startsWith(FILES) ? from.slice(FILES.length) : undefined;
  for await (const { id, url, copy, gives } of afterFile ? [] : dataset.pages(from)) {
    const { shown, deleted } = await visibilityIn(dataset);
    if (gives.length > 0 ? !gives.some((given) => shown.has(given)) : dataset.isPartial) continue;
    if (gives.some((given) => deleted.ids.has(given))) continue;
    const mayRepeat = gives.length === 0 || !gives.every((given) => shown.has(given));
    const bytes = async function* (): AsyncGenerator<Uint8Array> {
      const body = await dataset.readCopy(copy);
      if (!body || (mayRepeat && repeatsDeleted(deleted, body, new URL(url), copy.contentType))) return;
      yield await packed(warcResponse({ ...copy, url: new URL(url).href }, body));
    };
    yield { cursor: id, date: copy.fetchedAt, bytes };
  }
  for await (const { id, record } of dataset.entries(afterFile)) {
    if (record?.sha256 && record.file)
      yield { cursor: FILES + id, date: record.fetchedAt, bytes: () => fileResponse(dataset, record) };
  }
}

export const warc: Exporter = {
  listFiles: [],
  isRaw: true,
  parts: {
    extension: 'warc.gz',
    async *write(dataset, from) {
      let [records, bytes, last]: [number, number, string | undefined] = [0, 0, undefined];
      for await (const item of itemsOf(dataset, from)) {
        if (records >= PART.records || bytes >= PART.bytes) return last;
        if (records++ === 0) yield await packed(warcInfo(dataset.project.name, item.date));
        for await (const chunk of item.bytes()) {
          bytes += chunk.length;
          yield chunk;
        }
        last = item.cursor;
      }
      if (records === 0) yield await packed(warcInfo(dataset.project.name, new Date(0).toISOString()));
      return undefined;
    },
  },
};
