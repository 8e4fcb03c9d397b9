import { expect, test } from 'vitest';
import { concurrently } from '../../../shared/concurrently.ts';
import { startCrawl } from '../../../shared/engine/runs.ts';
import { projectsOf } from '../../../shared/projects/registry.ts';
import { attendWithFault } from '../../support/faults.ts';
import { folderRoute, page, serve, typed } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const EXAMPLE = `${import.meta.dirname}/../../../examples/topic/site`;
const rice = (more = {}) => ({ keywords: ['水稻', 'rice'], ...more });
const inOrder = (site, topic = rice(), more = {}) => ({
  seeds: [site.url],
  topic,
  politeness: { connections: 1 },
  ...more,
});
const titles = async (nuthatch) => (await nuthatch.records()).map(({ title }) => title);
const numbered = (length, make) => Array.from({ length }, (_, n) => make(n));

test('a small budget goes to the topic, and only its pages become records', async () => {
  await using site = await serve({ '*': folderRoute(EXAMPLE) });
  using nuthatch = await crawler();
  const topic = { keywords: ['水稻', 'rice', { paddy: 2 }, { 'rice cooker': 0 }] };
  await nuthatch.crawl(inOrder(site, topic, { scope: { maxPages: 6 } }));
  const wanted = [
    '/',
    '/animals/ducks.html',
    '/crops/',
    '/crops/seedlings.html',
    '/crops/terraces.html',
    '/crops/water.html',
  ];
  expect(site.paths().sort()).toEqual(wanted);

  await nuthatch.crawl(inOrder(site, topic));
  expect(new Set(site.paths()).size).toBe(14);
  const records = await nuthatch.records();
  expect(records.map(({ url }) => new URL(url).pathname)).toEqual(wanted);
  expect(records.every(({ relevance }) => relevance >= 0.25 && relevance <= 1)).toBe(true);
  expect(nuthatch.read('nuthatch-data/projects/test/report.html')).toContain('Most relevant records');
});

test('a waiting URL moves forward when relevant pages link to it, and is fetched once', async () => {
  const others = numbered(12, (n) => `/other-${n}`);
  await using site = await serve({
    '/': `${page('Home', '/twice', '/once', ...others)}<p><a href="/a">Rice</a><p><a href="/b">Rice</a>`,
    '/a': page('Rice a', '/twice', '/once'),
    '/b': page('Rice b', '/twice'),
    '*': (request, response) => typed('text/html', page(request.url))(request, response),
  });
  using nuthatch = await crawler();
  const { pages, outcome } = await nuthatch.crawl(inOrder(site));
  expect(site.paths().slice(3, 5)).toEqual(['/twice', '/once']);
  expect([site.paths().length, pages.stored, outcome]).toEqual([17, 17, 'finished']);
});

test('a menu on every page is raised a few times, not once for each page', async () => {
  const menu = numbered(20, (n) => `/menu-${n}`);
  const routes = numbered(30, (n) => [n ? `/rice-${n}` : '/', page(`Rice ${n}`, `/rice-${(n % 29) + 1}`, ...menu)]);
  await using site = await serve(Object.fromEntries(routes));
  const writesFor = async (maxPages) => {
    using nuthatch = await crawler();
    return (await nuthatch.crawl(inOrder(site, rice(), { scope: { maxPages, maxDepth: 99 } }))).usage.writeUnits;
  };
  expect(((await writesFor(30)) - (await writesFor(10))) / 20).toBeLessThan(10);
});

test.each([
  [0, ['/', '/1']],
  [1, ['/', '/1', '/2']],
  [2, ['/', '/1', '/2', '/3', '/4', '/5', '/6']],
])('with maxOffTopic %i, the crawl reaches %j', async (maxOffTopic, paths) => {
  const chain = numbered(8, (n) => [n ? `/${n}` : '/', page(n === 3 ? 'Rice' : `Tea ${n}`, `/${n + 1}`)]);
  await using site = await serve(Object.fromEntries(chain));
  using nuthatch = await crawler();
  const { skippedLinks } = await nuthatch.crawl(inOrder(site, rice({ maxOffTopic })));
  expect(site.paths()).toEqual(paths);
  expect(skippedLinks['off-topic'].count).toBe(1);
});

test("a listing's pages are never cut off, nor are the links on them that name the topic", async () => {
  const list = (n) => `${page(`List ${n}`, `/tea-${n}`)}<p><a href="/news/page/${n + 1}">Next</a>`;
  await using site = await serve({
    '/': page('Home', '/news/'),
    '/news/': list(1),
    ...Object.fromEntries(numbered(5, (n) => [`/news/page/${n + 2}`, list(n + 2)])),
    '/news/page/7': `${page('List 7')}<a href="/story">水稻丰收</a><p><a href="/chapter" rel="next">Next</a>`,
    '/story': page('水稻丰收'),
  });
  using nuthatch = await crawler();
  await nuthatch.crawl(inOrder(site, rice({ maxOffTopic: 0 })));
  expect(await titles(nuthatch)).toEqual(['水稻丰收']);
  expect(site.paths().filter((path) => /tea|chapter/.test(path))).toEqual([]);
});

