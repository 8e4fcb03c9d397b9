import { expect, test } from 'vitest';
import { referrerFor } from '../../../shared/http/referrer.ts';
import { unsignedUrl } from '../../../shared/http/signed-urls.ts';
import { entryIdOf, ledgerOf } from '../../../shared/records/ledger.ts';
import { recordIdOf } from '../../../shared/records/record.ts';
import { RecordStore } from '../../../shared/records/store.ts';
import { linking, sha256, wav } from '../../support/audio.ts';
import { redirect, serve, typed } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const item = (guid, title, ...urls) =>
  `<item><title>${title}</title><guid>${guid}</guid>${urls.map((url) => `<enclosure url="${url.replaceAll('&', '&amp;')}"/>`).join('')}</item>`;
const feed = (...items) => typed('application/rss+xml', `<rss><channel>${items.join('')}</channel></rss>`);
const story = (files) =>
  `<title>Cranes return</title><article><h1>Cranes return</h1><time>2024-03-01</time>${[1, 2, 3].map((n) => `<p>Volunteers walked the marsh at dawn on day ${n}, counted what they heard, and compared the totals with those of earlier winters.</p>${n === 1 ? files : ''}`).join('')}</article>`;
const referers = ({ log }, pattern) =>
  log.filter(({ path }) => pattern.test(path)).map(({ headers }) => headers.referer);

test.each([
  ['https://a.test/p?q=1', ['https://a.test/f'], 'https://a.test/p?q=1'],
  ['https://me:word@a.test/p#part', ['https://a.test/f'], 'https://a.test/p'],
  ['https://a.test/p?q=1', ['https://cdn.a.test/f'], 'https://a.test/'],
  ['https://a.test/p?q=1', ['https://b.test/f', 'https://a.test/f'], 'https://a.test/'],
  ['http://a.test/p', ['https://a.test/f'], 'http://a.test/'],
  ['https://a.test/p', ['http://a.test/f'], undefined],
])('from %s to %s the Referer is %s', (page, chain, referer) => {
  expect(
    referrerFor(
      page,
      chain.map((url) => new URL(url)),
    ),
  ).toBe(referer);
});

test("a file's own site is told its page, and another only the origin, also after a redirect", async () => {
  await using other = await serve({ '/b.wav': wav(2), '/c.wav': wav(3) });
  await using site = await serve({
    '/p': `${linking('/a.wav', `${other.url}b.wav`, '/away.wav')}<a href="/7/download">download</a>`,
    '/a.wav': wav(1),
    '/away.wav': redirect(`${other.url}c.wav`),
    '/7/download': typed('audio/wav', wav(7)),
  });
  using run = await crawler();
  const page = `${site.url}p?z=1&key=private`;
  await run.crawl({ kind: 'audio', seeds: [page, `${other.url}none`] });
  expect(referers(site, /wav|download/)).toEqual(Array(4).fill(page));
  expect(referers(other, /wav/)).toEqual([site.url, site.url]);
});

