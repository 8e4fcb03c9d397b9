// All that must be known of the whole corpus to write any one document's part of it.
import { textIn } from '../../../json.ts';
import type { CrawlRecord } from '../../../records/record.ts';
import type { SentenceSettings } from '../settings.ts';
import type { Omission, SentenceCounts, Split } from '../state.ts';
import { type Paragraph, paragraphsOf, type Sentence } from './document.ts';
import { type KeyTable, valueAt } from './keys.ts';
import { fingerprintOf } from './precedence.ts';
import { type TextList, textAt } from './text-list.ts';

/** A shorter repeat within new text is a set phrase. It stays, unless it would leak into another split. */
const MIN_REPEAT_SYLLABLES = 30;

/** It is plain data, so that it can be saved. Documents are known by their numbers, which follow their ids. */
export interface Plan {
  /** The number of each document, by the fingerprint of its id and text. */
  numbers: KeyTable;
  /** The sum of those fingerprints, by which two plans show that they are of the same documents. */
  fingerprint: number;
  /** Each document's split, or why it is left out whole. */
  places: (Split | Omission)[];
  /** The documents that have a split but no sentence left, and why. */
  emptied: Map<number, Omission>;
  /** How many lines of its split's file come before each document, and how many are its own. */
  linesBefore: number[];
  lines: number[];
  /** The document that holds each repeated paragraph and sentence, by its key. One that is not here is no repeat. */
  holders: KeyTable;
  /** The documents that have each repeated paragraph, as linked lists: the last link by the paragraph's key. */
  lastLinks: KeyTable;
  links: { documents: number[]; previous: number[] };
  /** The addresses of the documents in those lists, and the position of each document's. */
  urls: TextList;
  urlPositions: number[];
  frequencies: Map<string, number>;
  counts: SentenceCounts;
}

export const documentKeyOf = ({ id, body }: CrawlRecord): number => fingerprintOf(`${id} ${textIn(body)}`);

/** Returns undefined for a record whose text has changed since the plan was made, as it could leak between splits. */
export const numberOf = (plan: Plan, record: CrawlRecord): number | undefined =>
  valueAt(plan.numbers, documentKeyOf(record));

export const isSplit = (place: Split | Omission | undefined): place is Split =>
  place === 'train' || place === 'validation' || place === 'test';

export const holderOf = (plan: Plan, key: number, document: number): number => valueAt(plan.holders, key) ?? document;

/** The addresses of the other pages that have a paragraph, in the order of their ids. */
export function otherPagesOf({ lastLinks, links, urls, urlPositions }: Plan, key: number, document: number): string[] {
  const pages: string[] = [];
  for (let link = valueAt(lastLinks, key) ?? -1; link >= 0; link = links.previous[link] ?? -1) {
    const other = links.documents[link] ?? document;
    if (other !== document) pages.push(textAt(urls, urlPositions[other] ?? -1));
  }
  return pages.reverse();
}

function omitLongRepeat(repeat: Sentence[], isWholeParagraph: boolean): void {
  if (isWholeParagraph || repeat.reduce((sum, { syllables }) => sum + syllables, 0) >= MIN_REPEAT_SYLLABLES)
    for (const sentence of repeat) sentence.omission ??= 'repeated';
}

/** A document's paragraphs, with the omission `repeated` on each sentence that the corpus has from elsewhere. */
export function plannedParagraphs(
  plan: Plan,
  document: number,
  record: CrawlRecord,
  settings: SentenceSettings,
): Paragraph[] {
  const paragraphs = paragraphsOf(record, settings);
  const met = new Set<number>();
  for (const paragraph of paragraphs) {
    const sentences = paragraph.sentences.filter(({ omission }) => !omission);
    let repeat: Sentence[] = [];
    for (const sentence of sentences) {
      const holder = holderOf(plan, sentence.key, document);
      if (plan.places[holder] !== plan.places[document]) sentence.omission = 'repeated';
      if (holder !== document || met.has(sentence.key)) repeat.push(sentence);
      else {
        omitLongRepeat(repeat, false);
        repeat = [];
      }
      met.add(sentence.key);
    }
    omitLongRepeat(repeat, repeat.length === sentences.length);
  }
  return paragraphs;
}
