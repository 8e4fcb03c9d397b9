import { expect, test } from 'vitest';
import { lacks } from '../../support/machine.ts';
import { SCRIPTED_SITES, shareRight } from '../../support/scripted-sites.ts';
import { serve } from '../../support/site.ts';
import { workspace } from '../../support/workspace.ts';
import { sharedBrowser, watchedCrawler } from './watched-browser.ts';

const browserTest = test.skipIf(lacks('chromium'));
const browser = sharedBrowser();
const COMPLETE = { health: 'complete', doubts: [] };
const SMALL = { articles: 12, sections: 1, perPage: 3 };

browserTest.each(['posted-form', 'posted-offset'])(
  'of ten sections of %s the browser opens at most five, and the next day none',
  async (name) => {
    const news = SCRIPTED_SITES[name]({ articles: 150, sections: 10, perPage: 3 });
    await using site = await serve(news.routes);
    using nuthatch = await watchedCrawler(browser, site);
    expect(await nuthatch.day()).toMatchObject(COMPLETE);
    expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
    expect(nuthatch.shown.length).toBeLessThanOrEqual(5);

    // More than the home page shows, and more than a page of their section.
    for (let more = 0; more < 8; more++) news.publish({ section: 's7' });
    expect(await nuthatch.day()).toMatchObject(COMPLETE);
    expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
    expect(nuthatch.shown).toEqual([]);
    // The home page, each section's page and first rows, the articles, and a few further pages of their section.
    expect(site.paths().length).toBeLessThanOrEqual(1 + 10 * 2 + 8 + 4);
  },
);

browserTest('sections of one page, and empty ones, do not keep the longer ones from being read', async () => {
  const news = SCRIPTED_SITES['posted-form']({ articles: 0, sections: 8, perPage: 3 });
  for (const [index, count] of [0, 0, 2, 2, 2, 10, 0, 10].entries())
    for (let made = 0; made < count; made++) news.publish({ section: `s${index + 1}` });
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day({ politeness: { connections: 1 } });
  expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
});

browserTest('a learned listing sends no Referer where its page sends none', async () => {
  const news = SCRIPTED_SITES['posted-form'](SMALL);
  const withPolicy =
    (route) =>
    (request, response, ...rest) =>
      route(request, response.setHeader('referrer-policy', 'no-referrer'), ...rest);
  await using site = await serve({ ...news.routes, '*': withPolicy(news.routes['*']) });
  using nuthatch = await watchedCrawler(browser, site);
  expect(await nuthatch.day()).toMatchObject({ ...COMPLETE, records: SMALL.articles });
  expect(site.log.filter(({ headers }) => 'referer' in headers)).toEqual([]);
});

browserTest('a section that outgrows its one page is read to its end', async () => {
  const news = SCRIPTED_SITES['posted-form']({ ...SMALL, articles: 2 });
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day();
  for (let more = 0; more < 9; more++) news.publish();
  expect(await nuthatch.day()).toMatchObject(COMPLETE);
  expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
});

browserTest.each([
  ['moves', { api: '/cms/v2/list' }],
  ['takes and gives other fields', { style: 'fragment' }],
])('a listing whose API %s is learned again in the same run', async (_, change) => {
  const news = SCRIPTED_SITES['posted-form']({ ...SMALL, articles: 36, sections: 3 });
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day();
  Object.assign(news, change);
  for (let more = 0; more < 15; more++) news.publish();
  expect(await nuthatch.day()).toMatchObject(COMPLETE);
  expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
  expect(nuthatch.shown.length).toBeLessThanOrEqual(3);

  expect(await nuthatch.day()).toMatchObject(COMPLETE);
  expect(nuthatch.shown).toEqual([]);
});

browserTest('a listing that is gone for good is a doubt, and its records stay', async () => {
  const news = SCRIPTED_SITES['posted-form'](SMALL);
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day();
  site.routes[news.api] = (_, response) => response.writeHead(404).end();
  for (let day = 0; day < 2; day++) expect(await nuthatch.day()).toMatchObject({ health: 'incomplete', records: 12 });

  delete site.routes[news.api];
  for (let more = 0; more < 7; more++) news.publish();
  expect(await nuthatch.day()).toMatchObject({ ...COMPLETE, records: 19 });
});

browserTest('rows that are asked for by a range, and come as XML, are learned', async () => {
  const news = SCRIPTED_SITES['posted-range'](SMALL);
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  const { sections } = await nuthatch.day();
  expect(sections.scripts.learned[0].listings).toMatchObject([
    { url: expect.stringContaining('startrecord={page}&endrecord={page+2}'), step: 3 },
  ]);
  expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
});

browserTest('a time that only defeats caches is not sent again', async () => {
  const news = SCRIPTED_SITES['posted-jsonp'](SMALL);
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day();
  await nuthatch.day();
  expect(site.paths().filter((path) => path.startsWith(news.api))).toEqual([expect.not.stringContaining('&_=')]);
});

browserTest.each(['posted-form', 'posted-later'])(
  'status shows what was learned of %s, as a project file takes it',
  async (name) => {
    const news = SCRIPTED_SITES[name](SMALL);
    await using site = await serve(news.routes);
    using learner = await watchedCrawler(browser, site);
    await learner.day();
    const [listings] = /^listings:\n( {2}- .*\n)+/m.exec((await learner.run(['status', 'test'])).stdout);
    expect(listings).toContain('"{page}"');

    using space = workspace();
    space.write(
      'news.yaml',
      `name: news\nkind: article\nseeds: [${site.url}]\nrender: never\npoliteness: { delayMs: 0 }\n${listings}`,
    );
    const { stdout } = await space.run(['crawl', 'news.yaml', '--json'], { NUTHATCH_BROWSER: '/nowhere' });
    expect(JSON.parse(stdout)).toMatchObject({ ...COMPLETE, records: 12 });
  },
);
