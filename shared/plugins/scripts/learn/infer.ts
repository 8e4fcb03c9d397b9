// Works out a listing from the requests that a page made, and from the links that it showed for them.
import type { JsonValue } from 'jsonpath-rfc9535';
import type { BrowserRequest } from '../../../http/browser/browser.ts';
import { canonicalUrl, readablePath } from '../../../http/urls.ts';
import { isMarkup, jsonIn, urlOf, valuesOf } from '../listings/items.ts';
import type { Listing } from '../settings.ts';

const MAX_DEPTH = 5;
const ITEMS_TRIED = 3;
const MAX_LINKS_TRIED = 300;
const PAGE_NAME = /(pag\w*|(?<![a-z])(p|pn|pg|cur\w*|index|no|num))\W{0,9}$/i;
const OFFSET_NAME = /(offset|start\w*|skip|from|begin\w*)\W{0,9}$/i;
const SIZE_NAME = /(size|limit|per_?\w*|count|rows)\W{0,9}$/i;
/** A number may follow an escape such as %3A, but is no part of one. Longer numbers are times, or random. */
const NUMBER = /(?:(?<=%[\da-f]{2})|(?<![\d.%]|%[\da-f]))\d{1,7}(?!\d|\.\d)/gi;
/** These only defeat a cache. Sent unchanged every day, they would be answered from it. */
const CACHE_BUSTER = /(?<=[?&])(?:_|_?t|ts|timestamp|r|rnd|rand|random)=(?:1\d{12}|0\.\d{8,})(?:&|$)/gi;
const SENT_BY_ANY_BROWSER = /^(accept(-language)?|content-type|origin|referer|cache-control|pragma|priority)$/;

export type Rows = Pick<Listing, 'items' | 'link'>;

/** The paths of the lists in a value, and of the texts that hold links. */
function listsIn(value: JsonValue, path: string, depth: number): { path: string; items: JsonValue[] }[] {
  if (isMarkup(value)) return [{ path, items: [value] }];
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.length > 0 ? [{ path: `${path}[*]`, items: value }] : [];
  return Object.entries(value).flatMap(([name, inner]) =>
    listsIn(inner, /^[a-z_]\w*$/i.test(name) ? `${path}.${name}` : `${path}[${JSON.stringify(name)}]`, depth + 1),
  );
}

/** The ways to write a link with an item's values in place of its parts. */
function templatesOf(link: string, item: JsonValue, origin: string): string[] {
  const address = readablePath(link.startsWith(`${origin}/`) ? link.slice(origin.length) : link);
  const values = valuesOf(item)
    .filter(([name]) => name && !/[{}]/.test(name))
    .sort((a, b) => b[1].length - a[1].length);
  const whole = values.filter(([name]) => urlOf(item, { url: origin, link: `{${name}}` })?.href === link);
  const inPlace = (text: string, [name, value]: [string, string]): string => {
    const escaped = value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return text.replace(new RegExp(String.raw`(?<!\d|\{[^}]*)${escaped}(?!\d)`, 'g'), () => `{${name}}`);
  };
  const parts = values.filter(([, value]) => address.includes(value));
  return [
    ...whole.map(([name]) => `{${name}}`),
    ...parts.map((part) => inPlace(address, part)),
    ...parts.flatMap((first) => parts.map((second) => inPlace(inPlace(address, first), second))),
    parts.reduce(inPlace, address),
  ].filter((template) => template.includes('{'));
}

/** The ways in which an answer might give the links that were shown, the likeliest first. */
export function readingsOf(text: string, shown: string[], from: string): Rows[] {
  const json = jsonIn(text);
  if (json === undefined) return [{}];
  const wanted = new Set(shown.map((url) => canonicalUrl(url)));
  const scored = listsIn(json, '$', 0).flatMap(({ path, items }): [Rows, number][] => {
    if (items.every((item) => typeof item === 'string')) return [[{ items: path }, 0.5]];
    const tried = [...items.slice(0, ITEMS_TRIED), ...items.slice(-1)];
    const templates = tried.flatMap((item) =>
      shown.slice(0, MAX_LINKS_TRIED).flatMap((link) => templatesOf(link, item, new URL(from).origin)),
    );
    return [...new Set(templates)].map((link) => {
      const urls = items.flatMap((item) => urlOf(item, { url: from, link }) ?? []).map((url) => canonicalUrl(url));
      return [{ items: path, link }, new Set(urls.filter((url) => wanted.has(url))).size];
    });
  });
  return scored
    .filter(([, score]) => score > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 3)
    .map(([rows]) => rows);
}

