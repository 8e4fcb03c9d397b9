// What is decoded from a recording is stored, so that a later export decodes only what is new.

import { oneAtATime } from '../../../concurrently.ts';
import type { Dataset, PreparingAids } from '../../../contract/exporter.ts';
import { PortError } from '../../../platform/ports.ts';
import { layout } from '../../../projects/layout.ts';
import type { CrawlRecord } from '../../../records/record.ts';
import { say } from '../messages.ts';
import { type Sound, Undecodable } from '../sound/sound.ts';
import { MADE, type Made, type Piece } from '../state.ts';

type Wav = Uint8Array | AsyncIterable<Uint8Array>;

/** Raise this when a release decodes recordings differently. The next export then makes their files again. */
export const DECODING_EDITION = 2;

/** A way to make WAV files of a recording. */
export interface Recipe {
  /** Changes with all that the files depend on, apart from the recording's bytes. */
  id: string;
  make(sound: Sound, signal?: AbortSignal): AsyncIterable<{ piece: Piece; wav: Wav }>;
}

/** Decoding takes a core and much memory, so the projects of one process take turns. */
const inTurn = oneAtATime();

const idOf = ({ sha256 }: CrawlRecord, { id }: Recipe): string => `${sha256}-${id}`;

export const pieceKeyOf = ({ project }: Dataset, { sha256 }: CrawlRecord, { id }: Recipe, index: number): string =>
  `${layout.derived(project.name, String(sha256), id)}${index}.wav`;

export const madeOf = (dataset: Dataset, record: CrawlRecord, recipe: Recipe): Promise<Made | undefined> =>
  dataset.table(MADE).get(idOf(record, recipe));

function soundOf({ files }: Dataset, { file, bytes, format }: CrawlRecord): Sound {
  return {
    bytes: Number(bytes),
    format: String(format),
    async *read() {
      const body = await files.get(String(file));
      if (!body) throw new PortError(`${file} was removed while it was read.`);
      yield* body;
    },
  };
}

async function make(dataset: Dataset, record: CrawlRecord, recipe: Recipe, signal?: AbortSignal): Promise<Made> {
  const pieces: Piece[] = [];
  try {
    for await (const { piece, wav } of recipe.make(soundOf(dataset, record), signal))
      await dataset.files.put(pieceKeyOf(dataset, record, recipe, pieces.push(piece) - 1), wav);
    return { pieces };
  } catch (error) {
    const cause = error instanceof PortError ? error.cause : error;
    if (cause instanceof Undecodable) return { pieces: [], failure: cause.message };
    throw error;
  }
}

/** Follows the recipe, unless its files are there. */
export async function derive(
  dataset: Dataset,
  record: CrawlRecord,
  recipe: Recipe,
  aids: PreparingAids,
): Promise<void> {
  const earlier = await madeOf(dataset, record, recipe);
  const held = earlier?.pieces.map((_, at) => dataset.files.has(pieceKeyOf(dataset, record, recipe, at)));
  if (held && (await Promise.all(held)).every(Boolean)) return;
  if (earlier) await dataset.table(MADE).delete(idOf(record, recipe));
  const made = (await aids.mayTry(idOf(record, recipe)))
    ? await inTurn(() => make(dataset, record, recipe, aids.signal))
    : { pieces: [], failure: say('decoding-crashes') };
  await dataset.table(MADE).put(idOf(record, recipe), made);
}
