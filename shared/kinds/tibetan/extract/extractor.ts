import type { Context, Extractor } from '../../../contract/extractor.ts';
import type { Failure } from '../../../errors.ts';
import type { Page } from '../../../html/page.ts';
import { ownTitleOf } from '../../../html/templates/titles.ts';
import { clip, textOf } from '../../../html/text.ts';
import type { Draft } from '../../../records/draft.ts';
import { say } from '../messages.ts';
import { bareUrlsIn } from './bare-urls.ts';
import { corpusTextOf } from './corpus-text.ts';
import { dateOf } from './date.ts';
import { decodeLegacy } from './decode.ts';
import type { Encoding } from './encodings.ts';
import { withWindowsHuaguang } from './huaguang.ts';
import { languageOfPage } from './language.ts';
import { countUnknown, PENDING, withPendingMarked } from './marks.ts';
import { comparableTextOf } from './normalise.ts';
import { lostStacksIn, unnamedFontsIn } from './pdf-faults.ts';
import { tibetanShareOf } from './share.ts';
import { countSyllables, spellingOf } from './spelling.ts';
import type { LinkedStylesheets } from './stylesheets.ts';
import { encodingsOf, type TableFiles } from './tables.ts';
import { type Transcript, transcribe } from './transcribe.ts';
import { unknownFontIn } from './unknown-font.ts';

/** A page is a document if this much of its main text is Tibetan, or if it has a passage of this many syllables. */
const MIN_SHARE = 0.25;
const MIN_SYLLABLES = 12;
/** From a page that somebody hands over, anything longer than a name or a greeting is wanted. */
const MIN_NAMED_SYLLABLES = 5;
const MAX_FIRST_LINE_TITLE = 100;

export interface TibetanGiven {
  tables?: TableFiles;
  sheets?: LinkedStylesheets;
}

/** What the crawl needs to know of a page. */
export interface TibetanFacts {
  /** The share of Tibetan in its main text, and its syllables, converted or not. */
  share: number;
  syllables: number;
  wantedSheets: string[];
}

const encodingsFor = (given?: TibetanGiven): Encoding[] => withWindowsHuaguang(encodingsOf(given?.tables));

const rounded = (share: number): number => Math.round(share * 1000) / 1000;

function warningOf({ lackingTables, lackingFaces }: Transcript): Failure {
  if (lackingTables.length > 0) {
    const message = say('needs-tables', { encodings: lackingTables.join(', ') });
    return { reason: 'needs-tables', message };
  }
  const message = say('needs-fonts', { encoding: String(lackingFaces) });
  return { reason: 'needs-fonts', message };
}

function textsOf(page: Page, context: Context): { main: string; prose: string } {
  const { ruled } = context;
  if (!ruled?.body) return corpusTextOf(page, context);
  const text = textOf(ruled.body);
  return { main: text, prose: text };
}

const amountIn = (text: string): Omit<TibetanFacts, 'wantedSheets'> => ({
  share: tibetanShareOf(text),
  syllables: countSyllables(text),
});

/** The first line with Tibetan in it, since a page number or another language may come first. */
function firstLineOf(body: string): string {
  const start = body.lastIndexOf('\n', body.search(/[\u0f40-\u0f6c]/)) + 1;
  return (clip(body.slice(start), MAX_FIRST_LINE_TITLE).split('\n')[0] as string).trim();
}

function draftOf(page: Page, text: string, share: number, { now, layout }: Context, transcript: Transcript): Draft {
  const { encodings, lackingTables, lackingFaces } = transcript;
  const isPending = (lackingTables.length > 0 || lackingFaces !== undefined) && text.includes(PENDING);
  const body = isPending ? withPendingMarked(text) : text;
  const { syllables, wellFormed } = spellingOf(body);
  const fields = {
    title: withPendingMarked(ownTitleOf(page, layout)) || firstLineOf(body),
    date: dateOf(page, body, now),
    language: languageOfPage(page, body),
    encodings,
    converted: !isPending,
    syllables,
    wellFormed: syllables > 0 ? rounded(wellFormed / syllables) : null,
    unknownCodes: countUnknown(body),
    tibetanShare: rounded(share),
    body,
  };
  if (isPending) return { url: page.url.href, fields };
  const content = comparableTextOf(body);
  return { url: page.url.href, fields, content, similar: { text: content, action: 'drop' } };
}

export const tibetanExtractor: Extractor<TibetanGiven, TibetanFacts, Transcript> = {
  decode: (bytes, charsets, given) => decodeLegacy(bytes, charsets, encodingsFor(given)),
  transcribe: (page, decoded, given) => transcribe(page, decoded, encodingsFor(given), given?.sheets),
  fromPage(page, context) {
    const { transcript } = context;
    if (!transcript) throw new Error('The page has not been transcribed.');
    const links = [...context.links, ...bareUrlsIn(page.text)];
    const { main, prose } = transcript.encodings.length > 0 ? textsOf(page, context) : { main: '', prose: '' };
    const amount = amountIn(main);
    const facts: TibetanFacts = { ...amount, wantedSheets: transcript.wantedSheets };
    const { share, syllables } = prose === main ? amount : amountIn(prose);
    if (share < MIN_SHARE && syllables < (context.isNamed ? MIN_NAMED_SYLLABLES : MIN_SYLLABLES))
      return { drafts: [], links, facts, warning: unnamedFontsIn(page) ?? unknownFontIn(page.text) };
    const draft = draftOf(page, prose, share, context, transcript);
    const lost = lostStacksIn(page, transcript, prose);
    // It must not stand for a sound copy of the same text.
    if (lost) {
      const fields = { ...draft.fields, wellFormed: rounded(lost.share), lostStacks: true };
      return { drafts: [{ url: draft.url, fields }], links, facts, warning: lost.warning };
    }
    const warning = draft.fields.converted ? unknownFontIn(page.text) : warningOf(transcript);
    return { drafts: [draft], links, facts, warning };
  },
};
