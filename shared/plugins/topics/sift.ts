import type { Services } from '../../contract/services.ts';
import { digest } from '../../digest.ts';
import type { Fields, Slots } from '../../json.ts';
import type { Draft } from '../../records/draft.ts';
import { recordIdOf, type StoredRecord } from '../../records/record.ts';
import type { Attachments } from './attachments.ts';
import type { Keywords } from './keywords.ts';
import { scoreFields } from './scores.ts';
import type { TopicSettings } from './settings.ts';
import { LENT_RELEVANCE } from './state.ts';

/** The relevance of a text that holds a keyword is at least this, however long the text is. */
const LEAST_RELEVANCE = 0.001;

export const isOffTopic = ({ extracted }: StoredRecord, topic: { threshold?: number } | undefined): boolean =>
  Number(extracted.relevance) < (topic?.threshold ?? LEAST_RELEVANCE);

export const rounded = (score: number): number =>
  score > 0 ? Math.max(LEAST_RELEVANCE, Math.round(score * 1000) / 1000) : 0;

export const relevanceOf = ({ fields }: Draft): number => Number(fields.relevance);

/** A thread's best post. */
interface Lender {
  id?: string;
  score: number;
  /** It takes the place of the one noted, which has been edited or removed. */
  isHeir?: boolean;
}

/** Gives drafts their `relevance`, and withholds those below the threshold. */
export class RelevanceFilter {
  readonly #keywords: Keywords;
  readonly #threshold: number;
  readonly #keywordsDigest: string;
  readonly #records: Services['records'];

  constructor(keywords: Keywords, topic: TopicSettings, records: Services['records']) {
    this.#records = records;
    this.#keywords = keywords;
    this.#threshold = topic.threshold ?? LEAST_RELEVANCE;
    this.#keywordsDigest = digest(JSON.stringify(topic.keywords)).slice(0, 8);
  }

  #score({ fields, file, url }: Draft): number {
    return scoreFields(this.#keywords, fields, file && url);
  }

  #judge(draft: Draft, own: number, { id, score: lent }: Lender): Draft {
    const relevance = rounded(Math.max(own, lent));
    const withheld = draft.withheld || relevance < this.#threshold;
    const noted = lent > 0 ? LENT_RELEVANCE.set(draft, [this.#keywordsDigest, rounded(lent), id]) : draft;
    const judged = { ...noted, fields: { ...draft.fields, relevance }, withheld };
    // A withheld record must not cause others to be dropped as its duplicates.
    return withheld ? { ...judged, content: undefined, similar: undefined } : judged;
  }

  /** A record that several pages build is judged whole, so the order of the pages does not matter. */
  #merged(draft: Draft, lender: Lender, stored: { fields: Fields; notes: Slots }): Draft {
    const { relevance: _, ...fields } = stored.fields;
    const { notes } = LENT_RELEVANCE.without(stored);
    const [keywordsDigest, score = 0, id] = LENT_RELEVANCE.of(stored) ?? [];
    const merged = { ...draft, ...draft.merge?.({ fields, notes }) };
    const isKept = keywordsDigest === this.#keywordsDigest && !lender.isHeir && score >= rounded(lender.score);
    return this.#judge(merged, this.#score(merged), isKept ? { id, score } : lender);
  }

  #one(draft: Draft, own: number, lender: Lender = { score: 0 }): Draft {
    const judged = this.#judge(draft, own, lender);
    return draft.merge ? { ...judged, merge: (stored) => this.#merged(draft, lender, stored) } : judged;
  }

  /** The best of a page's posts. If the thread's best post has lost relevance, its stored posts compete again. */
  async #lenderOf(threadId: string, posts: Lender[]): Promise<Lender> {
    const best = (a: Lender, b: Lender): Lender => (b.score > a.score ? b : a);
    const scoreOf = (post: StoredRecord | undefined): number =>
      posts.find(({ id }) => id === post?.extracted.id)?.score ??
      (post && !post.goneAt && !post.withdrawn ? Number(post.extracted.relevance) : 0);
    let lender = posts.reduce(best);
    const [keywordsDigest, score = 0, id] = LENT_RELEVANCE.of(await this.#records.get(threadId)) ?? [];
    if (keywordsDigest !== this.#keywordsDigest || (id && rounded(scoreOf(await this.#records.get(id))) >= score))
      return lender;
    for await (const post of this.#records.scan(undefined, `${threadId}-`))
      lender = best(lender, { id: post.extracted.id, score: scoreOf(post) });
    return { ...lender, isHeir: true };
  }

  /**
   * The drafts of one page. A thread is as relevant as its best post, an article as its best attachment's text, and a
   * picture or attachment as its owner. An attachment whose text is awaited is never withheld, or it would not be read.
   */
  async all(
    drafts: Draft[],
    { texts, awaited }: Attachments,
    ownFields = (fields: Fields): Fields => fields,
  ): Promise<Draft[]> {
    const attached = (draft: Draft): number =>
      Math.max(0, ...(texts.get(draft) ?? []).map((body) => scoreFields(this.#keywords, { body })));
    const scored = drafts.map((draft) => ({
      draft,
      id: draft.id ?? recordIdOf(draft.url),
      score: Math.max(
        attached(draft),
        this.#score(draft.merge ? draft : { ...draft, fields: ownFields(draft.fields) }),
      ),
    }));
    const byId = new Map<unknown, number>(scored.map(({ id, score }) => [id, score]));
    const lenders = new Map<string, Lender>();
    for (const [threadId, posts] of Map.groupBy(scored, ({ draft }) => draft.fields.threadId))
      if (typeof threadId === 'string') lenders.set(threadId, await this.#lenderOf(threadId, posts));
    return scored.map(({ draft, id, score }) => {
      // A record that several pages build is judged anew when they are merged, so it has to remember this score.
      const lender = lenders.get(id) ?? { score: draft.merge ? attached(draft) : 0 };
      const judged = this.#one(draft, byId.get(draft.owner) ?? score, lender);
      return draft.file && awaited.has(draft.url) ? { ...judged, withheld: draft.withheld } : judged;
    });
  }
}
