// The format `sentences`: a corpus to train on, with its sources.
import { type Dataset, type Exporter, type ListFile, RecordsChanged } from '../../../contract/exporter.ts';
import { csvHeader, csvRow } from '../../../exports/csv.ts';
import type { CrawlRecord } from '../../../records/record.ts';
import { languageIn } from '../exports/document-files.ts';
import { remarksOnSentences } from '../exports/sentence-remarks.ts';
import { type SentenceSettings, sentenceSettingsOf } from '../settings.ts';
import { SPLITS, type Split, STATISTICS } from '../state.ts';
import { linesOf, misspellingsIn, paragraphsOf } from './document.ts';
import { holderOf, isSplit, numberOf, otherPagesOf, type Plan, plannedParagraphs } from './plan.ts';
import { beginPlan, planOf } from './plan-store.ts';
import { tokenised } from './sentences.ts';

const SOURCE_COLUMNS = [
  'split',
  'firstLine',
  'lines',
  'leftOut',
  'id',
  'url',
  'title',
  'author',
  'source',
  'date',
  'language',
  'warning',
];
const ILL_FORMED_COLUMNS = ['syllable', 'count', 'id', 'url'];

interface Planned {
  record: CrawlRecord;
  plan: Plan;
  document: number;
  settings: SentenceSettings;
}

/** The number of the document that comes next in the file being written. A worker that has just taken over has none. */
const nextDocuments = new WeakMap<Dataset, number>();

/** The plan's documents come in the order of their numbers, so a gap is one that has been changed or deleted since. */
function reach(dataset: Dataset, document: number): void {
  if ((nextDocuments.get(dataset) ?? document) !== document) throw new RecordsChanged();
  nextDocuments.set(dataset, document + 1);
}

const fileOfDocuments = (path: string, textOf: (planned: Planned) => string, columns?: string[]): ListFile => ({
  path,
  header(dataset) {
    nextDocuments.set(dataset, 0);
    return columns ? csvHeader(columns) : '';
  },
  async row(record, dataset) {
    const plan = await planOf(dataset);
    const document = numberOf(plan, record);
    if (document === undefined) return '';
    reach(dataset, document);
    return textOf({ record, plan, document, settings: sentenceSettingsOf(dataset.project) });
  },
  async footer(dataset) {
    reach(dataset, (await planOf(dataset)).places.length);
    return '';
  },
});

const splitFile = (split: Split): ListFile =>
  fileOfDocuments(`${split}.txt`, ({ record, plan, document, settings }) => {
    if (plan.places[document] !== split) return '';
    return plannedParagraphs(plan, document, record, settings)
      .flatMap((paragraph) => paragraph.sentences.filter(({ omission }) => !omission))
      .map(({ text }) => `${settings.tokens ? tokenised(text) : text}\n`)
      .join('');
  });

function sourceRow({ record, plan, document }: Planned): string {
  const place = plan.emptied.get(document) ?? plan.places[document];
  const where = isSplit(place)
    ? { split: place, firstLine: (plan.linesBefore[document] ?? 0) + 1, lines: plan.lines[document], leftOut: null }
    : { split: null, firstLine: null, lines: 0, leftOut: place };
  return csvRow({ ...record, body: null, language: languageIn(record), ...where }, SOURCE_COLUMNS);
}

function paragraphRows({ record, plan, document, settings }: Planned): string {
  if (!isSplit(plan.places[document])) return '';
  const language = languageIn(record);
  const rows = new Map<number, string>();
  for (const { text, key, sentences } of paragraphsOf(record, settings)) {
    if (rows.has(key) || holderOf(plan, key, document) !== document || sentences.every(({ omission }) => omission))
      continue;
    rows.set(key, `${JSON.stringify({ text, language, pages: [record.url, ...otherPagesOf(plan, key, document)] })}\n`);
  }
  return [...rows.values()].join('');
}

function illFormedRows({ record, settings }: Planned): string {
  const { id, kind, url, fetchedAt } = record;
  const found = Map.groupBy(misspellingsIn(linesOf(record, settings).join('\n'), record), (syllable) => syllable);
  return [...found]
    .map(([syllable, { length }]) => csvRow({ id, kind, url, fetchedAt, syllable, count: length }, ILL_FORMED_COLUMNS))
    .join('');
}

async function frequencyList(dataset: Dataset): Promise<string> {
  const rows = [...(await planOf(dataset)).frequencies].sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1));
  return `syllable\tcount\n${rows.map((row) => `${row.join('\t')}\n`).join('')}`;
}

export const sentences: Exporter = {
  preparer: {
    begin: beginPlan,
    take: async () => {},
    remarks(dataset) {
      const counts = STATISTICS.of(dataset)?.sentences;
      return counts ? remarksOnSentences(counts, sentenceSettingsOf(dataset.project)) : [];
    },
  },
  listFiles: [
    ...SPLITS.map(splitFile),
    fileOfDocuments('sources.csv', sourceRow, SOURCE_COLUMNS),
    fileOfDocuments('paragraphs.jsonl', paragraphRows),
    { path: 'frequencies.tsv', header: frequencyList },
    fileOfDocuments('ill-formed.csv', illFormedRows, ILL_FORMED_COLUMNS),
    { path: 'counts.json', header: async (dataset) => `${JSON.stringify((await planOf(dataset)).counts, null, 2)}\n` },
  ],
};
