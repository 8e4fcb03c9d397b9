/** Browsers send only the origin of a longer address. */
const MAX_REFERRER_LENGTH = 4096;

type Share = 'whole' | 'origin' | 'none';

/**
 * What each policy tells the page's own origin, and what it tells another. One that would tell more than the browsers'
 * default is held to that.
 */
const POLICIES = {
  'no-referrer': ['none', 'none'],
  'same-origin': ['whole', 'none'],
  origin: ['origin', 'origin'],
  'strict-origin': ['origin', 'origin'],
} satisfies Record<string, [Share, Share]>;
const LIKE_THE_DEFAULT = /^((strict-)?origin-when-cross-origin|no-referrer-when-downgrade|unsafe-url|always|default)$/;

export type ReferrerPolicy = keyof typeof POLICIES;

const isPolicy = (name: string): name is ReferrerPolicy => Object.hasOwn(POLICIES, name);

/** The last valid policy among a page's header and its `meta` tags. Returns undefined for the default. */
export function referrerPolicyOf(values: (string | undefined)[]): ReferrerPolicy | undefined {
  const names = values.flatMap(
    (value) =>
      value
        ?.toLowerCase()
        .replace('never', 'no-referrer')
        .split(/[\s,]+/) ?? [],
  );
  const last = names.findLast((name) => isPolicy(name) || LIKE_THE_DEFAULT.test(name));
  return last && isPolicy(last) ? last : undefined;
}

/**
 * The Referer that a browser sends, by default under strict-origin-when-cross-origin. `chain` has the URL that was first
 * asked for, and then those that it led to. Returns undefined where it sends none.
 */
export function referrerFor(page: string, chain: URL[], policy?: ReferrerPolicy): string | undefined {
  const from = URL.parse(page);
  if (!from || !/^https?:$/.test(from.protocol)) return undefined;
  if (from.protocol === 'https:' && chain.some(({ protocol }) => protocol !== 'https:')) return undefined;
  const [own, other] = policy ? POLICIES[policy] : ['whole', 'origin'];
  const share = chain.every(({ origin }) => origin === from.origin) ? own : other;
  const whole = from.origin + from.pathname + from.search;
  if (share === 'none') return undefined;
  return share === 'whole' && whole.length <= MAX_REFERRER_LENGTH ? whole : `${from.origin}/`;
}
