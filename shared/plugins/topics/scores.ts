import type { Link } from '../../html/links.ts';
import type { Page } from '../../html/page.ts';
import { oneLine, textOf } from '../../html/text.ts';
import { readablePath } from '../../http/urls.ts';
import type { Fields, Json } from '../../json.ts';
import type { KeywordMention, Keywords } from './keywords.ts';
import { type AnchorContext, type LinkContext, linkContextOf, type Span, targetOf } from './link-context.ts';
import { fold } from './words.ts';

/** Text scores one half when it has a keyword in this many words. */
const WORDS_PER_MENTION = 100;
/** Added to every text's length, so that one word in a caption is less than ten in a chapter. */
const WORDS_ASSUMED = 100;
/** The most that each sign adds to a score. */
const WEIGHTS = { title: 0.9, anchor: 0.9, url: 0.6, sentence: 0.3, lead: 0.4, parent: 0.4 };
/** A menu is on every page, so it says little about where the topic continues. */
const MENU_SHARE = 0.3;
/** Characters on each side of a link that count as its sentence. */
const SENTENCE_REACH = 100;
/** Of a long paragraph, only the end introduces a list. */
const LEAD_REACH = 200;

const TITLE_FIELDS = /^(title|board|label|(scientific|english|chinese)Name)$/;
/** These say who, when and in what form, and nothing of what a record is about. */
const IDLE_FIELDS =
  /^(author.*|mentions|poster|recordist|date.*|source|language|encodings|licen[cs]e.*|format|warning|html|missedFields|.*(Id|Url))$/;
/** What follows is commonly the site's name. */
const TITLE_SEPARATOR = /\s[-–—|·»]\s|[|｜]|(?<=\p{sc=Han})[-_—]/u;

/** Independent signs together: each closes part of the gap to 1. */
export const anyOf = (...signs: number[]): number => 1 - signs.reduce((gap, sign) => gap * (1 - sign), 1);

/** For short text, where the first mention says most. */
const presence = (weight: number): number => (weight > 0 ? weight / (weight + 0.5) : 0);

function relevanceOf(keywords: Keywords, title: string, text: string): number {
  const [head, body] = [keywords.weigh(title), keywords.weigh(text)];
  const density = ((body.weight + Math.min(0, head.weight)) * WORDS_PER_MENTION) / (body.words + WORDS_ASSUMED);
  // Where the keywords that count against a text prevail, they weaken its title too.
  const titled = WEIGHTS.title * presence(head.weight + Math.min(0, body.weight));
  return anyOf(titled, density > 0 ? density / (density + 1) : 0);
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return /^https?:\/\/\S*$/.test(value) ? [] : [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => (IDLE_FIELDS.test(name) ? [] : textsIn(inner)));
}

function wordsOfUrl(url: string): string {
  const { pathname, search } = new URL(url);
  return readablePath(pathname + search.replaceAll('+', ' ')).replace(/(?<=[a-z])(?=[A-Z\d])/g, ' ');
}

/** From 0 to 1, by whatever text a record of any kind has. A file's name is part of that. */
export function scoreFields(keywords: Keywords, fields: Fields, fileUrl?: string): number {
  const { title = [], text = [] } = Object.groupBy(Object.entries(fields), ([name]) =>
    TITLE_FIELDS.test(name) ? 'title' : 'text',
  );
  const texts = [...textsIn(Object.fromEntries(text)), fileUrl ? wordsOfUrl(fileUrl) : ''];
  return relevanceOf(keywords, textsIn(Object.fromEntries(title)).join('\n'), texts.join('\n'));
}

/** The weight of the mentions in any span of a text, in logarithmic time. */
function weigherOf(mentions: KeywordMention[]): (span: Span) => number {
  const sums = [0];
  for (const { weight } of mentions) sums.push((sums.at(-1) as number) + weight);
  const before = (offset: number): number => {
    let [low, high] = [0, mentions.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((mentions[middle] as KeywordMention).at < offset) low = middle + 1;
      else high = middle;
    }
    return sums[low] as number;
  };
  return ({ start, end }) => before(end) - before(start);
}

