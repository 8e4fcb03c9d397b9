import { globSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { searchRecords } from '../../shared/api/record-search.ts';
import { visibilityOf } from '../../shared/api/visibility.ts';
import { requireEntry } from '../../shared/projects/registry.ts';
import { RecordStore } from '../../shared/records/store.ts';
import { BAIDU_KEYS, baiduServer } from '../support/baidu.ts';
import { mutated, PICTURE, pdf, pdfOfLines, samples } from '../support/documents.ts';
import { page, serve, typed } from '../support/site.ts';
import { crawler } from '../support/workspace.ts';

const file = (bytes) => typed('application/octet-stream', bytes);
const pathsOf = (records) => records.map(({ url }) => new URL(url).pathname);
const notice = (title, href) =>
  `<title>${title}</title><article><h1>${title}</h1><p>2026-03-01</p><p>${'现将有关文件印发给你们，请结合实际认真贯彻执行。'.repeat(5)}</p><p>附件：<a href="${href}">附件1</a></p></article>`;
const NOTICES = {
  '/a.html': notice('第一号通知', '/a.pdf'),
  '/b.html': notice('第二号通知', '/b.pdf'),
  '/a.pdf': file(pdfOfLines('生猪价格方案')),
  '/b.pdf': file(pdfOfLines('道路养护方案')),
};
const articles = ({ url }, settings) => ({ kind: 'article', seeds: [`${url}a.html`, `${url}b.html`], ...settings });

test('documents are pages only with scope.documents, are kept as they arrived, and can be extracted again', async () => {
  const { pdf: sound, docx, rtf } = samples();
  await using site = await serve({
    '/': page('Home', '/a.pdf', '/get?id=1', '/b.doc', '/saved.doc', '/scan.pdf'),
    '/a.pdf': typed('application/pdf', sound),
    '/get?id=1': typed('text/html', docx),
    '/b.doc': typed('application/msword', rtf),
    '/saved.doc': typed('application/msword', '<html><p>Saved by Word'),
    '/scan.pdf': file(pdf([PICTURE])),
  });
  using run = await crawler();
  expect(await run.crawl({ seeds: [site.url] })).toMatchObject({ records: 1, health: 'complete' });
  const summary = await run.crawl({ seeds: [site.url], scope: { documents: true } });
  expect(summary).toMatchObject({
    doubts: [{ code: 'documents-unread', count: 1 }],
    failures: [{ reason: 'document-scan' }],
  });
  const records = await run.records();
  expect(pathsOf(records)).toEqual(['/', '/a.pdf', '/b.doc', '/get', '/saved.doc']);
  expect(records[1]).toMatchObject({ title: '生猪价格通知', body: '生猪价格通知\n请各地认真执行' });
  expect(gunzipSync(readFileSync(globSync(`${run.data}/projects/test/raw/*/*.pdf.gz`)[0]))).toEqual(sound);

  await run.save({ seeds: [site.url], rules: { order: { css: 'p' } } });
  await run.round('reextract');
  expect((await run.records())[1]).toMatchObject({ order: '请各地认真执行' });
});

test('a document that arrives damaged leaves its record as it was', async () => {
  let bytes = samples().rtf;
  await using site = await serve({ '/a.rtf': (request, response) => file(bytes)(request, response) });
  using run = await crawler();
  const project = { seeds: [`${site.url}a.rtf`], scope: { documents: true } };
  await run.crawl(project);
  bytes = bytes.subarray(0, -13);
  expect(await run.crawl(project)).toMatchObject({ failures: [{ reason: 'document-damaged' }] });
  expect(await run.records()).toMatchObject([{ body: '生猪价格' }]);
});

test('mutated documents each fail alone', async () => {
  const routes = Object.fromEntries(
    Object.entries(samples()).flatMap(([format, bytes]) =>
      [8, 35].map((seed) => [`/${seed}.${format}`, file(mutated(bytes, seed))]),
    ),
  );
  await using site = await serve({ '/': page('Home', ...Object.keys(routes)), ...routes });
  using run = await crawler();
  const { outcome, failures } = await run.crawl({ seeds: [site.url], scope: { documents: true } });
  expect([outcome, failures.filter(({ reason }) => !reason.startsWith('document-'))]).toEqual(['finished', []]);
});

test("with scope.documents alone, an article's attachment is an article", async () => {
  await using site = await serve(NOTICES);
  using run = await crawler();
  await run.crawl(articles(site, { scope: { documents: true } }));
  expect((await run.records())[1]).toMatchObject({ kind: 'article', title: '生猪价格方案', body: '生猪价格方案' });
});

test('a downloaded attachment gains its text, by which search finds its article, and a scan is a doubt', async () => {
  await using site = await serve({ ...NOTICES, '/b.pdf': file(pdf([PICTURE])) });
  await using baidu = await baiduServer();
  using run = await crawler({ secrets: BAIDU_KEYS });
  const translate = { ...baidu.settings, to: 'en', fields: ['body'] };
  const summary = await run.crawl(
    articles(site, { download: { attachments: true }, translate, watch: { pigs: ['生猪'] } }),
  );
  expect(summary).toMatchObject({ failures: [], doubts: [{ code: 'documents-unread', example: `${site.url}b.pdf` }] });
  expect((await run.records()).filter(({ kind }) => kind === 'attachment')).toMatchObject([
    { body: '生猪价格方案', translations: { en: { body: expect.any(String) } } },
    { format: 'pdf', unread: 'document-scan', warning: expect.stringContaining('OCR') },
  ]);
  const visibility = await visibilityOf(run.engine, await requireEntry(run.engine, 'test'));
  const search = { q: '生猪 印发', kind: 'article', limit: 10, order: 'id' };
  const { found } = await searchRecords(new RecordStore(run.engine, 'test'), search, visibility);
  expect(await Promise.all(found.map(visibility.labelled))).toMatchObject([
    { title: '第一号通知', matches: [{ topic: 'pigs', snippet: '生猪价格方案' }] },
  ]);
});

test('a topic keeps the article whose attachment is on it, in every run', async () => {
  await using site = await serve(NOTICES);
  using run = await crawler();
  for (const _ of [1, 2]) {
    const summary = await run.crawl(articles(site, { download: { attachments: true }, topic: { keywords: ['生猪'] } }));
    expect([summary.health, pathsOf(await run.records())]).toEqual(['complete', ['/a.html', '/a.pdf']]);
  }
  expect(site.log.filter(({ path }) => path === '/b.pdf')).toHaveLength(1);
});

test('an attachment that is damaged is fetched again, and one in a legacy Tibetan font is a doubt', async () => {
  const rtf = (text) => file(Buffer.from(`{\\rtf1 ${text}\\par}`));
  const legacy = rtf('2!:- 3:A- ,}- '.repeat(20));
  await using site = await serve({ ...NOTICES, '/a.pdf': rtf('Rice \0\0\0\0\0\0 is dear.'), '/b.pdf': legacy });
  using run = await crawler();
  const reasonsAfter = async (options) => {
    await run.crawl(articles(site, { download: { attachments: true } }), options);
    return (await run.records()).filter(({ kind }) => kind === 'attachment').map(({ unread }) => unread);
  };
  expect(await reasonsAfter()).toEqual(['document-damaged', 'document-unmapped-font']);
  site.routes['/a.pdf'] = rtf('Rice from the hills is dear.');
  expect(await reasonsAfter({ isFull: true })).toEqual([undefined, 'document-unmapped-font']);
});

test('an attachment that is replaced on a server without validators is followed, and one that fails is not counted', async () => {
  const bare = (text) => (_, response) => response.end(pdfOfLines(text));
  await using site = await serve({
    ...NOTICES,
    '/a.pdf': bare('第一稿'),
    '/b.pdf': (_, response) => response.writeHead(404).end(),
  });
  using run = await crawler();
  const project = articles(site, { download: { attachments: true } });
  expect(await run.crawl(project)).toMatchObject({ attached: { attachment: 1 }, filesPending: 1 });
  site.routes['/a.pdf'] = bare('第二稿');
  await run.crawl(project);
  expect((await run.records()).find(({ url }) => url.endsWith('a.pdf')).body).toBe('第二稿');
});
