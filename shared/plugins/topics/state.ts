import { z } from 'zod';
import { PluginState } from '../../contract/state.ts';

export const topicState = new PluginState('topic');

/** How promising a waiting URL is. */
const standing = z.object({
  /** The best scores of links to it, each with a mark of its page, so that reading a page twice changes nothing. */
  votes: z.array(z.tuple([z.string(), z.number()])),
  /** The off-topic pages in a row that lead to it. */
  crossed: z.number(),
  /** It is part of a site's structure, such as a listing, and never counts as an off-topic page. */
  isStructure: z.boolean().optional(),
});
export type Standing = z.output<typeof standing>;
export const STANDING = topicState.linkHint(standing);

/** The digest of the keywords, the best relevance that they gave to any of a thread's posts, and that post's id. */
export const LENT_RELEVANCE = topicState.recordNote(z.tuple([z.string(), z.number(), z.string().optional()]));

const example = z.object({ relevance: z.number(), title: z.string(), url: z.string() });
export type Example = z.output<typeof example>;

const figures = z.object({
  /** The records kept, by tenths of relevance. */
  bands: z.array(z.number()),
  best: z.array(example),
  /** These show whether the threshold is too low. */
  weakest: z.array(example),
  /** Stored before the project had a topic. */
  unscored: z.number(),
  /** The digest of the topic's settings. */
  topic: z.string().optional(),
});
export type TopicFigures = z.output<typeof figures>;
export const TOPIC_FIGURES = topicState.figures(figures);
