import { expect, test } from 'vitest';
import { teiOf, txtOf } from '../../../shared/kinds/tibetan/exports/document-files.ts';
import { unknownFontIn } from '../../../shared/kinds/tibetan/extract/unknown-font.ts';
import { serve } from '../../support/site.ts';
import { links, projectOf, tibetanCrawler } from './crawling.ts';
import { TCRC, TEXTS } from './made-up.ts';

/** Each sign gets a Latin letter, and the dot a full stop, as in no known font. */
const inStrangeFont = (text) =>
  text.replace(/[^ ]/g, (sign) => (sign === '་' ? '.' : String.fromCharCode(97 + (sign.charCodeAt(0) % 26))));

test('a page in a font without a table is a doubt, alone or beside Unicode, and one in a known font is not', async () => {
  const strange = `<p><font face="Gangri">${inStrangeFont(TEXTS[1])}</font>`;
  await using site = await serve({
    '/': `<p>${TEXTS[0]}<nav>${links('/alone', '/beside', '/known')}</nav>`,
    '/alone': strange,
    '/beside': `<p>${TEXTS[2]}${strange}`,
    '/known': `<p>${TCRC.tagged(TEXTS[3])}`,
  });
  using nuthatch = await tibetanCrawler();
  expect(await nuthatch.crawl(projectOf(site))).toMatchObject({
    health: 'incomplete',
    doubts: [{ code: 'unconverted', count: 2 }],
  });
});

test.each([
  '北京-上海-天津-重庆-西安-成都-昆明-拉萨-兰州-西宁-银川-太原',
  '2027-01-02 2027-03-04 2027-05-06 2027-07-08 2027-09-10 2027-11-12',
  'Rechts\xadan\xadwalts\xadfach\xadan\xadge\xadstell\xadte für Steu\xadern und Ab\xadga\xadben',
  'a, b, c, d, e, f, g, h, i, j, k, l',
  'The well-known, up-to-date and state-of-the-art library is open from nine to five.',
])('%j is not taken for Tibetan', (line) => {
  expect(unknownFontIn(`${line}\n`.repeat(5))).toBeUndefined();
});

test('TXT and TEI say that a text is partial', () => {
  const record = { id: 'a', url: 'http://site.test/', body: TEXTS[0], warning: 'Page 3 is a <scan>.\nSo is 4.' };
  expect(txtOf(record)).toContain('\nWarning: Page 3 is a <scan>. So is 4.\n');
  expect(teiOf(record)).toContain('<note type="warning">Page 3 is a &#60;scan&#62;. So is 4.</note>');
});
