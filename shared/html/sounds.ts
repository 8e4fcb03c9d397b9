import type { Element } from 'domhandler';
import { canonicalUrl, readablePath } from '../http/urls.ts';
import { literalsIn } from './links.ts';
import type { Page } from './page.ts';
import { rawTextOf } from './text.ts';

const AUDIO_NAME = /\.(mp3|wav|ogg|oga|opus|flac|m4a|aac|aiff?|wma|wv|ape)$/i;
/** HLS and DASH, which list a recording's pieces. */
const STREAM_NAME = /\.(m3u8|mpd)$/i;
const STREAM_TYPE = /mpegurl|dash\+xml/i;
const PAGE_NAME = /\.([sx]?html?)$|\/(File|Image|Datei|文件):[^/]+$/i;
const PLAYERS = new Set(['audio', 'amp-audio', 'bgsound']);
const PLAYER_ATTRIBUTE = /^(data-.*|src|data|value)$/;

export interface SoundSource {
  url: URL;
  /** The element that stands for the recording on the page. */
  element: Element;
}

export const isAudioType = (type = ''): boolean => /^\s*(audio\/(?!(x-)?(mpegurl|scpls))|application\/ogg)/i.test(type);

/** Wikis name the page about a file after the file. */
export const isAudioUrl = ({ pathname }: URL): boolean => AUDIO_NAME.test(pathname) && !PAGE_NAME.test(pathname);

export const isStream = ({ pathname }: URL, type = ''): boolean =>
  !/^\s*video\//i.test(type) && (STREAM_TYPE.test(type) || STREAM_NAME.test(pathname));

const mentionsAudio = (text: string): boolean =>
  /(\.|\\(u00|x)2e)(mp3|wav|og[ga]|opus|flac|m4a|aac|aif|wma|wv|ape|m3u8|mpd)/i.test(text);

/** Scripts also hold addresses that are escaped for markup, or as a whole for a query. */
const addressIn = (literal: string): string =>
  /^(https?%3A)?%2F[^/]*$/i.test(literal) ? readablePath(literal) : literal.replace(/&(amp|#0?38);/g, '&');

function hrefsOf(element: Element): { sure: (string | undefined)[]; byName: string[] } {
  const { name, attribs } = element;
  const player = PLAYERS.has(name) || (name === 'source' && PLAYERS.has((element.parent as Element).name));
  const link = name === 'a' || name === 'area' || name === 'link';
  const labelled = isAudioType(attribs.type) || AUDIO_NAME.test(attribs.download ?? '');
  const sure = player || labelled ? [link ? attribs.href : attribs.src || attribs['data-src'] || attribs.data] : [];
  if (name === 'meta' && /^og:audio(:url)?$/.test(attribs.property ?? '')) sure.push(attribs.content);

  const href = link ? (attribs.href ?? '') : '';
  const scripts = [
    attribs.onclick,
    name === 'script' ? rawTextOf(element) : '',
    /^\s*javascript:/i.test(href) ? href : '',
  ];
  const held = Object.keys(attribs).flatMap((key) =>
    PLAYER_ATTRIBUTE.test(key) && !/name|title/.test(key) ? (attribs[key] ?? '') : [],
  );
  const isJson = (value: string): boolean => /^\s*[[{]/.test(value);
  const literals = [...scripts, ...held.filter(isJson)].flatMap((script) =>
    script && mentionsAudio(script) ? literalsIn(script) : [],
  );
  return {
    sure,
    byName: [href, ...held.filter((value) => !isJson(value)), ...literals.map(addressIn)].filter(
      (text) => mentionsAudio(text) && !text.startsWith('.mp'),
    ),
  };
}

/** Every mention of a recording: players, links, and the attributes and script literals that feed players. */
export function findSoundSources(page: Page): SoundSource[] {
  const streams: SoundSource[] = [];
  const files = page.elements.flatMap((element) => {
    const { sure, byName } = hrefsOf(element);
    const named = byName.flatMap((href) => page.resolve(href) ?? []);
    for (const url of named) if (isStream(url)) streams.push({ url, element });
    const urls = [...sure.flatMap((href) => (href?.trim() && page.resolve(href)) || []), ...named.filter(isAudioUrl)];
    const owner = element.name === 'source' || element.name === 'param' ? (element.parent as Element) : element;
    return urls.map((url) => ({ url, element: owner.attribs ? owner : element }));
  });
  // A stream that no audio player names may be a video, or another form of a file on the page.
  return files.length > 0 || streams.length === 0 || page.named('video').length > 0 ? files : streams;
}

/** Lossless first, then the format that the site's other pages are likeliest to link. */
const PREFERRED = [/\.(wav|flac|aiff?)$/i, /\.mp3$/i, /(?<!\.(m3u8?|mpd))$/i, /^/];

const preferenceOf = ({ pathname }: URL): number => PREFERRED.findIndex((format) => format.test(pathname));

/**
 * The sources of one player are one recording. Returns a map from the canonical URL of each fallback source to the
 * source that is kept.
 */
export function fallbacksIn(sources: SoundSource[]): Map<string, URL> {
  const played = sources.filter(({ element }) => element.name === 'audio');
  const players = [...Map.groupBy(played, ({ element }) => element).values()].map((all) =>
    all.map(({ url }) => url).sort((a, b) => preferenceOf(a) - preferenceOf(b)),
  );
  const kept = new Set(players.flatMap(([best]) => (best ? canonicalUrl(best) : [])));
  const pairs = players.flatMap(([best, ...others]) =>
    best ? others.map((url): [string, URL] => [canonicalUrl(url), best]) : [],
  );
  return new Map(pairs.filter(([url]) => !kept.has(url)));
}

export const mayBeAudio = (url: string): boolean => !PAGE_NAME.test(url.split('?')[0] ?? '') && !url.endsWith('/');
