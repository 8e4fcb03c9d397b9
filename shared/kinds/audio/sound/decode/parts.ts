// Files that were joined end to end. A decoder reads only one stream, so each part needs its own.
import { ByteReader } from '../../crawl/wholeness/byte-reader.ts';
import { say } from '../../messages.ts';
import { type Sound, Undecodable } from '../sound.ts';
import { isAdts, lengthOfFrame } from './adts.ts';

/** A file is read from its start for each part. */
const MOST_PARTS = 100;
const WINDOW_BYTES = 128 * 1024;
/** Enough for the frames that confirm a format, or for the header of an Ogg page. */
const LOOKAHEAD_BYTES = 32 * 1024;
/** Other data may look like one frame, but not like this many in a row. */
const CONFIRMING_FRAMES = 3;

const MPEG_1_RATES = [44_100, 48_000, 32_000];
/** By the two bits of the version: 2.5, none, 2 and 1. */
const MPEG_RATE_DIVISORS = [4, 0, 2, 1];
const KILOBITS = {
  layer2: [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  layer3: [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  lowRates: [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
};

interface Frame {
  length: number;
  /** The bits of its header that stay the same within a stream. */
  format: number;
}

/** Tells the length of the frame or page at an offset, and whether a new stream begins with it. */
type Walker = (bytes: Buffer, at: number) => { length: number; isFirst: boolean } | undefined;

function mpegFrameAt(bytes: Buffer, at: number): Frame | undefined {
  const header = bytes.readUInt32BE(at);
  const [divisor, layer] = [MPEG_RATE_DIVISORS[(header >> 19) & 3], 4 - ((header >> 17) & 3)];
  const rate = MPEG_1_RATES[(header >> 10) & 3];
  if (header >>> 21 !== 0x7ff || !divisor || !rate || (layer !== 2 && layer !== 3)) return undefined;
  const kilobits = KILOBITS[divisor > 1 ? 'lowRates' : (`layer${layer}` as const)][(header >> 12) & 15];
  if (!kilobits) return undefined;
  const samples = layer === 3 && divisor > 1 ? 576 : 1152;
  const length = Math.floor((samples * kilobits * 125 * divisor) / rate) + ((header >> 9) & 1);
  return { length, format: header & 0x1e0c00 };
}

function adtsFrameAt(bytes: Buffer, at: number): Frame | undefined {
  const length = isAdts(bytes, at) ? lengthOfFrame(bytes, at) : 0;
  return length > 0 ? { length, format: bytes.readUInt32BE(at) & 0xfffdc0 } : undefined;
}

function walkerOfFrames(frameAt: (bytes: Buffer, at: number) => Frame | undefined): Walker {
  let format: number | undefined;
  return (bytes, at) => {
    const frame = frameAt(bytes, at);
    if (!frame || frame.format === format) return frame && { length: frame.length, isFirst: false };
    for (let [count, next] = [1, at + frame.length]; count < CONFIRMING_FRAMES; count++) {
      const following = frameAt(bytes, next);
      if (following?.format !== frame.format) return undefined;
      next += following.length;
    }
    const isFirst = format !== undefined;
    format = frame.format;
    return { length: frame.length, isFirst };
  };
}

/** The tracks of one Ogg stream all begin before any of them goes on (RFC 3533, section 4). */
function walkerOfPages(): Walker {
  let isUnderWay = false;
  return (bytes, at) => {
    if (bytes.readUInt32BE(at) !== 0x4f67_6753) return undefined;
    const sizes = bytes.subarray(at + 27, at + 27 + bytes.readUInt8(at + 26));
    const begins = (bytes.readUInt8(at + 5) & 2) !== 0;
    const isFirst = begins && isUnderWay;
    isUnderWay = !begins;
    return { length: sizes.reduce((sum, size) => sum + size, 27 + sizes.length), isFirst };
  };
}

export const WALKERS = {
  mpeg: () => walkerOfFrames(mpegFrameAt),
  adts: () => walkerOfFrames(adtsFrameAt),
  ogg: walkerOfPages,
};

function sliceOfSound(sound: Sound, start: number, end: number): Sound {
  async function* read(): AsyncGenerator<Uint8Array> {
    await using file = new ByteReader(sound.read(), end);
    await file.skip(start);
    while (file.left > 0) yield await file.take(Math.min(WINDOW_BYTES, file.left));
  }
  return { read, bytes: end - start, format: sound.format };
}

/** `file` reads the sound, and stands at its first frame or page. */
export async function splitSound(sound: Sound, file: ByteReader, walk: Walker): Promise<Sound[]> {
  const starts = [0];
  while (file.left > 0) {
    const bytes = await file.peek(WINDOW_BYTES + LOOKAHEAD_BYTES);
    let at = 0;
    while (at < Math.min(WINDOW_BYTES, file.left)) {
      const found = walk(bytes, at);
      if (found?.isFirst && starts.push(sound.bytes - file.left + at) > MOST_PARTS)
        throw new Undecodable(say('sound-of-many-parts', { limit: MOST_PARTS }));
      at += found?.length ?? 1;
    }
    await file.skip(at);
  }
  if (starts.length === 1) return [sound];
  return starts.map((start, index) => sliceOfSound(sound, start, starts[index + 1] ?? sound.bytes));
}
