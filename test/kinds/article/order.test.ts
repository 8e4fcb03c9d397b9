import { expect, test } from 'vitest';
import { portal } from '../../support/portal.ts';
import { serve } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const STORIES = 30;
const LABELS = 25;
const range = (length, from = 0) => Array.from({ length }, (_, at) => from + at);
const headline = (n) => `<li><a href="/story/${n}.html">The harvest in district number ${n} is gathered</a></li>`;
const menu = `<nav>${range(LABELS)
  .map((n) => `<a href="/label/l${n}">L${n}</a>`)
  .join(' ')}</nav>`;
const listing = (stories, more = '') =>
  `<title>Farm news</title>${menu}<ul>${stories.map(headline).join('')}</ul>${more}`;
const story = (n) =>
  `<title>The harvest in district number ${n} is gathered</title><article><h1>The harvest in district number ${n} is gathered</h1>
  <time>2024-03-01</time>${`<p>Growers in district ${n} brought in ${n * 7} tonnes of rice this week, and expect more to come.</p>`.repeat(5)}</article>`;

test('a first crawl has its articles before the pages that only list them again, and still reads those', async () => {
  const pageOf = (n) => listing(range(10, n * 10), n < 2 ? `<a rel="next" href="/page/${n + 2}">Next</a>` : '');
  await using site = await serve({
    '/': pageOf(0),
    '/page/2': pageOf(1),
    '/page/3': pageOf(2),
    ...Object.fromEntries(range(STORIES + 1).map((n) => [`/story/${n}.html`, story(n)])),
    // Only one label leads to the last story.
    ...Object.fromEntries(range(LABELS).map((n) => [`/label/l${n}`, listing([0, 1, n === 7 ? STORIES : 2])])),
  });
  using nuthatch = await crawler();
  const summary = await nuthatch.crawl({ kind: 'article', seeds: [site.url], politeness: { connections: 1 } });

  expect(summary.records).toBe(STORIES + 1);
  const paths = site.log.map(({ path }) => path);
  const arrivals = range(STORIES).map((n) => paths.indexOf(`/story/${n}.html`) + 1);
  expect(Math.max(...arrivals)).toBeLessThanOrEqual(STORIES * 1.25);
  expect(paths.filter((path) => path.startsWith('/label/'))).toHaveLength(LABELS);
});

test('articles behind a redirect keep their place before the pages that give nothing', async () => {
  const toSlash = (n) => (_, response) => response.writeHead(301, { location: `/story/${n}/` }).end();
  await using site = await serve({
    '/': listing(range(STORIES)).replaceAll('.html', ''),
    ...Object.fromEntries(range(STORIES).map((n) => [`/story/${n}`, toSlash(n)])),
    ...Object.fromEntries(range(STORIES).map((n) => [`/story/${n}/`, story(n)])),
    ...Object.fromEntries(range(LABELS).map((n) => [`/label/l${n}`, listing([])])),
  });
  using nuthatch = await crawler();
  await nuthatch.crawl({ kind: 'article', seeds: [site.url], politeness: { connections: 1 } });
  const paths = site.log.map(({ path }) => path);
  const last = paths.findLastIndex((path) => path.startsWith('/story/'));
  expect(paths.slice(0, last).filter((path) => path.startsWith('/label/')).length).toBeLessThanOrEqual(2);
});

test('a chain of articles goes before the listings, and costs none of them its depth', async () => {
  const chained = (n) => story(n) + (n < 129 ? `<ul>${headline(n + 1)}</ul>` : '');
  await using site = await serve({
    '/': listing([100]),
    ...Object.fromEntries(range(STORIES, 100).map((n) => [`/story/${n}.html`, chained(n)])),
    ...Object.fromEntries(range(LABELS).map((n) => [`/label/l${n}`, listing([108, 115, 122, 129])])),
  });
  using nuthatch = await crawler();
  const summary = await nuthatch.crawl({ kind: 'article', seeds: [site.url], politeness: { connections: 1 } });
  expect(summary.records).toBe(STORIES);
  expect(summary.doubts.map(({ code }) => code)).not.toContain('listing-cut');
  const paths = site.log.map(({ path }) => path);
  expect(paths.findLastIndex((path) => path.startsWith('/story/'))).toBeLessThanOrEqual(STORIES * 1.25);
});

test.each(['government', 'tables'])(
  'a %s listing of many pages is read to its end within a low depth',
  async (layout) => {
    await using site = await serve(portal({ layout, articles: 60, sections: 1, perPage: 3 }).routes);
    using nuthatch = await crawler();
    const summary = await nuthatch.crawl({ kind: 'article', seeds: [site.url], scope: { maxDepth: 3 } });
    expect(summary).toMatchObject({ records: 60, health: 'complete' });
  },
);

test('numbered pages cost no depth for a kind that knows no listings', async () => {
  const pager = (n) =>
    `${range(3, n + 1).map((to) => `<a href="/list?page=${to}">${to}</a>`)}<a href="/list?page=${n + 1}">Next</a>`;
  await using site = await serve({
    ...Object.fromEntries(range(12, 1).map((n) => [`/list?page=${n}`, listing([n], n < 12 ? pager(n) : '')])),
    ...Object.fromEntries(range(12, 1).map((n) => [`/story/${n}.html`, story(n)])),
  });
  using nuthatch = await crawler();
  await nuthatch.crawl({ seeds: [`${site.url}list?page=1`], scope: { maxDepth: 1 } });
  expect((await nuthatch.records()).filter(({ url }) => url.includes('/story/'))).toHaveLength(12);
});

test('articles that only the default depth keeps out are a doubt', async () => {
  const chained = (n) => `${story(n)}<ul>${headline(n + 1)}</ul>`;
  await using site = await serve(Object.fromEntries(range(30, 100).map((n) => [`/story/${n}.html`, chained(n)])));
  using nuthatch = await crawler();
  const summary = await nuthatch.crawl({ kind: 'article', seeds: [`${site.url}story/100.html`] });
  expect(summary.records).toBe(21);
  expect(summary.doubts.map(({ code }) => code)).toContain('listing-cut');
});