/** A request as one text, in which its numbers can be compared and replaced. */
const textOf = ({ url, body }: BrowserRequest): string => {
  const { origin } = new URL(url);
  const path = url.slice(origin.length).replace(/#.*/, '').replace(CACHE_BUSTER, '').replace(/[?&]$/, '');
  return `${path}\n${body ?? ''}`;
};

/** A request's text with the placeholder, and what that counts from and by. */
type Paging = { text: string } & Pick<Listing, 'start' | 'step'>;

function pagingOfTwo(second: string, other: string, sign: 1 | -1): Paging | undefined {
  const [ours, theirs] = [second, other].map((text) => [...text.matchAll(NUMBER)].map(([digits]) => Number(digits)));
  if (!ours || ours.length !== theirs?.length) return undefined;
  const steps = ours.map((number, at) => ((theirs[at] ?? 0) - number) * sign);
  const step = steps.find((one) => one > 0);
  if (!step) return undefined;
  const lowest = Math.min(...ours.filter((_, at) => steps[at] === step));
  let at = -1;
  const text = second.replace(NUMBER, (digits) =>
    steps[++at] === step ? `{page${Number(digits) > lowest ? `+${Number(digits) - lowest}` : ''}}` : digits,
  );
  return lowest >= step ? { text, start: lowest - step, step } : undefined;
}

/** Each number in a request's text, with what stands before it, and the text with the placeholder in its place. */
const numbersIn = (request: string): { number: number; name: string; text: string }[] =>
  [...request.matchAll(NUMBER)].map(({ 0: digits, index }) => ({
    number: Number(digits),
    name: request.slice(Math.max(0, index - 60), index).replace(/%\w\w/g, ' '),
    text: `${request.slice(0, index)}{page}${request.slice(index + digits.length)}`,
  }));

function pagingsOfOne(second: string, rows: number): Paging[] {
  const guesses = numbersIn(second).flatMap(({ number, name, text }): [Paging, boolean][] => {
    if (SIZE_NAME.test(name)) return [];
    if (OFFSET_NAME.test(name) && number >= rows) return [[{ text, start: number - rows, step: rows }, true]];
    return number === 1 || number === 2 ? [[{ text, start: number - 1, step: 1 }, PAGE_NAME.test(name)]] : [];
  });
  return guesses
    .sort((a, b) => Number(b[1]) - Number(a[1]))
    .slice(0, 3)
    .map(([paging]) => paging);
}

/** How the request for a listing's second page might be numbered, given any for its first and its third. */
export function pagingsOf(second: BrowserRequest, near: BrowserRequest[], rows: number): Paging[] {
  const compared = near
    .toSorted((a, b) => b.presses - a.presses)
    .flatMap((other) => pagingOfTwo(textOf(second), textOf(other), other.presses > second.presses ? 1 : -1) ?? []);
  return compared.length > 0 ? compared.slice(0, 1) : pagingsOfOne(textOf(second), rows);
}

/** How a request for a first page is numbered, going by its names alone. */
export function pagingOfFirst(first: BrowserRequest): Paging | undefined {
  const numbers = numbersIn(textOf(first));
  const size = numbers.find(({ name }) => SIZE_NAME.test(name))?.number;
  const low = numbers.filter(({ name, number }) => number <= 1 && !SIZE_NAME.test(name));
  const offset = size ? low.find(({ name }) => OFFSET_NAME.test(name)) : undefined;
  const found = offset ?? low.find(({ name }) => PAGE_NAME.test(name));
  return found && { text: found.text, start: found.number, step: offset ? size : 1 };
}

/** Whether an answer is JSON whose lists are all empty. */
export const isEmptyList = (text: string): boolean => {
  const json = jsonIn(text);
  return json !== undefined && /\[\s*\]/.test(text) && listsIn(json, '$', 0).length === 0;
};

/** Returns undefined for a body that is neither a form nor JSON. */
export function listingOf(request: BrowserRequest, rows: Rows, from: string, paging?: Paging): Listing | undefined {
  const { text = textOf(request), start = 1, step = 1 } = paging ?? {};
  const [path, body] = [text.slice(0, text.indexOf('\n')), text.slice(text.indexOf('\n') + 1)];
  const type = request.headers['content-type'] ?? '';
  const isJson = /json/.test(type);
  const json = isJson
    ? jsonIn(body.replace(/"?(\{page(\+\d+)?\})"?(?=\s*[,}\]])/g, '"$1"'), (_, value) => value)
    : undefined;
  if (body && (isJson ? json === undefined : !/urlencoded/.test(type))) return undefined;
  const fields = [...Map.groupBy(new URLSearchParams(body.replace(/(?<=\{page)\+/g, '%2B')), ([name]) => name)];
  const form = fields.map(([name, pairs]) => [
    name,
    pairs.length > 1 ? pairs.map(([, value]) => value) : pairs[0]?.[1],
  ]);
  const headers = Object.entries(request.headers).filter(([name]) => !SENT_BY_ANY_BROWSER.test(name));
  // Where the browser held back the page's address, so does the listing.
  const { referer = '' } = request.headers;
  if (from && referer !== from && (!referer || referer === new URL('/', from).href)) headers.push(['referer', referer]);
  return {
    url: new URL(request.url).origin + path,
    ...(request.body !== undefined && { method: 'POST', ...(isJson ? { json } : { form: Object.fromEntries(form) }) }),
    ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
    from,
    ...(start !== 1 && { start }),
    ...(step !== 1 && { step }),
    ...rows,
  };
}
