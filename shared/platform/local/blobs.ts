import { mkdirSync, readFileSync, renameSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import { open, opendir, rm, stat, unlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { randomToken } from '../../digest.ts';
import { codeOf } from '../../errors.ts';
import { checkBlobKey } from '../limits.ts';
import type { BlobInfo, BlobPart, Blobs } from '../ports.ts';

/** Below this size, a blocking read or write costs less than its trips to the thread pool. */
const SMALL_BYTES = 256 * 1024;
const COPY_BYTES = 1024 * 1024;

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}

/** The folder is made only when it is missing, and again should another process remove it meanwhile. */
function moveInto(draft: string, path: string, tries = 3): void {
  try {
    renameSync(draft, path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || tries === 0) throw error;
    mkdirSync(dirname(path), { recursive: true });
    moveInto(draft, path, tries - 1);
  }
}

async function* onlyChunk(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield bytes;
}

function wholeAt(path: string): AsyncIterable<Uint8Array> | undefined {
  try {
    return onlyChunk(readFileSync(path));
  } catch (error) {
    return unlessMissing(error);
  }
}

/** One file at a time. A recursive `rm` starts on all of a folder's files at once, and holds them in memory. */
async function removeFilesIn(folder: string): Promise<void> {
  for await (const entry of (await opendir(folder).catch(unlessMissing)) ?? []) {
    const path = join(folder, entry.name);
    await (entry.isDirectory() ? removeFilesIn(path) : unlink(path).catch(unlessMissing));
  }
}

/** Files under `root`. Each is written in the `scratch` folder, then renamed into place. */
export class FolderBlobs implements Blobs {
  readonly #root: string;
  readonly #scratch: () => string;

  constructor(root: string, scratch: () => string) {
    this.#root = root;
    this.#scratch = scratch;
  }

  #path(key: string): string {
    checkBlobKey(key);
    return join(this.#root, key);
  }

  async put(key: string, body: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    const path = this.#path(key);
    const draft = join(this.#scratch(), randomToken());
    try {
      if (body instanceof Uint8Array && body.length < SMALL_BYTES) writeFileSync(draft, body);
      else await writeFile(draft, body);
      moveInto(draft, path);
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  }

  /** Every chunk lies in one buffer, which `put` has written before the next read. Fresh ones would pile up. */
  async *#chain(parts: string[]): AsyncGenerator<Uint8Array> {
    const buffer = Buffer.allocUnsafe(COPY_BYTES);
    for (const part of parts) {
      await using file = await open(this.#path(part));
      for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer))
        yield buffer.subarray(0, read.bytesRead);
    }
  }

  join(key: string, parts: string[]): Promise<void> {
    return this.put(key, this.#chain(parts));
  }

  async get(key: string, part?: BlobPart): Promise<AsyncIterable<Uint8Array> | undefined> {
    const size = statSync(this.#path(key), { throwIfNoEntry: false })?.size;
    if (size === undefined) return undefined;
    if (!part && size < SMALL_BYTES) return wholeAt(this.#path(key));
    const range = part && { start: part.start, end: part.start + part.length - 1 };
    return (await open(this.#path(key)).catch(unlessMissing))?.createReadStream(range);
  }

  async has(key: string): Promise<boolean> {
    return (await stat(this.#path(key)).catch(unlessMissing)) !== undefined;
  }

  /** A run may remove a file or a folder while it is being listed. */
  async *#listFolder(folder: string): AsyncGenerator<BlobInfo> {
    for await (const entry of (await opendir(folder).catch(unlessMissing)) ?? []) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) yield* this.#listFolder(path);
      const found = entry.isFile() && (await stat(path).catch(unlessMissing));
      if (found)
        yield { key: relative(this.#root, path).replaceAll(sep, '/'), bytes: found.size, modifiedAt: found.mtimeMs };
    }
  }

  async *list(prefix: string): AsyncGenerator<BlobInfo> {
    yield* this.#listFolder(this.#path(prefix));
  }

  async delete(key: string): Promise<void> {
    const path = this.#path(key);
    await rm(path, { force: true });
    // As on S3, a folder goes with its last file: BirdNET would take an empty one for a class.
    try {
      for (let folder = dirname(path); folder.length > this.#root.length; folder = dirname(folder)) rmdirSync(folder);
    } catch {}
  }

  async deletePrefix(prefix: string): Promise<boolean> {
    await removeFilesIn(this.#path(prefix));
    await rm(this.#path(prefix), { recursive: true, force: true });
    return true;
  }
}
