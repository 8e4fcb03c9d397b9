import { describe, expect, test } from 'vitest';
import { formatOfConfig } from '../../../../shared/kinds/audio/sound/decode/adts.ts';
import { decode } from '../../../../shared/kinds/audio/sound/decode/decode.ts';
import { Undecodable } from '../../../../shared/kinds/audio/sound/sound.ts';
import { asWav } from '../../../../shared/kinds/audio/sound/wav.ts';
import { signal, soundOf, wavOf } from '../../../support/soundscapes.ts';
import { bytesOf, CODING_LOSS_DB, decoded, errorDb, fileOf, SWEEP_SECONDS, SWEEPS, sweepAt } from './files.ts';

const ADTS_DELAY = 1024 / 48_000;

describe.each(SWEEPS)('%s', (name) => {
  test('gives both channels, each sample at its time', async () => {
    const { channels, sampleRate, seconds } = await decoded(fileOf(name));
    const delay = name.endsWith('.aac') ? ADTS_DELAY : 0;
    expect(channels).toHaveLength(2);
    expect(seconds - delay).toBeGreaterThanOrEqual(SWEEP_SECONDS);
    expect(seconds - delay).toBeLessThan(SWEEP_SECONDS + 0.04);
    for (const [at, samples] of channels.entries())
      expect(errorDb(samples, sampleRate, (time) => sweepAt[at](time - delay), 0.1, 3.9)).toBeLessThan(CODING_LOSS_DB);
  });

  test('gives the same samples within a span when a second pass skips the rest', async () => {
    const shapes = [];
    const whole = await decoded(fileOf(name), { shapes, spans: [] });
    const part = await decoded(fileOf(name), { shapes, spans: [{ start: 3.85, end: 4 }] });
    expect(part.seconds).toBe(whole.seconds);
    const wholeAt = (time) => whole.channels[0][Math.round(time * whole.sampleRate)];
    expect(errorDb(part.channels[0], part.sampleRate, wholeAt, 3.85, 3.99)).toBeLessThan(-60);
  });

  test('becomes a WAV of the same samples', async () => {
    const source = await decoded(fileOf(name));
    const copy = await decoded(soundOf(Buffer.concat(await Array.fromAsync(asWav(fileOf(name))))));
    expect([copy.sampleRate, copy.seconds]).toEqual([source.sampleRate, source.seconds]);
    expect(copy.channels[1].every((sample, at) => Math.abs(sample - source.channels[1][at]) < 2 ** -15)).toBe(true);
  });
});

test('a second pass leaves out what is far from every span', async () => {
  const shapes = [];
  await decoded(fileOf('sweep.m4a'), { shapes, spans: [] });
  const { channels } = await decoded(fileOf('sweep.m4a'), { shapes, spans: [{ start: 3.85, end: 4 }] });
  expect(channels[0].subarray(0, 48_000).some(Boolean)).toBe(false);
});

test.each(['tone.aiff', 'tone.webm', 'tone.m4a', 'tone.aac', 'tone.mp3'])(
  '%s gives one channel of sound',
  async (name) => {
    const { channels } = await decoded(fileOf(name));
    expect(channels.map((samples) => samples.some((sample) => sample > 0.05))).toEqual([true]);
  },
);

test('the bytes decide the format, behind an ID3 tag too', async () => {
  const tag = Buffer.concat([Buffer.from('ID3\x04\0\0\0\0\0\x64', 'latin1')], 110);
  for (const name of ['sweep.mp3', 'sweep.aac', 'sweep.flac'])
    expect((await decoded(soundOf(Buffer.concat([tag, bytesOf(name)]), 'wav'))).seconds).toBeCloseTo(4, 1);
});

test("HE-AAC's configuration is read as the plain type and rate within it", () => {
  expect(formatOfConfig(Buffer.from('2b920800', 'hex'))).toEqual({ objectType: 2, rateIndex: 7, channelConfig: 2 });
});

const CODINGS = {
  '8 bits': [1, 1, (bytes, value, at) => bytes.writeUInt8(value * 2 ** 7 + 128, at)],
  '16 bits': [1, 2, (bytes, value, at) => bytes.writeInt16LE(value * 2 ** 15, at)],
  '24 bits': [1, 3, (bytes, value, at) => bytes.writeIntLE(value * 2 ** 23, at, 3)],
  '32 bits': [1, 4, (bytes, value, at) => bytes.writeInt32LE(value * 2 ** 31, at)],
  floats: [3, 4, (bytes, value, at) => bytes.writeFloatLE(value, at)],
  doubles: [3, 8, (bytes, value, at) => bytes.writeDoubleLE(value, at)],
};

