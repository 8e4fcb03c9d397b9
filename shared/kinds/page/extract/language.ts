import type { Page } from '../../../html/page.ts';

const SAMPLED_CHARACTERS = 3000;
/** Each of these scripts is written by one main language, and its characters carry more than a Latin letter does. */
const SCRIPTS = [
  { language: 'ja', pattern: /[\p{sc=Hiragana}\p{sc=Katakana}]/gu, share: 0.1 },
  { language: 'ko', pattern: /\p{sc=Hangul}/gu, share: 0.3 },
  { language: 'bo', pattern: /\p{sc=Tibetan}/gu, share: 0.4 },
  { language: 'zh', pattern: /\p{sc=Han}/gu, share: 0.3 },
  { language: 'th', pattern: /\p{sc=Thai}/gu, share: 0.4 },
];
/** All those scripts lie in these ranges, and the punctuation of Latin text does not. */
const ANY_OF_THEM = /[\u0e00-\u11ff\u2e80-\uffff]/;

function languageOfScript(text: string): string | undefined {
  const sample = text.slice(0, SAMPLED_CHARACTERS);
  if (!ANY_OF_THEM.test(sample)) return undefined;
  const letters = sample.replace(/[\0-@[-`{-\xbf]+/g, '');
  return SCRIPTS.find(({ pattern, share }) => (letters.match(pattern)?.length ?? 0) > letters.length * share)?.language;
}

/** The declared language, unless the script says otherwise: templates often leave `lang="en"` on a Chinese page. */
export function languageOf(page: Page, text = page.text): string | null {
  const html = page.named('html')[0]?.attribs;
  const typed = html?.lang || html?.['xml:lang'] || page.meta('content-language')[0] || '';
  const declared = /^[a-z]{2,3}(-[a-z\d]{2,8})*\b/i.exec(typed.trim().replaceAll('_', '-'))?.[0];
  const seen = languageOfScript(text);
  return (seen && (!declared || /^en\b/i.test(declared)) ? seen : declared) ?? null;
}
