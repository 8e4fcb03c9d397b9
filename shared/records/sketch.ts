import { digest } from '../digest.ts';

// MinHash over runs of four words. Texts that share 80% of their runs share a band 98.6% of the time, and 90% 99.96%.
const HASHES = 96;
const BANDS = 6;
const HASHES_IN_BAND = 3;
export const WORDS_IN_RUN = 4;
const SIMILAR_SHARE = 0.7;
/** Shorter texts, such as notices made from one template, differ in the very words that matter. */
const MIN_WORDS = 40;
/** Comparing two texts takes a hundred times their size in memory. */
const MAX_LENGTH = 500_000;

/** Chinese and Japanese count a character as a word, and Tibetan a syllable. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[[\p{L}\p{M}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]{1,64}/gv;

export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return (second ^ (second >>> 16)) >>> 0;
}

function hashOfWord(word: string): number {
  let hash = 0;
  for (let index = 0; index < word.length; index++) hash = mix(hash + word.charCodeAt(index));
  return hash;
}

/** A short text from which the likeness of two long ones can be told. Returns undefined if the text is too short or too long to judge. */
export function sketchOf(text: string): string | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const words = Uint32Array.from(wordsOf(text), hashOfWord);
  if (words.length < MIN_WORDS) return undefined;
  const least = new Uint32Array(HASHES).fill(0xffffffff);
  for (let end = WORDS_IN_RUN; end <= words.length; end++) {
    let run = 0;
    for (let at = end - WORDS_IN_RUN; at < end; at++) run = mix(run + (words[at] as number));
    for (let index = 0; index < HASHES; index++) {
      const hash = mix((run + Math.imul(index, 0x9e3779b9)) | 0);
      if (hash < (least[index] as number)) least[index] = hash;
    }
  }
  const packed = Buffer.alloc(HASHES * 2);
  for (const [index, hash] of least.entries()) packed.writeUInt16BE(hash & 0xffff, index * 2);
  return packed.toString('base64');
}

/** Keys that similar texts are likely to share. */
export function bandsOf(sketch: string): string[] {
  const bytes = Buffer.from(sketch, 'base64');
  const width = HASHES_IN_BAND * 2;
  return Array.from({ length: BANDS }, (_, band) =>
    digest(band + bytes.toString('hex', band * width, (band + 1) * width)),
  );
}

export function areSimilar(a: string, b: string): boolean {
  const [first, second] = [Buffer.from(a, 'base64'), Buffer.from(b, 'base64')];
  let same = 0;
  for (let at = 0; at < HASHES * 2; at += 2) if (first.readUInt16BE(at) === second.readUInt16BE(at)) same++;
  return same >= HASHES * SIMILAR_SHARE;
}
