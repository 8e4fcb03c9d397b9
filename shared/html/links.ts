import type { Element } from 'domhandler';
import type { ReferrerPolicy } from '../http/referrer.ts';
import type { Fields, Slots } from '../json.ts';
import type { Page } from './page.ts';
import { clip, oneLine, rawTextOf, textOf } from './text.ts';

const MAX_LABEL_LENGTH = 200;

export interface Link {
  url: string;
  /** The link's own text. */
  text?: string;
  /** Where on the page it stands. */
  element?: Element;
  /**
   * How the link leads on, where that changes how it is followed. `data` is no page, but something that a plug-in
   * needs, such as JSON or a stylesheet: it may be on any host and of any type, and costs no depth.
   */
  via?: 'next' | 'refresh' | 'feed' | 'sitemap' | 'data';
  /** What to record should the URL turn out to be a file that the kind collects. */
  ifFile?: Fields;
  /** With `ifFile`: how much of its page's address the request may give away. */
  referrerPolicy?: ReferrerPolicy;
  /** What the link leads to, in the kind's own words. */
  role?: string;
  /** Travels with the URL to the plug-ins. Keep it small: it is stored with every row. */
  hint?: Slots;
  /** A whole number under 10^8. The lowest is fetched first; by default it is the depth. */
  priority?: number;
  /** If its URL is queued already, plug-ins may change the queued work, for example to raise its priority. */
  mayRaise?: boolean;
  /**
   * Following it adds no depth and skips the checks for crawler traps. The plug-in that sets this must make sure that
   * such links come to an end.
   */
  isFree?: boolean;
  /** It brings its host into scope, for itself and all that is found from it. */
  adopts?: boolean;
  /** Why it is not to be followed. */
  skip?: string;
}

const NEXT_LABEL =
  /^[^\p{L}\d]*(next( page)?|older( posts| entries)?|下一?[页頁]|[后後]一?[页頁]|次のページ|次へ|다음|weiter|nächste( seite)?|suivante?|siguiente)[^\p{L}\d]*$|^(>|>>|›|»)$/iu;

const PREVIOUS_LABEL =
  /^[^\p{L}\d]*(prev(ious)?( page)?|newer( posts| entries)?|[上前]一?[页頁])[^\p{L}\d]*$|^(<|<<|‹|«)$/iu;

// Each pattern ends in a quoted literal. One that a + follows is only the start of a URL, and is left alone.
const LITERAL = String.raw`(?<quote>["'])(?<href>[^"'\\<>\n]{1,2048})\k<quote>(?!\s{0,9}\+)`;
const NAVIGATION = new RegExp(
  String.raw`(?:\blocation(?:\.href)?\s{0,9}=|(?:\blocation\.(?:replace|assign)|\b(?:window|self|top|parent)\.(?:open|navigate))\s{0,9}\()\s{0,9}${LITERAL}`,
  'g',
);
/** Any quote may open a literal, since pairing them from the start goes wrong at the first that holds an escape. */
const ANY_LITERAL =
  /(?<!\+\s{0,9})(?<quote>["'`])(?=(?<href>(?:[^"'`\\<>\n]|(?<=\w)(?!\k<quote>)'(?=\w)){1,2048})\k<quote>(?!\s{0,9}\+))/g;
