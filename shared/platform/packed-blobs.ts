import { promisify } from 'node:util';
import { gunzip, gunzipSync, gzip, gzipSync } from 'node:zlib';
import type { BlobMetadata, BlobPart, Blobs } from './ports.ts';

/** On HTML this level takes two thirds of the default's time, for 7% more bytes. */
const PACKING = { level: 3 };
/** zlib's last chunk stays in memory until a full collection. */
const SMALL_PACKING = { ...PACKING, chunkSize: 4096 };
/** Below this size, packing costs less than its trips to the thread pool. */
const SMALL_BYTES = 256 * 1024;

const pack = promisify(gzip);
const unpack = promisify(gunzip);

export const packedAtOnce = (data: string | Uint8Array): Buffer =>
  gzipSync(data, data.length < SMALL_BYTES ? SMALL_PACKING : PACKING);

export const packed = async (data: string | Uint8Array): Promise<Buffer> =>
  data.length < SMALL_BYTES ? packedAtOnce(data) : pack(data, PACKING);

const unpacked = async (stored: Buffer): Promise<Buffer> =>
  stored.length < SMALL_BYTES ? gunzipSync(stored) : unpack(stored);

export async function readBlob(blobs: Blobs, key: string, part?: BlobPart): Promise<Buffer | undefined> {
  const body = await blobs.get(key, part);
  return body && Buffer.concat(await Array.fromAsync(body));
}

export async function writePacked(
  blobs: Blobs,
  key: string,
  data: string | Uint8Array,
  metadata?: BlobMetadata,
): Promise<void> {
  await blobs.put(key, await packed(data), metadata);
}

/** A gzipped blob's content; undefined if it is missing or damaged, as after a power cut or a tidy-up by hand. */
export async function readPacked(blobs: Blobs, key: string, part?: BlobPart): Promise<Buffer | undefined> {
  const stored = await readBlob(blobs, key, part);
  return stored?.length ? unpacked(stored).catch(() => undefined) : undefined;
}

export async function deleteAll(blobs: Blobs, prefix: string): Promise<void> {
  while (!(await blobs.deletePrefix(prefix)));
}