function chunkOf(name, body) {
  const header = Buffer.from(`${name}____`);
  header.writeUInt32LE(body.length, 4);
  return Buffer.concat([header, body], 8 + body.length + (body.length % 2));
}

function stereoWav([tag, width, write], values, isExtensible) {
  const format = Buffer.alloc(isExtensible ? 40 : 16);
  format.writeUInt16LE(isExtensible ? 0xfffe : tag);
  format.writeUInt16LE(2, 2);
  format.writeUInt32LE(8000, 4);
  format.writeUInt16LE(width * 8, 14);
  if (isExtensible) format.writeUInt16LE(tag, 24);
  const data = Buffer.alloc(values.length * width);
  for (const [at, value] of values.entries()) write(data, value, at * width);
  const note = chunkOf('note', Buffer.from('odd'));
  return chunkOf(
    'RIFF',
    Buffer.concat([Buffer.from('WAVE'), note, chunkOf('fmt ', format), chunkOf('data', data), note]),
  );
}

test.each(Object.keys(CODINGS))('a WAV of %s is read exactly, plain or extensible', async (coding) => {
  for (const isExtensible of [false, true]) {
    const { channels } = await decoded(soundOf(stereoWav(CODINGS[coding], [0.5, -1, -0.25, 0.75], isExtensible)));
    expect(channels).toEqual([Float32Array.of(0.5, -0.25), Float32Array.of(-1, 0.75)]);
  }
});

test('a WAV whose recorder never wrote its size is read to its end', async () => {
  const wav = wavOf(signal(1, 8000, sweepAt[0]), 8000).fill(0, 40, 44);
  expect((await decoded(soundOf(wav))).seconds).toBe(1);
});

test('a coding without a decoder is named', async () => {
  await expect(decoded(soundOf(stereoWav([2, 1, () => {}], [0, 0])))).rejects.toThrow('WAV format 2');
  await expect(decoded(fileOf('tone.wma'))).rejects.toThrow('(wma) has no decoder');
});

test.each(['sweep.mp3', 'sweep.m4a', 'sweep.ogg'])('a fault of the storage is not blamed on %s', async (name) => {
  const bytes = bytesOf(name);
  const fault = new Error('The connection was reset.');
  async function* read() {
    yield bytes.subarray(0, bytes.length / 2);
    throw fault;
  }
  await expect(decoded({ ...fileOf(name), read })).rejects.toBe(fault);
});

test('an abort ends the decoding with its reason', async () => {
  const reason = new Error('The turn is over.');
  await expect(Array.fromAsync(decode(fileOf('sweep.flac'), AbortSignal.abort(reason)))).rejects.toBe(reason);
});

test('a recording of over six hours is refused before it is read', async () => {
  const head = wavOf(new Float32Array(100_000), 8000).fill(0, 40, 44);
  await expect(decoded({ ...soundOf(head), bytes: 7 * 3600 * 16_000 })).rejects.toThrow(Undecodable);
});

test.each([
  ['tone.mp3', 'sweep.mp3', 0],
  ['tone.aac', 'sweep.aac', 1024 / 48_000],
  ['tone.ogg', 'sweep.opus', 0],
  ['sweep.opus', 'sweep.ogg', 0],
])('%s joined to %s is decoded to its end, at the higher rate', async (first, second, delay) => {
  const [before, after] = [await decoded(fileOf(first)), await decoded(fileOf(second))];
  const { channels, sampleRate, seconds } = await decoded(fileOf(first, Buffer.concat([first, second].map(bytesOf))));
  expect(sampleRate).toBe(48_000);
  expect(seconds).toBeCloseTo(before.seconds + after.seconds, 3);
  const valueAt = (time) => sweepAt[0](time - before.seconds - delay);
  expect(errorDb(channels[0], sampleRate, valueAt, before.seconds + 0.1, seconds - 0.2)).toBeLessThan(CODING_LOSS_DB);
});

test('MP3 files of one rate that are joined are decoded to their end', async () => {
  const { seconds } = await decoded(fileOf('sweep.mp3', Buffer.concat(['sweep.mp3', 'sweep.mp3'].map(bytesOf))));
  expect(seconds).toBeCloseTo(2 * SWEEP_SECONDS, 0);
});
