// Orders a first crawl by what each sort of address has given so far. Nothing is left out: what gives little comes last.
import type { HostServices } from '../../../contract/services.ts';
import { digest } from '../../../digest.ts';
import { shapeOf } from '../../../http/url-shapes.ts';
import type { Work } from '../../../records/ledger.ts';
import { SHAPE_YIELDS, type ShapeYield } from '../state.ts';

/** A lane's notes are one small item of the table. */
const MAX_SHAPES = 60;
const KEY_LENGTH = 5;
/** A shape's counts are halved when it has had this many requests, so that its latest pages weigh most. */
const MAX_ASKED = 32;
/** What a request is expected to give before any like it has been made, by its link's role. An article is worth 1. */
const PRESUMED: Record<string, number> = { article: 0.9, page: 0.65, archive: 0.1 };
const PRESUMED_OTHERWISE = 0.5;
/** A presumption counts as this many requests. */
const PRESUMED_WEIGHT = 2;
/** A link's rank is the number of these that its expected yield is under. Rank 0 is that of articles. */
const RANKS = [0.7, 0.55, 0.4, 0.25, 0.12];
/** A waiting URL is not moved to a better rank than this: each move is two writes, and a few dead links would move them all. */
const LEAST_RANK_TO_MOVE = 2;
/**
 * Down to this depth links are worked by rank, and then by depth. Deeper ones wait for all those, since a chain of articles
 * would otherwise reach pages by so long a path that `scope.maxDepth` cuts their links.
 */
const RANKED_DEPTH = 8;
/** Under this `scope.maxDepth`, even that detour may be too long. */
const LEAST_DEPTH_FOR_RANKS = 15;

type Lead = Pick<Work, 'url' | 'role' | 'via'>;

/**
 * The keys of an address's form, which the sections of a site share, and of that form within its own section. The ending
 * counts, since many servers answer an address without its last slash by a redirect.
 */
function keysOf({ url, role }: Lead): string[] {
  const shape = shapeOf(new URL(url));
  const ending = `${role === 'page'} ${/(\/|\.[a-z]{2,5})$/i.exec(url)?.[0] ?? ''}`;
  const [form, inSection] = [shape.slice(shape.indexOf(' ')), shape].map((key) =>
    digest(ending + key).slice(0, KEY_LENGTH),
  );
  return [`f${form}`, `s${inSection}`];
}

/** What the pages of one host have given, by the shape of their addresses. */
export class Yields {
  readonly #host: HostServices | undefined;
  readonly #shapes: Record<string, ShapeYield>;
  readonly isRanked: boolean;

  constructor(host: HostServices | undefined, maxDepth: number) {
    this.#host = host;
    this.#shapes = host?.recall(SHAPE_YIELDS) ?? {};
    this.isRanked = maxDepth >= LEAST_DEPTH_FOR_RANKS;
  }

  /** The role gives a first guess, which the address's form corrects, and then its section. */
  #rankOf(lead: Lead, role = lead.role): number {
    const keys = this.#host && new URL(lead.url).host === this.#host.host ? keysOf(lead) : [];
    const expected = keys.reduce(
      (presumed, key) => {
        const { asked = 0, articles = 0, hits = 0 } = this.#shapes[key] ?? {};
        return ((articles + hits) / 2 + presumed * PRESUMED_WEIGHT) / (asked + PRESUMED_WEIGHT);
      },
      PRESUMED[role ?? ''] ?? PRESUMED_OTHERWISE,
    );
    return RANKS.filter((least) => expected < least).length;
  }

  /** Whether a link looks like one to an article, by its label or by the pages of its shape. */
  isArticle(lead: Lead): boolean {
    return this.#rankOf(lead) === 0;
  }

  /** A link's place in the queue, in levels of depth. */
  placeOf(lead: Lead, depth: number, role = lead.role): number {
    if (!this.isRanked || lead.role === 'part' || lead.via === 'sitemap') return depth;
    return depth + RANKED_DEPTH * (depth > RANKED_DEPTH ? RANKS.length : this.#rankOf(lead, role));
  }

  /** Whether the pages of a waiting URL's shape give so little that its place is worth reconsidering. */
  isPoor(work: Work): boolean {
    return this.isRanked && this.#rankOf(work) >= LEAST_RANK_TO_MOVE;
  }

  /** Notes what a request gave: an article, the way to a new one, which is worth half as much, or neither. */
  count(lead: Lead, gave: 'article' | 'way' | undefined): void {
    for (const key of keysOf(lead)) {
      const { asked = 0, articles = 0, hits = 0 } = this.#shapes[key] ?? {};
      const kept = (count: number): number => (asked < MAX_ASKED ? count : Math.round(count / 2));
      // The keys stay in order of their last use.
      delete this.#shapes[key];
      this.#shapes[key] = {
        asked: kept(asked) + 1,
        articles: kept(articles) + Number(gave === 'article'),
        hits: kept(hits) + Number(gave !== undefined),
      };
    }
    for (const key of Object.keys(this.#shapes).slice(0, -MAX_SHAPES)) delete this.#shapes[key];
    this.#host?.remember(SHAPE_YIELDS, this.#shapes);
  }
}
