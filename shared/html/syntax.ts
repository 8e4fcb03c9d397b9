import { MIMEType } from 'node:util';
import { remembering } from '../remembering.ts';

export const HEAD_LENGTH = 4096;

export type Syntax = 'html' | 'xml' | 'text' | 'other';

const lastThatParses = remembering((contentType) => {
  for (const value of contentType.split(/,(?=\s*[\w-]+\/)/).reverse()) {
    try {
      return new MIMEType(value);
    } catch {}
  }
  return undefined;
}, 100);

/** Of repeated Content-Type values, browsers use the last that parses. */
export const mimeTypeOf = (contentType = ''): Readonly<MIMEType> | undefined => lastThatParses(contentType);

export const VAGUE_TYPE = /^(|unknown\/unknown|application\/(unknown|octet-stream)|\*\/\*)$/;

/** Offices publish the web pages that Word and Excel save under these programs' own labels. */
export const OFFICE_TYPE = /^application\/(msword|vnd\.ms-(word|excel))$/;

/** Whether a body with this label may be a page, a feed or a sitemap. */
export const mayBeReadable = (type: string): boolean =>
  VAGUE_TYPE.test(type) || /^text\/(html|plain|xml)$|^application\/(xml|(xhtml|rss|atom|rdf|x-rss)\+xml)$/.test(type);

export function syntaxOf(type: string, text: string): Syntax {
  const head = text
    .slice(0, HEAD_LENGTH)
    .replace(/<\?.*?\?>|<!--.*?-->/gs, '')
    .trimStart();
  const root = /^(?:<!doctype[^>]*>\s*)?<([\p{L}\w:.-]+)/iu.exec(head)?.[1]?.toLowerCase() ?? '';
  // Feeds and sitemaps come under every label.
  if (/^(([^:]+:)?(urlset|sitemapindex|rss|feed)|[^:]+:rdf|datastore|recordset)$/.test(root)) return 'xml';
  if (!mayBeReadable(type)) return 'other';
  if (type.includes('html') || (type !== 'text/plain' && (root === 'html' || /^<!doctype html/i.test(head))))
    return 'html';
  if (type.includes('xml')) return 'xml';
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the MIME Sniffing standard's binary bytes
  if (/[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/.test(head)) return 'other';
  if (type === 'text/plain') return 'text';
  return root ? 'html' : type === '' ? 'text' : 'other';
}
