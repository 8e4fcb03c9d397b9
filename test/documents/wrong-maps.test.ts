import { expect, test } from 'vitest';
import { extract } from '../../shared/runtime/library/index.ts';
import { pdf, textAt } from '../support/documents.ts';

const ENGLISH = `Farmers along both rivers planted their winter wheat earlier than usual, because autumn stayed warm while
  heavy rain softened every field. County officers visited twelve villages, measured young shoots, counted insects and
  advised people about spraying. Prices remain steady although demand from northern mills grows each month. Growers should
  clear ditches before frost comes, repair pumps, store seed somewhere dry, order fertiliser soon, watch weather reports
  closely, keep simple records, share useful tools with neighbours, attend evening classes when they have time.`;
const charactersFrom = (lead) =>
  new TextDecoder('gbk').decode(
    Uint8Array.from({ length: 360 }, (_, at) => (at % 2 ? 0xa1 + ((at >> 1) % 90) : lead + Math.floor(at / 180))),
  );

/** Glyph numbers in place of codes put each letter 29 too low, as many faulty maps do. */
const shifted = (text) => text.replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) - 29));

test.each([
  ['English', ENGLISH, 'Latin', undefined],
  ['shifted English', shifted(ENGLISH), 'Latin', 'document-unmapped-font'],
  ['everyday characters', charactersFrom(0xb0), 'Song', undefined],
  ['rare characters', charactersFrom(0xe0), 'Song', 'document-unmapped-font'],
])('a PDF of %s keeps its text, with a warning only if that is no language', async (_, text, font, reason) => {
  const lines = text.replace(/\s+/g, ' ').match(/.{1,40}(?: |$)|.{40}/g);
  const bytes = pdf([lines.map((line, at) => textAt(72, 100 + at * 14, line, font)).join('')]);
  const { records, warning } = await extract(bytes, { url: 'http://site.test/a.pdf' });
  expect([records.length, warning?.reason]).toEqual([1, reason]);
});