/** JSON that is kept in a string has each backslash doubled. */
const ESCAPE = /\\{1,4}(?:(["'/&])|u([\da-f]{4})|x([\da-f]{2})|u\{([\da-f]{1,5})\})/gi;
const MARKUP_LINK =
  /<(?:a|area|i?frame)\s(?:[^<>]{0,500}?\s)?(?:href|src)\s{0,9}=\s{0,9}(?:"([^"'<>]+)"|'([^"'<>]+)'|([^\s"'<>]+)(?=[\s>]))/gi;
const URL_SHAPED = /^(https?:\/\/|\.{0,2}\/\w)\S*$|^[^\s?#]+\.([sx]?html?|php|aspx?|jsp|do|action|cgi|cfm)([?#]\S*)?$/i;
const TEMPLATE = /[{}]|\$\w|<%/;

/** Undoes the escapes that scripts put in URLs and in the markup they write. */
const unescapeScript = (script: string): string =>
  script.replace(
    ESCAPE,
    (_, sign?: string, unit?: string, byte?: string, point?: string) =>
      sign ?? String.fromCodePoint(Number.parseInt(unit ?? byte ?? point ?? '', 16)),
  );

const hrefsOf = (script: string, pattern: RegExp): string[] =>
  [...script.matchAll(pattern)].flatMap(({ groups }) => groups?.href ?? []).filter((href) => !TEMPLATE.test(href));

/** Every quoted literal of a script that is not part of a longer expression. */
export const literalsIn = (script: string): string[] => hrefsOf(unescapeScript(script), ANY_LITERAL);

/** Links in markup that is held as text: in a script, a CDATA section or a feed entry. */
export function linksInMarkup(markup: string): string[] {
  const hrefs = [...markup.matchAll(MARKUP_LINK)].map(([, double, single, bare]) => double ?? single ?? bare ?? '');
  return hrefs
    .filter((href) => !TEMPLATE.test(href) && !/^\s*\+/.test(href))
    .map((href) => href.replaceAll('&amp;', '&'));
}

function linksInScript(source: string): string[] {
  const script = unescapeScript(source);
  const elements = [...script.matchAll(/<(?:url|link|href|loc)>(?:<!\[CDATA\[)?([^\s<>\]"']+)/gi)].map(
    ([, href = '']) => href,
  );
  return [
    ...hrefsOf(script, NAVIGATION),
    ...linksInMarkup(script),
    ...elements.filter((href) => URL_SHAPED.test(href)),
  ];
}

/** A handler often calls the site's own function, so any literal shaped like a URL counts. */
const linksInHandler = (handler: string): string[] => [
  ...hrefsOf(unescapeScript(handler), NAVIGATION),
  ...literalsIn(handler).filter((href) => URL_SHAPED.test(href)),
];

/** The URL of a Refresh header or meta tag, by the HTML standard's lenient grammar. */
export function refreshTarget(content: string): string | undefined {
  const target = /^\s*[\d.]+[\s;,]+(?:url\s*=\s*)?(.+)$/is.exec(content)?.[1];
  return (target && /^["']/.test(target) ? target.slice(1).split(target.charAt(0))[0] : target) || undefined;
}

export const labelOf = (element: Element): string =>
  clip(oneLine(textOf(element.children, MAX_LABEL_LENGTH) || (element.attribs.title ?? '')), MAX_LABEL_LENGTH);

function viaOfLinkTag({ rel = '', type = '', title = '' }: Element['attribs']): Link['via'] {
  if (/\bnext\b/i.test(rel)) return 'next';
  if (/\bsitemap\b/i.test(rel)) return 'sitemap';
  // Blogs give every post a feed of its comments, which would double the crawl and find nothing.
  return /\balternate\b/i.test(rel) && /(rss|atom|rdf)\+xml/i.test(type) && !/comments|评论/i.test(title)
    ? 'feed'
    : undefined;
}

const LINKING = new Set('a area frame iframe option script textarea link meta'.split(' '));

const mayLink = ({ name, attribs }: Element): boolean =>
  LINKING.has(name) || 'onclick' in attribs || 'onload' in attribs;

/** At its ends a pager may still link to the page beyond, which does not exist. */
const isDisabled = (link: Element): boolean =>
  [link, link.parent as Element | null].some(
    (one) =>
      one?.attribs?.['aria-disabled'] === 'true' ||
      /(?:^|\s)(?:[a-z]+-)?(?:disabled|invisible)(?:\s|$)/.test(one?.attribs?.class ?? ''),
  );

function addLinksOf(element: Element, add: (href: string | undefined, details?: Omit<Link, 'url'>) => void): void {
  const addAll = (hrefs: string[]): void => {
    for (const href of hrefs) add(href);
  };
  const { name, attribs } = element;
  if (attribs.onclick) addAll(linksInHandler(attribs.onclick));
  if (attribs.onload) addAll(hrefsOf(attribs.onload, NAVIGATION));

  if ((name === 'a' || name === 'area') && attribs.href !== undefined) {
    const text = labelOf(element);
    const next = /\bnext\b/i.test(attribs.rel ?? '') || NEXT_LABEL.test(text);
    if ((next || PREVIOUS_LABEL.test(text)) && isDisabled(element)) return;
    if (/^\s*javascript:/i.test(attribs.href)) addAll(linksInHandler(attribs.href));
    else add(attribs.href, next ? { text, via: 'next' } : { text });
  } else if (name === 'frame' || name === 'iframe') add(attribs.src || undefined);
  else if (name === 'option' && URL_SHAPED.test(attribs.value ?? '')) add(attribs.value);
  else if (name === 'script' || name === 'textarea') addAll(linksInScript(rawTextOf(element)));
  else if (name === 'link') {
    const via = viaOfLinkTag(attribs);
    if (via) add(attribs.href, { via });
  } else if (name === 'meta' && attribs['http-equiv']?.toLowerCase() === 'refresh') {
    add(refreshTarget(attribs.content ?? ''), { via: 'refresh' });
  }
}

/** Every link on a page that can be found without running a script. */
export function findLinks(page: Page): Link[] {
  const links: Link[] = [];
  const resolved = new Map<string, string | undefined>();
  for (const element of page.elements.filter(mayLink)) {
    addLinksOf(element, (href, details) => {
      if (href === undefined || href.startsWith('#')) return;
      if (!resolved.has(href)) resolved.set(href, page.resolve(href)?.href);
      const url = resolved.get(href);
      if (url) links.push({ url, ...details, element });
    });
  }
  return links;
}