test("a sitemap's URLs are taken by their words", async () => {
  await using site = await serve({ '/': page('Home'), '/growing-rice': page('Rice') });
  const urls = [...numbered(30, (n) => `tea-${n}`), 'growing-rice'].map(
    (path) => `<url><loc>${site.url}${path}</loc></url>`,
  );
  site.routes['/sitemap.xml'] = typed('application/xml', `<urlset>${urls.join('')}</urlset>`);
  using nuthatch = await crawler();
  await nuthatch.crawl(inOrder(site, rice(), { scope: { maxPages: 2 } }));
  expect(site.paths()).toEqual(['/', '/growing-rice']);
});

test('without a threshold, one mention keeps a record of any length', async () => {
  const long = (word) =>
    typed('text/html', `<title>${word.length}</title><p>${'tea and more. '.repeat(80_000)}${word}`);
  await using site = await serve({ '/': page('Home', '/a', '/b'), '/a': long('rice'), '/b': long('goats') });
  using nuthatch = await crawler();
  await nuthatch.crawl(inOrder(site));
  expect(await nuthatch.records()).toMatchObject([{ url: `${site.url}a`, relevance: 0.001 }]);
  await nuthatch.save(inOrder(site, rice({ threshold: 0.25 })));
  expect((await nuthatch.round('reextract')).remarks).toEqual([expect.stringContaining('No record reached')]);
});

test('reextract applies another topic, another threshold or none, without a request', async () => {
  await using site = await serve({ '/': page('Home', '/a', '/b'), '/a': page('Rice'), '/b': page('Tea') });
  using nuthatch = await crawler();
  await nuthatch.crawl(inOrder(site));
  expect(await titles(nuthatch)).toEqual(['Rice']);
  const requests = site.log.length;
  const after = async (topic) => {
    await nuthatch.save({ seeds: [site.url], topic });
    const { records, remarks } = await nuthatch.round('reextract');
    return { titles: await titles(nuthatch), records, remarks };
  };
  expect(await after({ keywords: 'tea' })).toEqual({
    titles: ['Tea'],
    records: 1,
    remarks: [expect.stringContaining('hides 1 stored record')],
  });
  expect(nuthatch.read('nuthatch-data/projects/test/exports/records.jsonl')).not.toContain('Rice');
  expect((await after({ keywords: 'goat' })).remarks).toEqual([expect.stringContaining('No record holds a keyword')]);
  expect((await after(rice({ threshold: 0 }))).titles).toEqual(['Home', 'Rice', 'Tea']);
  await after(rice());
  expect((await after(undefined)).titles).toEqual(['Home', 'Rice', 'Tea']);
  expect((await nuthatch.records()).some((record) => 'relevance' in record)).toBe(false);
  expect(site.log.length).toBe(requests);
});

test('the run that first has a topic says how many stored records it hides', async () => {
  await using site = await serve({ '/': page('Home', '/a', '/b'), '/a': page('Rice'), '/b': page('Tea') });
  using nuthatch = await crawler();
  await nuthatch.crawl({ seeds: [site.url] });
  expect((await nuthatch.crawl(inOrder(site))).remarks).toEqual([expect.stringContaining('hides 2 stored records')]);
  expect((await nuthatch.crawl(inOrder(site))).remarks).toEqual([]);
});

test('a re-run keeps unchanged records as they are, and hides one whose page has left the topic', async () => {
  await using site = await serve({ '/': page('Rice', '/a'), '/a': page('More rice') });
  using nuthatch = await crawler();
  await nuthatch.crawl(inOrder(site));
  const [home] = await nuthatch.records();
  site.routes['/a'] = page('Tea');
  await nuthatch.crawl(inOrder(site));
  expect(await nuthatch.records()).toEqual([home]);
});

test('a crawl that is killed after any write, also amid a raise, ends with the same records', async () => {
  await using site = await serve({
    '/': `${page('Home', '/b', '/c')}<p><a href="/a">Rice</a>`,
    '/a': page('Rice a', '/b'),
    '/b': page('Tea', '/d'),
    '/c': page('Goats'),
    '/d': page('Rice d'),
  });
  const killedAt = async (at) => {
    using nuthatch = await crawler({ tuning: { deliveryMs: 5, busyMs: 5, overdueMs: 20 } });
    await nuthatch.save(inOrder(site, rice(), { scope: { sitemaps: false } }));
    const fault = { at, when: 'after', isFatal: true };
    const writes = await attendWithFault(nuthatch.engine, 'test', fault, (engine) => startCrawl(engine, 'test'));
    if ((await projectsOf(nuthatch.engine).get('test')).run?.phase !== 'finished')
      await startCrawl(nuthatch.engine, 'test');
    await nuthatch.attend('test');
    expect(await titles(nuthatch), `at write ${at}`).toEqual(['Rice a', 'Rice d']);
    return writes;
  };
  const writes = numbered(await killedAt(0), (n) => n + 1);
  await concurrently(writes, killedAt, 12);
});
