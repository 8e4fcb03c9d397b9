// Makes the plan in three passes over the records. It depends only on them, the settings and the stored splits.
import type { Dataset } from '../../../contract/exporter.ts';
import { textIn } from '../../../json.ts';
import { freeMemory } from '../../../platform/v8-heap.ts';
import type { CrawlRecord } from '../../../records/record.ts';
import { languageIn } from '../exports/document-files.ts';
import { syllablesOf } from '../extract/spelling.ts';
import { type SentenceSettings, sentenceSettingsOf } from '../settings.ts';
import { type Amount, STATISTICS } from '../state.ts';
import { isDocument, keysOf, omissionOf, paragraphsOf, type Sentence } from './document.ts';
import { newKeyTable, RepeatFilter, setValue, valueAt } from './keys.ts';
import { documentKeyOf, isSplit, numberOf, type Plan, plannedParagraphs } from './plan.ts';
import { Precedence } from './precedence.ts';
import { dealSplits, type Member } from './splits.ts';
import { addText, newTextList } from './text-list.ts';

/** This gives the filter some five bytes for each sentence. Its size changes the memory used, and never the result. */
const SYLLABLES_PER_FILTER_BYTE = 4;
/** Native spelling allows far fewer syllables, so only a corpus with much noise reaches these. */
const MAX_LISTED_SYLLABLES = 200_000;
const MAX_SYLLABLE_LENGTH = 40;

const MANY_DOCUMENTS = 10_000;

const none = (): Amount => ({ documents: 0, sentences: 0, syllables: 0 });

const newPlan = (): Plan => ({
  numbers: newKeyTable(),
  fingerprint: 0,
  places: [],
  emptied: new Map(),
  linesBefore: [],
  lines: [],
  holders: newKeyTable(),
  lastLinks: newKeyTable(),
  links: { documents: [], previous: [] },
  urls: newTextList(),
  urlPositions: [],
  frequencies: new Map(),
  counts: {
    splits: { train: none(), validation: none(), test: none() },
    leftOut: {
      repeated: none(),
      'too-short': none(),
      'badly-formed': none(),
      'not-converted': none(),
      'other-language': none(),
    },
    dzongkha: 0,
  },
});

interface Planning {
  dataset: Dataset;
  settings: SentenceSettings;
  plan: Plan;
  filter: RepeatFilter;
  precedence: Precedence;
}

async function placeDocuments({ dataset, settings, plan, filter, precedence }: Planning): Promise<void> {
  const members: (Member & { document: number })[] = [];
  for await (const record of dataset.records('')) {
    if (!isDocument(record)) continue;
    const omission = omissionOf(record, settings);
    const document = plan.places.push(omission ?? 'train') - 1;
    const key = documentKeyOf(record);
    setValue(plan.numbers, key, document);
    plan.fingerprint = (plan.fingerprint + key) % Number.MAX_SAFE_INTEGER;
    plan.linesBefore.push(0);
    plan.lines.push(0);
    plan.urlPositions.push(-1);
    precedence.add(record);
    if (omission) continue;
    members.push({ document, id: record.id, original: textIn(record.duplicateOf) || undefined, split: undefined });
    for (const key of keysOf(paragraphsOf(record, settings))) filter.add(key);
  }
  await dealSplits(dataset, members, settings);
  for (const { document, split = 'train' } of members) plan.places[document] = split;
}

async function findHolders({ dataset, settings, plan, filter, precedence }: Planning): Promise<void> {
  for await (const record of dataset.records('')) {
    const document = numberOf(plan, record);
    if (document === undefined || !isSplit(plan.places[document])) continue;
    for (const key of keysOf(paragraphsOf(record, settings))) {
      if (!filter.mayRepeat(key)) continue;
      const holder = valueAt(plan.holders, key);
      if (holder === undefined || precedence.isBefore(document, holder)) setValue(plan.holders, key, document);
      if (key > 0) continue;
      plan.links.previous.push(valueAt(plan.lastLinks, key) ?? -1);
      setValue(plan.lastLinks, key, plan.links.documents.push(document) - 1);
      if (plan.urlPositions[document] === -1) plan.urlPositions[document] = addText(plan.urls, record.url);
    }
  }
}

function countSyllablesOf({ text }: Sentence, frequencies: Map<string, number>): void {
  for (const syllable of syllablesOf(text)) {
    const before = frequencies.get(syllable);
    if (before) frequencies.set(syllable, before + 1);
    // A slice of a text would keep all of that text in memory, so the key is a copy.
    else if (frequencies.size < MAX_LISTED_SYLLABLES && syllable.length <= MAX_SYLLABLE_LENGTH)
      frequencies.set(Buffer.from(syllable).toString(), 1);
  }
}

function countDocument(plan: Plan, document: number, record: CrawlRecord, settings: SentenceSettings): void {
  const { splits, leftOut } = plan.counts;
  const place = plan.places[document] ?? 'too-short';
  const own = isSplit(place) ? splits[place] : leftOut[place];
  const before = own.sentences;
  const paragraphs = isSplit(place)
    ? plannedParagraphs(plan, document, record, settings)
    : paragraphsOf(record, settings);
  const sentences = paragraphs.flatMap((paragraph) => paragraph.sentences);
  for (const sentence of sentences) {
    const amount = isSplit(place) && sentence.omission ? leftOut[sentence.omission] : own;
    amount.sentences++;
    amount.syllables += sentence.syllables;
    if (isSplit(place) && !sentence.omission) countSyllablesOf(sentence, plan.frequencies);
  }
  if (!isSplit(place)) own.documents++;
  else if (own.sentences === before) {
    const omission = sentences[0]?.omission ?? 'too-short';
    leftOut[omission].documents++;
    plan.emptied.set(document, omission);
  } else {
    own.documents++;
    plan.linesBefore[document] = before;
    plan.lines[document] = own.sentences - before;
    if (languageIn(record) === 'dz') plan.counts.dzongkha++;
  }
}

/** Each pass over a large corpus leaves tens of megabytes behind, on which the next would pile its own. */
function tidyUp({ places }: Plan): void {
  if (places.length > MANY_DOCUMENTS) freeMemory();
}

async function findRepeats(dataset: Dataset, settings: SentenceSettings, plan: Plan): Promise<void> {
  const syllables = STATISTICS.of(dataset)?.total.syllables ?? Infinity;
  const filter = new RepeatFilter(syllables / SYLLABLES_PER_FILTER_BYTE);
  const planning = { dataset, settings, plan, filter, precedence: new Precedence() };
  await placeDocuments(planning);
  tidyUp(plan);
  await findHolders(planning);
}

export async function makePlan(dataset: Dataset): Promise<Plan> {
  const [settings, plan] = [sentenceSettingsOf(dataset.project), newPlan()];
  await findRepeats(dataset, settings, plan);
  tidyUp(plan);
  for await (const record of dataset.records('')) {
    const document = numberOf(plan, record);
    if (document !== undefined) countDocument(plan, document, record, settings);
  }
  tidyUp(plan);
  return plan;
}
