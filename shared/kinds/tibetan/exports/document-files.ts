import { html } from '../../../html/markup.ts';
import { readablePath } from '../../../http/urls.ts';
import { textIn } from '../../../json.ts';
import { safeName } from '../../../projects/layout.ts';
import type { CrawlRecord } from '../../../records/record.ts';
import { type Language, languageOfWords } from '../extract/language.ts';
import { countsOf } from './body-counts.ts';

/** XML 1.0 has no way to write these, not even as references. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const MARK = /\ufffd\[([\dA-F]{2,6}|not converted)\]/;
const ID_DIGITS = 12;

const oneLineIn = (value: unknown): string => textIn(value).replace(/[\s\x85]+/g, ' ');

export const encodingsIn = ({ encodings }: CrawlRecord): string[] => [encodings ?? []].flat().map(String);

/** A record that release 0.1.0 stored has no `language`, so its words decide. */
export function languageIn({ language, body }: CrawlRecord): Language {
  if (!language) return languageOfWords(textIn(body));
  return /^\s*dz/i.test(textIn(language)) ? 'dz' : 'bo';
}

/** Where a document's files go, without their extension: by site, then by a name that lasts as long as its URL. */
export function documentPath({ url, id }: CrawlRecord): string {
  const { host, pathname, search } = new URL(url);
  const name = safeName(readablePath(pathname.replace(/\.\w{2,5}$/, '') + search), 'index');
  return `${safeName(host, 'site')}/${name}-${id.slice(0, ID_DIGITS)}`;
}

/** A header of "Name: value" lines, an empty line, and the text. */
export function txtOf(record: CrawlRecord): string {
  const header = {
    Title: record.title,
    Source: record.url,
    Author: record.author,
    // "Source" is the page's address, so the source that the text credits has another name.
    Origin: record.source,
    Published: record.date,
    Language: languageIn(record),
    Syllables: String(countsOf(textIn(record.body)).syllables),
    Fetched: record.fetchedAt,
    Encoding: encodingsIn(record).join(', '),
    Warning: record.warning,
  };
  const lines = Object.entries(header).flatMap(([name, value]) => (value ? `${name}: ${oneLineIn(value)}\n` : []));
  return `${lines.join('')}\n${textIn(record.body)}\n`;
}

function paragraphOf(line: string): ReturnType<typeof html> {
  const parts = line.split(MARK).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.includes(' ') ? html`<gap reason="not-converted"/>` : html`<gap reason="unknown-code" n="${part}"/>`;
  });
  return html`      <p>${parts}</p>\n`;
}

/** A TEI P5 document. */
export function teiOf(record: CrawlRecord): string {
  const { url, fetchedAt } = record;
  const { syllables, wellFormed, unknownCodes } = countsOf(textIn(record.body));
  const [author, source] = [oneLineIn(record.author), oneLineIn(record.source)];
  const warning = oneLineIn(record.warning);
  const byline = author && html`<author>${author}</author>`;
  const [title, date] = [oneLineIn(record.title), oneLineIn(record.date)];
  // TEI's dates have seconds or no time at all.
  const day = /^\d{4}(-\d\d){0,2}/.exec(date)?.[0];
  const lines = textIn(record.body)
    .split('\n')
    .filter((line) => line.trim());
  const xml = html`<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>${title}</title>${byline}</titleStmt>
      <extent><measure unit="syllables" quantity="${syllables}"/></extent>
      <publicationStmt><p>Collected with Nuthatch. The rights in the text stay with its source.</p></publicationStmt>
      <sourceDesc>
        <bibl>
          <title>${title}</title>${byline}${source && html`\n          <publisher>${source}</publisher>`}
          <idno type="URI">${url}</idno>${day && html`\n          <date type="published" when="${day}">${date}</date>`}
          <date type="fetched" when="${fetchedAt}"/>
          <note type="original-encoding">${encodingsIn(record).join(' ')}</note>
          <note type="well-formed-syllables">${String(wellFormed ?? '')}</note>
          <note type="unknown-codes">${unknownCodes}</note>${warning && html`\n          <note type="warning">${warning}</note>`}
        </bibl>
      </sourceDesc>
    </fileDesc>
  </teiHeader>
  <text xml:lang="${languageIn(record)}">
    <body>
${lines.length > 0 ? lines.map(paragraphOf) : paragraphOf('')}    </body>
  </text>
</TEI>
`;
  return xml.source.replace(NOT_XML, '\ufffd');
}
