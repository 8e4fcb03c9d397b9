import { expect, test, vi } from 'vitest';
import { installedBrowser } from '../../../shared/http/browser/installed.ts';
import { lacks } from '../../support/machine.ts';
import { SCRIPTED_SITES, shareRight } from '../../support/scripted-sites.ts';
import { page, serve } from '../../support/site.ts';
import { sharedBrowser, watchedCrawler } from './watched-browser.ts';

const browserTest = test.skipIf(lacks('chromium'));
const browser = sharedBrowser();
const TINY = { articles: 3, sections: 1 };
const ADDS_A_LINE = `${page('Opening hours of the district seed store, which a script completes below')}<p id="late"></p>
<script>late.textContent = 'Closed ' + 'on Mondays'</script>`;

browserTest.each([
  ['auto', () => ({}), false],
  ['always', () => ({ render: 'always' }), true],
  ['always for its site', (host) => ({ render: 'never', sites: { [host]: { render: 'always' } } }), true],
  ['never for its site', (host) => ({ render: 'always', sites: { [host]: { render: 'never' } } }), false],
  ['always for another site', () => ({ sites: { 'other.example': { render: 'always' } } }), false],
])('a page with text of its own, and render as %s', async (_, settingsFor, isRendered) => {
  await using site = await serve({ '/': ADDS_A_LINE });
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day({ kind: 'page', ...settingsFor(site.host) });
  const [{ body }] = await nuthatch.records();
  expect([body.includes('Closed on Mondays'), nuthatch.shown.length]).toEqual([isRendered, Number(isRendered)]);
});

browserTest.each(['vue-hash', 'posted-form'])(
  'with render as never, %s is a doubt until it is allowed',
  async (name) => {
    const news = SCRIPTED_SITES[name]({ ...TINY, articles: 7 });
    await using site = await serve(news.routes);
    using nuthatch = await watchedCrawler(browser, site);
    expect(await nuthatch.day({ render: 'never' })).toMatchObject({ health: expect.not.stringMatching(/^complete/) });
    expect(nuthatch.shown).toEqual([]);
    expect(await nuthatch.day()).toMatchObject({ health: 'complete', records: 7 });
  },
);

browserTest('rules are applied to rendered copies without a request', async () => {
  const news = SCRIPTED_SITES['vue-hash'](TINY);
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day();
  const before = [site.log.length, nuthatch.shown.length];
  await nuthatch.save({ kind: 'article', seeds: [site.url], exports: [], rules: { line: { css: '.info span' } } });
  expect(await nuthatch.round('reextract')).toMatchObject({ health: 'complete' });
  const records = await nuthatch.records();
  expect(records.map(({ line }) => line)).toEqual(news.articles.map(({ date }) => expect.stringContaining(date)));
  expect(shareRight(records, news, site.url)).toBe(1);
  expect([site.log.length, nuthatch.shown.length]).toEqual(before);
});

browserTest('a full run sees a change behind an unchanged empty page', async () => {
  const news = SCRIPTED_SITES['vue-history'](TINY);
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day();
  news.articles[0].paragraphs[0] = '这一段已经更正，请以此为准。';
  await nuthatch.day({}, { isFull: true });
  expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
});

function missingBrowser() {
  const missing = installedBrowser();
  return {
    show(...given) {
      vi.stubEnv('NUTHATCH_BROWSER', '/nowhere/chromium');
      return missing.show(...given).finally(() => vi.unstubAllEnvs());
    },
  };
}

const SAYS_WHAT_TO_INSTALL = expect.arrayContaining([
  expect.objectContaining({ step: expect.stringContaining('Chrome, Chromium or Edge') }),
]);

browserTest.each(['react', 'posted-form', 'posted-later', 'posted-submitted'])(
  'without a browser, a doubt on %s says what to install',
  async (name) => {
    await using site = await serve(SCRIPTED_SITES[name]({ articles: 12, sections: 1, perPage: 3 }).routes);
    using nuthatch = await watchedCrawler(missingBrowser(), site);
    expect(await nuthatch.day()).toMatchObject({ outcome: 'finished', doubts: SAYS_WHAT_TO_INSTALL });
  },
);

browserTest('records that a browser gave outlast a full run without one', async () => {
  const news = SCRIPTED_SITES['vue-history'](TINY);
  await using site = await serve(news.routes);
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day();
  nuthatch.engine.browser = missingBrowser();
  expect(await nuthatch.day({}, { isFull: true })).toMatchObject({ doubts: SAYS_WHAT_TO_INSTALL });
  expect(shareRight(await nuthatch.records(), news, site.url)).toBe(1);
});

browserTest("a page's requests keep to the referrer policy of its header", async () => {
  const body = `${ADDS_A_LINE}<script>fetch('/hours')</script>`;
  await using site = await serve({
    '/private': (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html', 'referrer-policy': 'origin' }).end(body),
    '/hours': 'Nine to five',
  });
  using nuthatch = await watchedCrawler(browser, site);
  await nuthatch.day({ kind: 'page', render: 'always', seeds: [`${site.url}private`] });
  expect(site.log.find(({ path }) => path === '/hours').headers.referer).toBe(site.url);
});
