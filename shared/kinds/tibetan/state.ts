import { z } from 'zod';
import { PluginState } from '../../contract/state.ts';

export const tibetanState = new PluginState('tibetan');

/** The URL is on a host that discovery has led to. */
export const DISCOVERED = tibetanState.linkHint(z.boolean(), { storedAs: 'discovered' });

/** The hosts that have proved Tibetan, by site: by which page, and in which run. */
const discoveredHost = z.object({ url: z.string(), run: z.string() });
export type DiscoveredHost = z.output<typeof discoveredHost>;
export const DISCOVERED_HOSTS = tibetanState.table('hosts', discoveredHost);

const names = z.array(z.string());
/** The sites that this run probes, the pages tried on each, and the links that each of those pages holds back. */
export const PROBED_SITES = tibetanState.table('probed', names, { storedAs: 'probed', lasts: 'run' });
export const PROBES = tibetanState.table('probes', names, { storedAs: 'probes', lasts: 'run' });
export const HELD_LINKS = tibetanState.table('held', names, { storedAs: 'held', lasts: 'run' });

const font = z.object({ families: names, isImportant: z.boolean().optional() });
const storedStylesheet = z.object({
  etag: z.string().optional(),
  lastModified: z.string().optional(),
  /** The last run that asked for it. */
  run: z.string(),
  sheet: z
    .object({
      imports: names,
      rules: z.array(z.object({ selectors: z.string(), font })),
      sources: z.array(z.tuple([z.string(), names])),
    })
    .nullable(),
});
export type StoredStylesheet = z.output<typeof storedStylesheet>;
/** The font rules of linked stylesheets, which re-extraction needs as much as the pages. */
export const STYLESHEETS = tibetanState.table('stylesheets', storedStylesheet, {
  storedAs: 'stylesheets',
  isSharded: true,
});

/** The tables that a download brought, and why the others are still missing. */
const installation = z.object({ installed: names, problems: names });
export type Installation = z.output<typeof installation>;
/** What came of this run's download, if it made one. */
export const INSTALLATION = tibetanState.table('tables', installation, { storedAs: 'tables', lasts: 'run' });

const figures = z.object({
  documents: z.number(),
  syllables: z.number(),
  wellFormedSyllables: z.number(),
  unknownCodes: z.number(),
  /** Documents that have text which is not converted yet. */
  unconverted: z.number(),
});
export type CorpusCounts = z.output<typeof figures>;

export const SPLITS = ['train', 'validation', 'test'] as const;
export type Split = (typeof SPLITS)[number];
/** The split of each document, by the digest of the seed and its id. It is stored when first needed, and never changes. */
export const KEPT_SPLITS = tibetanState.table('splits', z.enum(SPLITS), { isSharded: true });

const omission = z.enum(['too-short', 'badly-formed', 'not-converted', 'other-language', 'repeated']);
/** Why a document, or a part of one, is not among the sentences. */
export type Omission = z.output<typeof omission>;

const amount = z.object({ documents: z.number(), sentences: z.number(), syllables: z.number() });
export type Amount = z.output<typeof amount>;

const sentenceCounts = z.object({
  splits: z.record(z.enum(SPLITS), amount),
  /** `documents` counts those that are left out whole. */
  leftOut: z.record(omission, amount),
  /** The documents in the splits that are in Dzongkha. */
  dzongkha: z.number(),
});
export type SentenceCounts = z.output<typeof sentenceCounts>;

/** A document counts under each of its encodings. */
const statistics = z.object({
  total: figures,
  byEncoding: z.record(z.string(), figures),
  bySite: z.record(z.string(), figures),
  /** Set once the format `sentences` is prepared. `plan` names the plan that its files are written by, and `documents` is its fingerprint. */
  sentences: sentenceCounts.extend({ plan: z.string(), documents: z.number().optional() }).optional(),
});
export type Statistics = z.output<typeof statistics>;
export const STATISTICS = tibetanState.figures(statistics);
