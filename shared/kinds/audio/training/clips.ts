// The training set of short clips, each of a call or of noise.
import type { Exporter } from '../../../contract/exporter.ts';
import { digest } from '../../../digest.ts';
import type { CrawlRecord } from '../../../records/record.ts';
import { type AudioProject, clipSettingsOf } from '../settings.ts';
import { licenseCodeOf } from '../species/licenses.ts';
import { birdnetFolder } from './classes.ts';
import { DECODING_EDITION, type Recipe } from './derive.ts';
import { marksOf } from './marks.ts';
import type { TrainingFormat } from './placement.ts';
import { CREDITS, listOf, trainingSet } from './training-set.ts';

const toMilliseconds = (seconds: number): number => Math.round(seconds * 1000) / 1000;

export function cuttingOf(record: CrawlRecord, project: AudioProject): Recipe {
  const { seconds, sampleRate, perRecording: calls, noisePerRecording: noise } = clipSettingsOf(project);
  const [settings, marks] = [{ seconds, sampleRate, calls, noise }, marksOf(record)];
  return {
    id: `clips-${digest(JSON.stringify([DECODING_EDITION, settings, marks])).slice(0, 12)}`,
    async *make(sound, signal) {
      const { cutClips } = await import('../sound/cut.ts');
      for await (const { wav, start, end, isNoise } of cutClips(sound, settings, marks, signal))
        yield { piece: { start: toMilliseconds(start), end: toMilliseconds(end), isNoise }, wav };
    },
  };
}

const CLIPS: TrainingFormat = {
  name: 'clips',
  folderOf: birdnetFolder,
  flawOf: (record, project) =>
    licenseCodeOf(record).endsWith('-nd') && !clipSettingsOf(project).noDerivatives ? 'no-derivatives' : undefined,
  recipeOf: cuttingOf,
  // The class noise mixes all species, so a stored name is not enough there.
  nameOf: (stored, piece, { id }) =>
    `${stored.replace(/\.[^.]*$/, '')}-${id.slice(0, 8)}-${piece?.start?.toFixed(3).padStart(8, '0')}s.wav`,
};

export const clips: Exporter = trainingSet(CLIPS, [
  listOf(CLIPS, 'clips.csv', ['file', 'recordId', 'start', 'end', 'label', ...CREDITS]),
]);
