import { z } from 'zod';
import { PluginState } from '../../contract/state.ts';
import { fieldsSchema } from '../../records/draft.ts';
import type { Entry, Work } from '../../records/ledger.ts';

export const articleState = new PluginState('article');

const moment = z.object({ at: z.number(), round: z.number() });
export type Moment = z.output<typeof moment>;

/** What is remembered of a page that has been read. Times are the starts of runs. */
const note = z.object({
  is: z.enum(['article', 'listing', 'other']),
  readAt: z.number(),
  /** When the article was published or last seen to change, or when the listing last led to something new. */
  changedAt: z.number(),
  /** For an article: its day, a digest of its text, and whether `scope.since` kept it out. */
  day: z.string().optional(),
  version: z.string().optional(),
  isTooOld: z.boolean().optional(),
  /** For a listing: the first day that `scope.since` let in. */
  since: z.string().optional(),
  /** For a listing: a digest of its links to articles. */
  listed: z.string().optional(),
  /** For a listing: when exactly it was read, since a run may be continued days later. */
  moment: moment.optional(),
  /** For a listing whose next page had been read too early: articles met after this time are still new to it. */
  after: z.number().optional(),
});
export type ArticleNote = z.output<typeof note>;
export const ARTICLE_NOTE = articleState.pageNote(note, { storedAs: 'articles' });
export const noteOf = (entry: Entry | undefined): ArticleNote | undefined => ARTICLE_NOTE.of(entry?.memory);

const hint = z.object({
  /** The start of the run that first met the URL. */
  metAt: z.number().optional(),
  /** For a URL that gave no page: how often in a row, and when last. */
  misses: z.number().optional(),
  triedAt: z.number().optional(),
  /** For a later page of a listing: articles met after this time are new to it, unless the page before had them too. */
  after: z.number().optional(),
  seen: z.record(z.string(), z.number()).optional(),
  /** For a later page of a split article. */
  stem: z.string().optional(),
});
export type ArticleHint = z.output<typeof hint>;
export const ARTICLE_HINT = articleState.linkHint(hint, { storedAs: 'articles' });
export const hintOf = (work: Pick<Work, 'hint'> | undefined): ArticleHint => ARTICLE_HINT.of(work) ?? {};

/** What one page gives to a split article. */
const piece = z.object({ number: z.number(), isLast: z.boolean(), fields: fieldsSchema });
export type StoredPart = z.output<typeof piece>;
export const STORED_PARTS = articleState.recordNote(z.array(piece), { storedAs: 'pieces' });

/** What the pages of one shape of address gave: how many were articles, and how many were one or led to new ones. */
const shapeYield = z.object({ asked: z.number(), articles: z.number(), hits: z.number() });
export type ShapeYield = z.output<typeof shapeYield>;
export const SHAPE_YIELDS = articleState.laneNote(z.record(z.string(), shapeYield));
