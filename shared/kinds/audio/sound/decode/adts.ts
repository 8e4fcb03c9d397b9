// ADTS: AAC as a row of frames, each with a header of seven bytes (ISO/IEC 14496-3).

import type { ByteReader } from '../../crawl/wholeness/byte-reader.ts';
import { say } from '../../messages.ts';
import { Undecodable } from '../sound.ts';

/** What a header says of the whole stream. */
export interface AacFormat {
  objectType: number;
  rateIndex: number;
  channelConfig: number;
}

const HEADER_BYTES = 7;
const MOST_FRAME_BYTES = 2 ** 13 - 1;
const RATES = [96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000, 11_025, 8000, 7350];
/** HE-AAC in its two versions, which wrap a plainer type. The decoder also finds them without being told. */
const WRAPPING_TYPES = [5, 29];
const LAST_ADTS_TYPE = 4;

/** The rate without HE-AAC, which doubles it. */
export function coreRateOf({ objectType, rateIndex, channelConfig }: AacFormat): number {
  const rate = RATES[rateIndex];
  if (rate && objectType >= 1 && objectType <= LAST_ADTS_TYPE && channelConfig >= 1 && channelConfig <= 7) return rate;
  throw new Undecodable(say('aac-unsupported'));
}

/** Reads the AudioSpecificConfig that a container gives. */
export function formatOfConfig(config: Buffer): AacFormat {
  const bits = Buffer.concat([config], 4).readUInt32BE();
  const objectType = WRAPPING_TYPES.includes(bits >>> 27) ? (bits >>> 10) & 31 : bits >>> 27;
  return { objectType, rateIndex: (bits >>> 23) & 15, channelConfig: (bits >>> 19) & 15 };
}

export const isAdts = (bytes: Buffer, at = 0): boolean => (bytes.readUInt16BE(at) & 0xfff6) === 0xfff0;

export const lengthOfFrame = (bytes: Buffer, at = 0): number => (bytes.readUInt32BE(at + 3) >>> 13) & MOST_FRAME_BYTES;

export function formatOfFrame(frame: Buffer): AacFormat {
  const bits = frame.readUInt16BE(2);
  return { objectType: (bits >> 14) + 1, rateIndex: (bits >> 10) & 15, channelConfig: (bits >> 6) & 7 };
}

/** A container's packet with a header before it. One that is too long for a frame is damaged, and is cut short. */
export function frameOf(packet: Uint8Array, { objectType, rateIndex, channelConfig }: AacFormat): Buffer {
  const length = Math.min(HEADER_BYTES + packet.length, MOST_FRAME_BYTES);
  const frame = Buffer.concat([Buffer.from([0xff, 0xf1, 0, 0, 0, 0, 0xfc]), packet], length);
  frame.writeUInt16BE(((objectType - 1) << 14) | (rateIndex << 10) | (channelConfig << 6) | (length >> 11), 2);
  frame.writeUInt16BE(((length & 0x7ff) << 5) | 0x1f, 4);
  return frame;
}

/** The frames that have the first one's format. Whatever lies between them, such as a tag or damage, is passed over. */
export async function* framesIn(file: ByteReader): AsyncGenerator<Buffer> {
  const signature = Buffer.from(await file.peek(3));
  while (file.left > HEADER_BYTES) {
    const header = await file.peek(HEADER_BYTES);
    const length = lengthOfFrame(header);
    if (header.subarray(0, 3).equals(signature) && length > HEADER_BYTES && length <= file.left)
      yield await file.take(length);
    else {
      const next = (await file.peek(MOST_FRAME_BYTES)).indexOf(signature, 1);
      await file.skip(next < 0 ? MOST_FRAME_BYTES - signature.length : next);
    }
  }
}