test.each([
  ['a tag', '<meta name="referrer" content="same-origin">', 'unsafe-url', true, false],
  ['a header', '', 'origin, no-referrer, unknown', false, false],
  ['a tag that overrules its header', '<meta name="referrer" content="unsafe-url">', 'no-referrer', true, true],
])("a page's referrer policy in %s is kept", async (_, tag, header, isOwnTold, isOtherTold) => {
  await using other = await serve({ '/b.wav': wav(2) });
  const body = `${tag}${linking('/a.wav', `${other.url}b.wav`)}<a href="/7/download">download</a>`;
  await using site = await serve({
    '/p': (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html', 'referrer-policy': header }).end(body),
    '/a.wav': wav(1),
    '/7/download': typed('audio/wav', wav(7)),
  });
  using run = await crawler();
  await run.crawl({ kind: 'audio', seeds: [`${site.url}p`, `${other.url}none`] });
  expect(referers(site, /wav|download/)).toEqual(Array(3).fill(isOwnTold ? `${site.url}p` : undefined));
  expect(referers(other, /wav/)).toEqual([isOtherTold ? site.url : undefined]);
});

test.each([
  '?X-Amz-Algorithm=A&X-Amz-Credential=b&X-Amz-Date=20240101T000000Z&X-Amz-Expires=60&X-Amz-Signature=c',
  '?Expires=1700000000&Signature=a&Key-Pair-Id=b',
  '?sv=2022-11-02&se=2024-01-01T00%3A00Z&sr=b&sp=r&sig=a',
  '?auth_key=1700000000-0-0-a',
  '?md5=a&expires=1700000000',
  '?token=a',
])('%s is a signature', (query) => {
  expect(unsignedUrl(`http://s.test/a.mp3${query}&part=2`)).toBe('http://s.test/a.mp3?part=2');
});

test.each([
  'get.php?token=a',
  'v2/get.php?type=mp3&token=a&expires=1700000000',
  'audio.mp3?token=a',
  'a.mp3?key=a',
  'a.mp3?t=1700000000',
])('the query of %s may say which file is meant', (path) =>
  expect(unsignedUrl(`http://s.test/${path}`)).toBe(`http://s.test/${path}`),
);

test("an article's picture comes with its Referer, and stays one record under changing signatures", async () => {
  await using site = await serve({ '/crane.jpg': 'picture' });
  using run = await crawler();
  const seed = `${site.url}news/4711.html`;
  for (const day of [1, 2]) {
    site.routes['/news/4711.html'] = story(`<img src="/crane.jpg?sign=${day}&t=170000000${day}">`);
    await run.crawl(
      { kind: 'article', seeds: [seed], download: { images: true }, exports: ['markdown'] },
      { isFull: true },
    );
  }
  // The server gives no validators, so a full run fetches the picture again.
  expect(referers(site, /crane/)).toEqual([seed, seed]);
  const pictures = (await run.records()).filter(({ kind }) => kind === 'image');
  expect(pictures).toMatchObject([{ url: expect.stringContaining('sign=2'), bytes: 7 }]);
  expect(run.everythingStored()).toMatch(/!\[\]\([^:)]+\/1-crane/);
});

test('a guid keeps its record at a new address, unless it was given to another recording', async () => {
  const paths = ['/k1/a', '/k2/a', '/b', '/c', '/d', '/e'].map((stem) => `${stem}.wav`);
  await using site = await serve(Object.fromEntries(paths.map((path) => [path, wav(path.split('/').at(-1))])));
  using run = await crawler();
  const crawl = async (...items) => {
    site.routes['/feed'] = feed(...items);
    await run.crawl({ kind: 'audio', seeds: [`${site.url}feed`] });
    return run.records();
  };
  const [{ id }] = await crawl(item('one', 'Dawn', '/k1/a.wav'));
  expect(await crawl(item('one', 'At dawn', '/k2/a.wav'))).toMatchObject([{ id, title: 'At dawn' }]);
  expect(await crawl(item('one', 'At dawn', '/b.wav'))).toMatchObject([{ id, sha256: sha256(wav('b.wav')) }]);
  expect(site.paths().filter((path) => path.endsWith('wav'))).toEqual(['/k1/a.wav', '/b.wav']);
  expect(await crawl(item('one', 'Dusk', '/c.wav', '/d.wav'), item('one', 'Noon', '/e.wav'))).toHaveLength(4);
});

test.each([
  ['a feed', (url) => feed(item('one', 'Dawn', url))],
  ['a page', linking],
])('a record that %s gave under its signed address keeps that id', async (_, listing) => {
  const signed = (day) => `/a.wav?Expires=170000000${day}&Signature=s${day}`;
  await using site = await serve({ '/': listing(signed(1)), '/a.wav': wav(1) });
  using run = await crawler();
  const settings = { kind: 'audio', seeds: [site.url] };
  const [store, id] = [new RecordStore(run.engine, 'test'), recordIdOf(new URL(signed(1), site.url))];
  const draft = { url: new URL(signed(1), site.url).href, fields: {}, file: { accepts: 'audio' } };
  await store.save(draft, { kind: 'audio', page: new URL(site.url), fetchedAt: '2024-01-01' });
  await run.crawl(settings);
  // An earlier release noted no aliases, and read the page on another basis.
  for (const alias of await store.fileIds.aliases.list()) await store.fileIds.aliases.delete(alias.id);
  await ledgerOf(run.engine, 'test').change(entryIdOf('crawl', site.url), (entry) => ({
    ...entry,
    memory: { ...entry.memory, yield: { ...entry.memory.yield, basis: 'earlier' } },
  }));
  for (const day of [2, 3]) {
    site.routes['/'] = listing(signed(day));
    await run.crawl(settings);
  }
  const records = await run.records();
  expect(records).toMatchObject([{ id, url: expect.stringContaining('s3'), format: 'wav' }]);
  expect(records[0].goneAt).toBeUndefined();
});

test('a recording that is only a stream keeps its record, and the run names it', async () => {
  await using site = await serve({
    '/': feed(item(1, 'Dawn', '/a.m3u8', '/a.wav'), item(2, 'Dusk', '/b.m3u8')),
    '/a.wav': wav(1),
    '/b.m3u8': '#EXTM3U\n#EXTINF:10,\n0.ts\n#EXT-X-ENDLIST\n',
  });
  using run = await crawler();
  expect(await run.crawl({ kind: 'audio', seeds: [site.url] })).toMatchObject({
    health: 'incomplete',
    failures: [{ url: `${site.url}b.m3u8`, reason: 'playlist' }],
    doubts: [{ code: 'files-missing', count: 1, example: `${site.url}b.m3u8` }],
  });
  expect((await run.records()).map(({ title }) => title)).toEqual(['Dawn', 'Dusk']);
});
