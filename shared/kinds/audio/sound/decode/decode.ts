import { setImmediate } from 'node:timers/promises';
import { ByteReader } from '../../crawl/wholeness/byte-reader.ts';
import { say } from '../../messages.ts';
import { type Sound, Undecodable } from '../sound.ts';
import { isAdts } from './adts.ts';
import { type Block, DecoderUnavailable, framesOf, refuseIfTooLong } from './block.ts';
import { decodeContainer } from './containers.ts';
import { decodeAdts, decodeMpeg, decodeOggFlac } from './frames.ts';
import { inOneShape, type Shape } from './one-shape.ts';
import { optimiseWebAssembly } from './optimise.ts';
import { splitSound, WALKERS } from './parts.ts';
import { decodePcm } from './pcm.ts';
import type { Pass } from './skipping.ts';

const PCM = /^(RIFF|RF64|BW64)....WAVE|^FORM....AIF[FC]/s;
const CONTAINER = /^(OggS|fLaC|.E\xdf\xa3|....(ftyp|moov))/s;
const OGG_FLAC = /^OggS.{25}FLAC/s;
const SIGNATURE_BYTES = 33;
const MPEG_FORMATS = /^mp[123]$/;
/** How far into a file its first frame is looked for. */
const SYNC_REACH = 64 * 1024;
const RATES = { least: 2000, most: 768_000 };
const MOST_CHANNELS = 64;
const MOST_BUSY_MS = 20;

/** Passes ID3 tags, and the zeros that some encoders put before the first frame. */
async function skipTags(file: ByteReader): Promise<void> {
  while (file.left > 0) {
    const head = await file.peek(SYNC_REACH);
    if (CONTAINER.test(head.toString('latin1', 0, 8))) return;
    const isTag = head.toString('latin1', 0, 3) === 'ID3';
    const start = head.findIndex((byte) => byte !== 0);
    if (isTag) await file.skip(10 + head.subarray(6, 10).reduce((size, byte) => size * 128 + (byte & 127), 0));
    else if (start === 0) return;
    else await file.skip(start < 0 ? SYNC_REACH : start);
  }
}

const isMpeg = (head: Buffer, { format }: Sound): boolean => head.readUInt16BE() >= 0xffe0 || MPEG_FORMATS.test(format);

async function partsOf(sound: Sound): Promise<Sound[]> {
  await using file = new ByteReader(sound.read(), sound.bytes);
  await skipTags(file);
  const head = await file.peek(SIGNATURE_BYTES);
  const text = head.toString('latin1');
  if (text.startsWith('OggS')) return splitSound(sound, file, WALKERS.ogg());
  if (PCM.test(text) || CONTAINER.test(text)) return [sound];
  if (isAdts(head)) return splitSound(sound, file, WALKERS.adts());
  return isMpeg(head, sound) ? splitSound(sound, file, WALKERS.mpeg()) : [sound];
}

async function* blocksOf(sound: Sound, pass?: Pass): AsyncGenerator<Block> {
  {
    await using file = new ByteReader(sound.read(), sound.bytes);
    await skipTags(file);
    const head = await file.peek(SIGNATURE_BYTES);
    const text = head.toString('latin1');
    if (PCM.test(text)) return yield* decodePcm(file);
    optimiseWebAssembly();
    if (OGG_FLAC.test(text)) return yield* decodeOggFlac(file);
    if (!CONTAINER.test(text)) {
      if (isAdts(head)) return yield* decodeAdts(file, head, pass);
      if (isMpeg(head, sound)) return yield* decodeMpeg(file, head);
      throw new Undecodable(say('format-undecodable', { format: sound.format }));
    }
  }
  yield* decodeContainer(sound, pass);
}

/** The blocks of one part, up to any damage that its decoder cannot pass. */
async function* readableBlocksOf(part: Sound, damages: unknown[], pass?: Pass): AsyncGenerator<Block> {
  try {
    for await (const block of blocksOf(part, pass)) {
      const { channelData, sampleRate } = block;
      if (framesOf(block) === 0) continue;
      if (!(sampleRate >= RATES.least && sampleRate <= RATES.most) || channelData.length > MOST_CHANNELS) return;
      yield block;
    }
  } catch (error) {
    if (error instanceof Undecodable || error instanceof DecoderUnavailable) throw error;
    damages.push(error);
  }
}

/** The highest rate and the most channels that any part begins with, so that none loses by being joined. */
async function widestShapeOf(parts: Sound[]): Promise<Shape> {
  const shape = { sampleRate: RATES.least, channels: 1 };
  for (const part of parts) {
    for await (const { sampleRate, channelData } of readableBlocksOf(part, [])) {
      shape.sampleRate = Math.max(shape.sampleRate, sampleRate);
      shape.channels = Math.max(shape.channels, channelData.length);
      break;
    }
  }
  return shape;
}

async function* joinedBlocksOf(sound: Sound, damages: unknown[], pass?: Pass): AsyncGenerator<Block> {
  const parts = await partsOf(sound);
  async function* blocks(): AsyncGenerator<Block> {
    // A pass counts its times from the start of the file, so only the first part can skip by it.
    for (const [index, part] of parts.entries()) yield* readableBlocksOf(part, damages, index === 0 ? pass : undefined);
  }
  yield* inOneShape(blocks(), parts.length > 1 ? await widestShapeOf(parts) : undefined);
}

/** The same sound, with the faults of its storage noted: a library may wrap or swallow them. */
function watched(sound: Sound, faults: unknown[], signal?: AbortSignal): Sound {
  async function* read(): AsyncGenerator<Uint8Array> {
    let paused = performance.now();
    try {
      for await (const chunk of sound.read()) {
        // A reader that searches through damage gives no block for long.
        if (performance.now() - paused > MOST_BUSY_MS) paused = await pause();
        signal?.throwIfAborted();
        yield chunk;
      }
    } catch (error) {
      faults.push(error);
      throw error;
    }
  }
  return { read, bytes: sound.bytes, format: sound.format };
}

async function pause(): Promise<number> {
  await setImmediate();
  return performance.now();
}

/**
 * The samples of a recording, as far as it is readable, in blocks of one rate and one number of channels.
 * There is at least one block, or else an `Undecodable`.
 */
export async function* decode(sound: Sound, signal?: AbortSignal, pass?: Pass): AsyncGenerator<Block> {
  const faults: unknown[] = [];
  const damages: unknown[] = [];
  let frames = 0;
  let paused = performance.now();
  try {
    for await (const block of joinedBlocksOf(watched(sound, faults, signal), damages, pass)) {
      if (performance.now() - paused > MOST_BUSY_MS) paused = await pause();
      if (signal?.aborted || faults.length > 0) break;
      if (framesOf(block) === 0) continue;
      frames += framesOf(block);
      refuseIfTooLong(frames / block.sampleRate);
      yield block;
    }
  } catch (error) {
    damages.push(error);
  }
  const damage = damages.at(-1);
  signal?.throwIfAborted();
  if (faults.length > 0) throw faults[0];
  if (damage instanceof Undecodable || damage instanceof DecoderUnavailable) throw damage;
  if (frames === 0)
    throw new Undecodable(say('no-sound-read', { format: sound.format }), {
      cause: damage,
    });
}
