import { deflateRawSync } from 'node:zlib';
import { randomToken } from '../digest.ts';
import type { Failure } from '../errors.ts';
import { say } from '../messages/crawling.ts';
import { Collection } from '../platform/collection.ts';
import { readPacked, writePacked } from '../platform/packed-blobs.ts';
import type { Ports } from '../platform/ports.ts';
import { freeMemory } from '../platform/v8-heap.ts';
import { layout } from '../projects/layout.ts';
import type { StoredRecord } from './record.ts';

/** A record that compresses to more than this goes to a blob: the table's limit is 400 KB, and it bills by the KB. */
const INLINE_BYTES = 64 * 1024;
const PAGE_SIZE = 100;
/** A page of records ends once their JSON is this long, which bounds the memory that it takes. */
const PAGE_LENGTH = 4 * 1024 * 1024;

type Slot = StoredRecord | { blob: string; url?: string };

export type RecordEdit = (
  current: StoredRecord | undefined,
) => StoredRecord | undefined | Promise<StoredRecord | undefined>;

/** A large record whose blob is gone. */
export interface LostRecord extends Failure {
  id: string;
  url: string;
}

/** About the length of a value's JSON, without its escapes. It costs far less than writing it. */
function leastLengthOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return String(value).length;
  let length = 0;
  for (const [key, inner] of Object.entries(value)) length += key.length + leastLengthOf(inner) + 4;
  return length;
}

const blobOf = (slot: Slot | undefined): string | undefined => (slot && 'blob' in slot ? slot.blob : undefined);

/** Keeps each record in an item of the table, or in a blob that its item names. */
export class RecordSlots {
  readonly items: Collection<Slot>;
  /** The lost records that reading has met, by id. They count as absent, so their pages can give them again. */
  readonly lost = new Map<string, LostRecord>();
  readonly #ports: Ports;
  readonly #project: string;

  constructor(ports: Ports, project: string) {
    this.#ports = ports;
    this.#project = project;
    this.items = new Collection(ports.table, `records#${project}`, 'sharded');
  }

  async #unpack(id: string, slot: Slot | undefined): Promise<{ record?: StoredRecord; length: number }> {
    if (!slot || !('blob' in slot)) return { record: slot, length: 0 };
    const json = await readPacked(this.#ports.blobs, slot.blob);
    if (json && json.length > PAGE_LENGTH) freeMemory();
    if (json) return { record: JSON.parse(json.toString()), length: json.length };
    // A writer removes the blob that it has replaced.
    const latest = await this.items.get(id);
    if (blobOf(latest) !== slot.blob) return this.#unpack(id, latest);
    this.lost.set(id, {
      id,
      url: slot.url ?? id,
      reason: 'record-lost',
      message: say('record-blob-lost', { file: slot.blob }),
    });
    return { length: 0 };
  }

  /** No two writes share a blob, so removing a replaced one can never take another's. */
  async #pack(record: StoredRecord): Promise<Slot> {
    if (leastLengthOf(record) < INLINE_BYTES) return record;
    const json = JSON.stringify(record);
    if (deflateRawSync(json, { level: 1 }).length < INLINE_BYTES) return record;
    const blob = layout.largeRecord(this.#project, `${record.extracted.id}-${randomToken()}`);
    await writePacked(this.#ports.blobs, blob, json);
    return { blob, url: record.extracted.url };
  }

  async get(id: string): Promise<StoredRecord | undefined> {
    return (await this.#unpack(id, await this.items.get(id))).record;
  }

  async change(id: string, edit: RecordEdit, isLikelyNew?: boolean): Promise<StoredRecord | undefined> {
    let standing: StoredRecord | undefined;
    let kept: string | undefined;
    const blobs = new Set<string | undefined>();
    const editSlot = async (slot: Slot | undefined): Promise<Slot | undefined> => {
      const { record } = await this.#unpack(id, slot);
      const next = await edit(record);
      const packed = next && (await this.#pack(next));
      standing = next ?? record;
      kept = blobOf(packed ?? slot);
      blobs.add(blobOf(slot)).add(blobOf(packed));
      return packed;
    };
    await this.items.change(id, editSlot, isLikelyNew);
    if (standing) this.lost.delete(id);
    for (const blob of blobs) if (blob && blob !== kept) await this.#ports.blobs.delete(blob);
    return standing;
  }

  async list(after?: string, prefix?: string): Promise<StoredRecord[]> {
    const records: StoredRecord[] = [];
    let length = 0;
    let last: string | undefined;
    for (const slot of await this.items.listLazily({ after, prefix, limit: PAGE_SIZE })) {
      const unpacked = await this.#unpack(slot.id, slot.value);
      if (unpacked.record) records.push(unpacked.record);
      last = slot.id;
      length += slot.length + unpacked.length;
      if (length >= PAGE_LENGTH) break;
    }
    return records.length === 0 && last ? this.list(last, prefix) : records;
  }
}
