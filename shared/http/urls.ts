import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { remembering } from '../remembering.ts';

export const MAX_URL_LENGTH = 2048;

const TRACKING =
  /^(utm_.*|[gdw]clid|[gw]braid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|spm)$/i;
const VISIT_ID = /^(jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)$/i;
/** These names also number stories and sounds, so they are dropped only when the value looks random. */
const MAYBE_VISIT_ID = /^(sid|sess|sessid|session|session_?id)$/i;
const MINGLED = /[a-z]\d+[a-z]|\d[a-z]+\d/i;
/** A short value in capitals, such as XC12A345, is rather a catalogue number. */
const TOKEN = /^([\w-]{20,}|(?=.*[a-z])[a-zA-Z\d]{8,}|[A-F\d]{8,})$/;
const PATH_VISIT_ID = /;(jsessionid|phpsessid|sid)=[^/;]*|\/\((?:[ASF]\(\w{16,}\))+\)(?=\/)/gi;

/** The hash of an application that keeps its own addresses there, such as `#/news/7`. Its front page has none. */
export const routeOf = ({ hash }: URL): string => (/^#!?\/./.test(hash) ? hash : '');

/** Resolves a link as a browser does: its query is encoded in the page's charset. Only web URLs resolve. */
export function resolveUrl(href: string, base: string | URL, encoding = 'utf-8', keepsRoute = false): URL | undefined {
  const queryAt = href.indexOf('?');
  const legacy = queryAt >= 0 && !/^(utf-|replacement)/.test(encoding) && /[^\0-\x7f]/.test(href);
  const written = legacy ? href.slice(0, queryAt) + encodeQuery(href.slice(queryAt), encoding) : href;
  const url = URL.parse(written, String(base));
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  if (url.href.includes('#')) url.hash = keepsRoute ? routeOf(url) : '';
  if (url.username || url.password) Object.assign(url, { username: '', password: '' });
  return url;
}

/** Resolves the base of a page's links. Every link copies it, so one that is too long for a URL is not taken. */
export function resolveBase(href: string | undefined, outer: URL, encoding: string): URL {
  const base = href?.trim() ? resolveUrl(href, outer, encoding) : undefined;
  return base && base.href.length <= MAX_URL_LENGTH ? base : outer;
}

const encodeQuery = (query: string, encoding: string): string =>
  percentEncodeAfterEncoding(encoding, query.replace(/[\t\n\r]/g, '').trimEnd(), ' "\'<>');

/** Escapes the bytes of a header, which hold one per character, so that a URL in it keeps them as they are. */
export const escapeHeaderBytes = (header: string): string =>
  header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/** Unreserved characters unescaped, all other escapes in upper case (RFC 3986, 6.2.2). */
export const normalizeEscapes = (text: string): string =>
  text.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });

const looksRandom = (value: string): boolean => TOKEN.test(value) && MINGLED.test(value);

const nameOf = (parameter: string): string => parameter.split('=', 1)[0] ?? '';

function isNoise(parameter: string): boolean {
  const name = nameOf(parameter);
  const value = parameter.slice(name.length + 1);
  if (!parameter || TRACKING.test(name) || VISIT_ID.test(name)) return true;
  // vBulletin calls its visit id "s", which elsewhere is a search.
  return name === 's' ? /^[\da-f]{32}$/.test(value) : MAYBE_VISIT_ID.test(name) && looksRandom(value);
}

const canonicalOf = remembering((written) => {
  const url = new URL(written);
  const { protocol, hostname, port, pathname, search } = url;
  const parameters = normalizeEscapes(search.slice(1))
    .split('&')
    .filter((parameter) => !isNoise(parameter));
  parameters.sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  const host = hostname.replace(/\.$/, '') + (port && `:${port}`);
  const path = normalizeEscapes(pathname).replace(PATH_VISIT_ID, '');
  return `${protocol}//${host}${path}${parameters.length > 0 ? `?${parameters.join('&')}` : ''}${normalizeEscapes(routeOf(url))}`;
});

/** The one spelling of all URLs that name the same page. It is an identity, and is never requested. */
export const canonicalUrl = (written: string | URL): string => canonicalOf(String(written));

/** A URL's path as people read it; escapes that are not UTF-8 stay as they are. */
export function readablePath(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The last part of a URL's path. */
export const fileNameOf = (url: string): string => new URL(url).pathname.split('/').findLast(Boolean) ?? '';

/** Parameters that may name the visit or defeat a cache, but whose values do not prove it. */
const MAYBE_NOISE = /^(s|sid|sess\w*|token|_|t|ts|time(stamp)?|r|rnd|rand(om)?|nonce|visit\w*)=/i;

/** The URL without the parameters that may be noise; undefined if it has none. */
export function withoutPossibleNoise(url: URL): string | undefined {
  const [path, query] = url.search ? canonicalUrl(url).split('?') : [];
  const parameters = query?.split('&') ?? [];
  const kept = parameters.filter((parameter) => !MAYBE_NOISE.test(parameter));
  return kept.length < parameters.length ? `${path}?${kept.join('&')}` : undefined;
}
