// Saves a lane's next turn from looking up again the links that its earlier turns have claimed.
import { digest, randomToken } from '../digest.ts';
import { readPacked, writePacked } from '../platform/packed-blobs.ts';
import type { Blobs } from '../platform/ports.ts';
import { layout } from '../projects/layout.ts';
import type { LaneId, LaneNotes } from './lanes.ts';

/** In a process, for all lanes together. The oldest go first. */
const MAX_KEPT = 50_000;
/** Writing a blob and reading it again cost as much as this many lookups. */
const LOOKUPS_A_BLOB = 43;

const kept = new Map<string, string[]>();
let count = 0;

function take(token: string): string[] | undefined {
  const ids = kept.get(token);
  kept.delete(token);
  count -= ids?.length ?? 0;
  return ids;
}

function keep(ids: string[]): string {
  const token = randomToken();
  if (ids.length > 0) kept.set(token, ids);
  count += ids.length;
  for (const oldest of kept.keys()) if (count > MAX_KEPT) take(oldest);
  return token;
}

const keyOf = ({ project, host }: LaneId): string => layout.metUrls(project, digest(host));

/**
 * The ids that the last turn left in this process, or else those that some turn left in the lane's blob. Either counts
 * only under a token in the lane's notes, so notes from a crash, a backup or another run are never misled.
 */
export async function recallMetUrls(blobs: Blobs, lane: LaneId, notes: LaneNotes): Promise<string[]> {
  const inMemory = take(notes.metUrls ?? '');
  if (inMemory || !notes.savedUrls) return inMemory ?? [];
  const [token, ...ids] = (await readPacked(blobs, keyOf(lane)))?.toString().split('\n') ?? [];
  return token === notes.savedUrls ? ids : [];
}

/** `needless` counts the turn's lookups that found a URL claimed already. The blob is written once they outweigh it. */
export async function passOnMetUrls(
  blobs: Blobs,
  lane: LaneId,
  notes: LaneNotes,
  ids: string[],
  needless: number,
): Promise<void> {
  notes.metUrls = keep(ids);
  if (needless < LOOKUPS_A_BLOB) return;
  await writePacked(blobs, keyOf(lane), [notes.metUrls, ...ids].join('\n'));
  notes.savedUrls = notes.metUrls;
}
