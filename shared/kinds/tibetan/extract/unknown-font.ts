// Text in a font that has no table still has the rhythm of Tibetan: short syllables that recur, with one sign between them.
import type { Failure } from '../../../errors.ts';
import { say } from '../messages.ts';

const LEAST_SYLLABLES = 20;
const LEAST_DIFFERENT_SYLLABLES = 10;
/** The dot is about one character in four. */
const DOT_SHARE = { least: 0.15, most: 0.45 };
/** Particles recur, as the items of a list do not. */
const MOST_DIFFERENT_SHARE = 0.95;
const MAX_SYLLABLE_LENGTH = 6;
const LEAST_SHORT_SHARE = 0.85;
/** Only this much of a line is judged. */
const MAX_LINE_LENGTH = 2000;
/** Letters, soft hyphens and the signs that part the items of a list. A Chinese character may be a double-byte font's dot. */
const NO_DOT = /[\s\w,;:|/\\%&=+"()\xad·•\u0100-\u33ff\uac00-\ud7af\ufe30-\uffff]/;
const CONVERTED = /[\u0f00-\u0fff\ufffd]/;

function dotOf(line: string): string | undefined {
  const counts = new Map<string, number>();
  let [commonest, most] = ['', 0];
  for (const character of line) {
    const count = (counts.get(character) ?? 0) + 1;
    counts.set(character, count);
    if (count > most && character !== ' ') [commonest, most] = [character, count];
  }
  const share = most / line.length;
  return most > 2 && share >= DOT_SHARE.least && share <= DOT_SHARE.most && !NO_DOT.test(commonest)
    ? commonest
    : undefined;
}

/** Numbers, and Chinese words with hyphens between them, are no syllables. */
const isSyllable = (piece: string, dot: string): boolean =>
  piece.length > 0 &&
  piece.length <= MAX_SYLLABLE_LENGTH &&
  !/^\d\d/.test(piece) &&
  (dot > '\xff' || !/[\u0400-\u1fff\u3000-\ud7ff]/.test(piece));

/** Whether a page, once all that has a table is converted, still has a passage that is built like Tibetan. */
export function unknownFontIn(text: string): Failure | undefined {
  const passages = new Map<string, string[]>();
  for (const whole of text.split('\n')) {
    const line = whole.slice(0, MAX_LINE_LENGTH);
    const dot = CONVERTED.test(line) ? undefined : dotOf(line);
    if (!dot) continue;
    const pieces = line.trim().replaceAll(`${dot} `, dot).replaceAll(' ', dot).split(dot);
    if (pieces.at(-1) === '') pieces.pop();
    const syllables = pieces.filter((piece) => isSyllable(piece, dot));
    if (syllables.length < pieces.length * LEAST_SHORT_SHARE) continue;
    const passage = passages.get(dot) ?? [];
    passages.set(dot, passage);
    passage.push(...syllables);
    const different = new Set(passage).size;
    if (
      passage.length >= LEAST_SYLLABLES &&
      different >= LEAST_DIFFERENT_SYLLABLES &&
      different <= passage.length * MOST_DIFFERENT_SHARE
    )
      return { reason: 'needs-fonts', message: say('font-unknown') };
    // This keeps the time in proportion to the page.
    if (passage.length > LEAST_SYLLABLES * 10) passage.length = 0;
  }
  return undefined;
}
