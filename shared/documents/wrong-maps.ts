// A PDF's font may map its glyphs to the wrong characters. Only the text that comes out can show that.
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { say } from '../messages/documents.ts';
import { DocumentFault } from './faults.ts';
import { unreadTibetanIn } from './unread-tibetan.ts';

/** The text is judged in stretches, since only one of its fonts may be wrong. */
const STRETCH = { words: 60, characters: 100 };
const MOST_UNSPEAKABLE_SHARE = 0.4;
const LEAST_EVERYDAY_SHARE = 0.5;
/** No vowel, five consonants in a row, or a change to capitals twice within the word. */
const UNSPEAKABLE = /^[^aeiouyAEIOUY]+$|[^aeiouyAEIOUY]{5}|[a-z][A-Z].*[a-z][A-Z]/;
/** The first and last lead byte of the everyday characters in each standard: simplified, traditional and Japanese. */
const EVERYDAY_ROWS = { gbk: [0xb0, 0xd7], big5: [0xa4, 0xc6], 'euc-jp': [0xb0, 0xcf] } as const;

let everyday: Set<string> | undefined;

function everydayCharacters(): Set<string> {
  const texts = Object.entries(EVERYDAY_ROWS).map(([encoding, [first, last]]) => {
    const bytes: number[] = [];
    for (let lead = first; lead <= last; lead++)
      for (let trail = encoding === 'big5' ? 0x40 : 0xa1; trail < 0xff; trail++)
        if (trail < 0x7f || trail > 0xa0) bytes.push(lead, trail);
    return legacyHookDecode(Buffer.from(bytes), encoding);
  });
  return new Set(texts.join(''));
}

function isRare(character: string): boolean {
  everyday ??= everydayCharacters();
  return !everyday.has(character);
}

/** Whether any stretch of different items has more odd ones than a share. Repeats are passed over, as in a table of codes. */
function hasOddStretch(
  items: Iterable<RegExpExecArray>,
  size: number,
  isOdd: (item: string) => boolean,
  share: number,
): boolean {
  const stretch = new Set<string>();
  for (const [item] of items) {
    if (stretch.add(item).size < size) continue;
    if ([...stretch].filter(isOdd).length > size * share) return true;
    stretch.clear();
  }
  return false;
}

/** Whether some of a text's Latin words or Chinese characters are those of no language. */
function wrongMapIn(text: string): DocumentFault | undefined {
  const words = text.matchAll(/(?<![\p{L}\p{M}])[A-Za-z]{4,40}(?![\p{L}\p{M}])/gu);
  const isWrong =
    hasOddStretch(words, STRETCH.words, (word) => UNSPEAKABLE.test(word), MOST_UNSPEAKABLE_SHARE) ||
    hasOddStretch(text.matchAll(/[\u3400-\u9fff]/g), STRETCH.characters, isRare, 1 - LEAST_EVERYDAY_SHARE);
  return isWrong ? new DocumentFault('document-unmapped-font', say('looks-wrongly-mapped')) : undefined;
}

/** What only a document's text shows to be wrong with it. Of the formats, only PDF and OFD map glyphs to characters. */
export const misreadingIn = (text: string, format: string): DocumentFault | undefined =>
  unreadTibetanIn(text) ?? (format === 'pdf' || format === 'ofd' ? wrongMapIn(text) : undefined);
