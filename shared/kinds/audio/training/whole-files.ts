// The training sets that hold each recording whole: birdnet and audiofolder.
import { stringify } from 'csv-stringify/sync';
import type { Dataset, Exporter, ListFile } from '../../../contract/exporter.ts';
import type { CrawlRecord } from '../../../records/record.ts';
import { SPLITS, type Split } from '../state.ts';
import { birdnetFolder, plainFolder, speciesIn } from './classes.ts';
import { DECODING_EDITION, type Recipe } from './derive.ts';
import type { TrainingFormat } from './placement.ts';
import { CREDITS, figuresOf, listOf, placed, trainingSet } from './training-set.ts';

// biome-ignore format: a table
const TEXT_COLUMNS = [
  'sourceId', 'scientificName', 'englishName', 'chineseName', 'backgroundSpecies', 'soundType', 'quality', 'country',
  'place', 'date', 'recordist', 'license', 'pageUrl', 'sha256',
];
const NUMBER_COLUMNS = ['duration', 'sampleRate', 'latitude', 'longitude'];
const TRANSLATED_COLUMNS = ['soundType', 'place', 'remarks'];
/** Loaders go by the extension, and know these formats under another. */
const BETTER_KNOWN: Record<string, string> = { aif: 'aiff', oga: 'ogg' };

export const AS_WAV: Recipe = {
  id: `wav-${DECODING_EDITION}`,
  async *make(sound, signal) {
    const { asWav } = await import('../sound/wav.ts');
    yield { piece: {}, wav: asWav(sound, signal) };
  },
};

const extensionOf = (name: unknown): string => String(name).replace(/^.*\./s, '').toLowerCase();

/** A recording in a format that the loader does not read is written as WAV. */
function wholeFiles(name: string, folderOf: TrainingFormat['folderOf'], readable: string[]): TrainingFormat {
  return {
    name,
    folderOf,
    recipeOf: ({ file }) =>
      readable.includes(BETTER_KNOWN[extensionOf(file)] ?? extensionOf(file)) ? undefined : AS_WAV,
    nameOf: (stored, piece) =>
      piece ? `${stored}.wav` : stored.replace(/(?<=\.)\w+$/, (extension) => BETTER_KNOWN[extension] ?? extension),
  };
}

const BIRDNET = wholeFiles('birdnet', birdnetFolder, ['wav', 'flac', 'mp3', 'ogg', 'm4a', 'wma', 'aiff']);
const AUDIOFOLDER = wholeFiles('audiofolder', plainFolder, ['wav', 'flac', 'mp3', 'ogg', 'opus', 'aiff']);

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const translatedColumns = ({ project }: Dataset): string[] => (project.translate ? TRANSLATED_COLUMNS : []);

/**
 * The loader guesses each column's type in each split, and wants one answer: so no text is empty, and no number is
 * whole.
 */
function metadataRow(path: string, record: CrawlRecord, dataset: Dataset): string {
  const translations = record.translations?.[dataset.project.translate?.to ?? ''];
  const shown: CrawlRecord = { ...record, scientificName: speciesIn(record, dataset) };
  const texts = [
    path,
    ...TEXT_COLUMNS.map((name) => [shown[name] ?? []].flat().join('; ')),
    ...translatedColumns(dataset).map((name) => translations?.[name]),
  ];
  const numbers = NUMBER_COLUMNS.map((name) => record[name]).map((value) =>
    typeof value !== 'number' ? '' : Number.isInteger(value) ? value.toFixed(1) : value,
  );
  const cells = stringify([texts.map((text) => text || 'unknown')], { escape_formulas: true, eof: false });
  return `${cells},${numbers.join()}\n`;
}

const metadata = (split: Split): ListFile => ({
  path: `${split}/metadata.csv`,
  isWanted: (dataset) => figuresOf(AUDIOFOLDER, dataset).recordings[split] > 0,
  header(dataset) {
    const translated = translatedColumns(dataset).map(
      (name) => `${name}_${dataset.project.translate?.to.toLowerCase()}`,
    );
    return `${['fileName', ...TEXT_COLUMNS, ...translated, ...NUMBER_COLUMNS].map(snakeCase).join()}\n`;
  },
  async row(record, dataset) {
    const place = await placed(AUDIOFOLDER, record, dataset);
    return place?.split === split ? place.files.map(({ path }) => metadataRow(path, record, dataset)).join('') : '';
  },
});

const creditsOf = (format: TrainingFormat): ListFile => listOf(format, 'credits.csv', ['file', ...CREDITS]);

export const birdnet: Exporter = trainingSet(BIRDNET, [creditsOf(BIRDNET)]);
export const audiofolder: Exporter = trainingSet(AUDIOFOLDER, [creditsOf(AUDIOFOLDER), ...SPLITS.map(metadata)]);