/** The page's title without the site's name: its first part, and any other that the main heading repeats. */
function ownTitleOf(page: Page): string {
  const [heading] = page.named('h1');
  const shown = heading ? textOf(heading.children, LEAD_REACH) : '';
  const parts = page.title.split(TITLE_SEPARATOR);
  return parts.filter((part, place) => place === 0 || shown.includes(part.trim())).join('\n');
}

export interface LinkScore {
  /** How likely the link is to lead to the topic, from 0 to 1. */
  score: number;
  /** Its own text or its URL has a keyword. */
  namesTopic: boolean;
}

/** Scores a page and its links. A feed or a sitemap has no page, and its links only their own text and URL. */
export class PageScorer {
  /** By its title and its prose: a page is not about what it only links to. */
  readonly relevance: number = 0;
  readonly #keywords: Keywords;
  readonly #titles: { whole: string; own: string } | undefined;
  readonly #linkLines: LinkContext['linkLines'] = new Set();
  readonly #anchors: LinkContext['anchors'] = new Map();
  readonly #weigh: (span: Span) => number = () => 0;

  constructor(keywords: Keywords, page: Page | undefined) {
    this.#keywords = keywords;
    if (!page) return;
    const context = linkContextOf(page);
    this.#titles = { whole: page.title, own: ownTitleOf(page) };
    this.relevance = relevanceOf(keywords, this.#titles.own, context.prose);
    this.#linkLines = context.linkLines;
    this.#anchors = context.anchors;
    this.#weigh = weigherOf(keywords.scan(context.text).mentions);
  }

  /** A record that bears the page's title stands for the page. This takes the site's name and its menus out of it. */
  ownFields(fields: Fields): Fields {
    const { title, body } = fields;
    if (!this.#titles || title !== this.#titles.whole) return fields;
    const lines = typeof body === 'string' ? body.split('\n') : [];
    const prose = lines.filter((line) => !this.#linkLines.has(oneLine(fold(line))));
    return { ...fields, title: this.#titles.own, body: prose.join('\n') };
  }

  /** What the text around a link says, and the page that it is on. */
  #surroundings({ start, end, line, leads, isInMenu }: AnchorContext, parent: number): number {
    const sentence =
      this.#weigh({ start: Math.max(line.start, start - SENTENCE_REACH), end: start }) +
      this.#weigh({ start: end, end: Math.max(end, Math.min(line.end, end + SENTENCE_REACH)) });
    const lead = leads.reduce(
      (most, span) => Math.max(most, this.#weigh({ ...span, start: Math.max(span.start, span.end - LEAD_REACH) })),
      0,
    );
    const all = anyOf(WEIGHTS.sentence * presence(sentence), WEIGHTS.lead * presence(lead), WEIGHTS.parent * parent);
    return isInMenu ? all * MENU_SHARE : all;
  }

  /** `parent` is the score that the page passes on. A URL that is linked several times has the best of each sign. */
  scoreLink({ url, text = '', element }: Link, parent: number): LinkScore {
    const anchors = (element && this.#anchors.get(targetOf(element))) ?? [];
    const labels = anchors.map((anchor) => this.#weigh(anchor) || this.#keywords.weigh(anchor.labels).weight);
    const named = labels.reduce((most, weight) => (weight ? Math.max(most || weight, weight) : most), 0);
    const label = named || this.#keywords.weigh(text).weight;
    const path = this.#keywords.weigh(wordsOfUrl(url)).weight;
    if (label + path < 0) return { score: 0, namesTopic: false };
    const around = anchors.reduce((most, anchor) => Math.max(most, this.#surroundings(anchor, parent)), 0);
    const score = anyOf(
      WEIGHTS.anchor * presence(label),
      WEIGHTS.url * presence(path),
      anchors.length > 0 ? around : WEIGHTS.parent * parent,
    );
    return { score, namesTopic: label + path > 0 };
  }
}
