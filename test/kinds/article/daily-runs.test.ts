import { describe, expect, test } from 'vitest';
import { systemClock } from '../../../shared/platform/clock.ts';
import { PORTAL_LAYOUTS, portal } from '../../support/portal.ts';
import { redirect, send, serve } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const DAY_MS = 86_400_000;

/** A portal that has been crawled once. `run` crawls it again some days on, and gives the paths that it asked for. */
async function crawled(options, settings = {}) {
  const news = portal({ articles: 40, sections: 2, perPage: 4, ...options });
  const site = await serve(news.routes);
  let ahead = 0;
  const engine = await crawler({ clock: { ...systemClock, now: () => Date.now() + ahead } });
  const run = async ({ days = 0, isFull = false, ...changes } = {}) => {
    ahead += days * DAY_MS;
    site.log.length = 0;
    const project = { kind: 'article', seeds: [site.url], exports: [], politeness: { retries: 0 }, ...changes };
    await engine.crawl(project, { isFull });
    return site.paths();
  };
  options?.prepare?.(news, site);
  await run(settings);
  return {
    news,
    site,
    engine,
    run,
    publish: (count, overrides) => Array.from({ length: count }, () => news.publish(overrides)),
    articlesAmong: (paths) => paths.filter((path) => news.articles.some((article) => article.path === path)),
    async missing() {
      const titles = new Set((await engine.records()).map(({ title }) => title));
      return news.articles.map(({ title }) => title).filter((title) => !titles.has(title));
    },
    async [Symbol.asyncDispose]() {
      engine[Symbol.dispose]();
      await site[Symbol.asyncDispose]();
    },
  };
}

const fails = (_, response) => response.writeHead(500).end();

describe.each(PORTAL_LAYOUTS)('a re-run on layout %s', (layout) => {
  test('reads listings only as far as they have something new, and no stored article', async () => {
    await using world = await crawled({ layout, articles: 60 });
    const fronts = ['/', ...world.news.sections.map(({ path }) => path)];
    expect((await world.run()).sort()).toEqual(fronts.sort());

    const added = world.publish(13, { section: 's1' });
    const paths = await world.run();
    expect(await world.missing()).toEqual([]);
    expect(world.articlesAmong(paths).sort()).toEqual(added.map(({ path }) => path).sort());
    // Five pages of the section that grew, its three new last pages, two of the other, and the front page.
    expect(paths.length - added.length).toBeLessThanOrEqual(11);
  });
});

test('pinned articles do not hide the new ones below them', async () => {
  await using world = await crawled({
    prepare: (news) => {
      for (const article of news.articles.slice(0, 6)) article.isPinned = true;
    },
  });
  world.publish(14, { section: 's1' });
  await world.run();
  expect(await world.missing()).toEqual([]);
});

test('an article that is put in far down a listing is found within two weeks', async () => {
  await using world = await crawled({ articles: 40, sections: 1 });
  const [late] = world.publish(1);
  world.news.articles.splice(10, 0, world.news.articles.pop());
  await world.run({ days: 1 });
  expect(await world.missing()).toEqual([late.title]);
  await world.run({ days: 13 });
  expect(await world.missing()).toEqual([]);
});

test('a sitemap costs no request for the articles that are known', async () => {
  await using world = await crawled({ layout: 'magazine', hasSitemap: true });
  const [added] = world.publish(1);
  expect(world.articlesAmong(await world.run())).toEqual([added.path]);
});

test('a feed is read again, and gives what no listing has', async () => {
  const items = [];
  await using world = await crawled({
    prepare: (news, site) => {
      site.routes['/'] = '<link rel="alternate" type="application/rss+xml" href="/feed"><p>Front page';
      site.routes['/feed'] = (request, response) =>
        send(request, response, `<rss>${items.map((path) => `<item><link>${path}</link></item>`).join('')}</rss>`);
      items.push(news.articles[0].path);
    },
  });
  const [added] = world.publish(1);
  items.push(added.path);
  expect(world.articlesAmong(await world.run())).toEqual([added.path]);
});

test('a section whose address redirects is read again', async () => {
  await using world = await crawled({
    prepare: (_, site) => Object.assign(site.routes, { '/': '<a href="/s1">栏目</a>', '/s1': redirect('/s1/') }),
  });
  world.publish(6, { section: 's1' });
  await world.run();
  expect(await world.missing()).toEqual([]);
});

test('a listing with its newest articles last is read to its end', async () => {
  await using world = await crawled(
    {
      prepare: (news, site) => {
        site.routes['/'] = (request, response) => {
          const number = Number(new URL(request.url, site.url).searchParams.get('page') ?? 1);
          const items = news.articles
            .slice(number * 6 - 6, number * 6)
            .map(({ path, title }) => `<li><a href="${path}">${title}</a>`);
          send(
            request,
            response,
            `<ul>${items.join('')}</ul>${number * 6 < news.articles.length ? `<a href="/?page=${number + 1}">下一页</a>` : ''}`,
          );
        };
      },
      hoursApart: 24,
    },
    { scope: { exclude: ['/s\\d/$'] } },
  );
  world.publish(1);
  await world.run({ scope: { exclude: ['/s\\d/$'] } });
  expect(await world.missing()).toEqual([]);
});

describe('what a run leaves undone', () => {
  test('is done by the next runs when a budget cut the first, though the listings have moved on', async () => {
    const scope = { maxPages: 20 };
    await using world = await crawled({ layout: 'grouped', articles: 50 }, { scope });
    expect((await world.engine.records()).length).toBeGreaterThan(8);
    world.publish(18);
    for (let day = 0; day < 9 && (await world.missing()).length > 0; day++) await world.run({ scope });
    expect(await world.missing()).toEqual([]);
  });

  test('is done when a later page of a listing failed, and has since filled with known articles', async () => {
    await using world = await crawled({ layout: 'grouped', sections: 1 });
    world.publish(20);
    const third = '/module/dataproxy.jsp?page=3&column=s1';
    world.site.routes[third] = fails;
    await world.run();
    expect(await world.missing()).toHaveLength(12);
    delete world.site.routes[third];
    world.publish(8);
    await world.run();
    expect(await world.missing()).toEqual([]);
  });

  test('is done when a section failed, though the front page gave its newest articles', async () => {
    await using world = await crawled({ layout: 'grouped', sections: 1 });
    world.publish(14);
    const [{ path }] = world.news.sections;
    world.site.routes[path] = fails;
    await world.run();
    expect(await world.missing()).toHaveLength(6);
    delete world.site.routes[path];
    await world.run();
    expect(await world.missing()).toEqual([]);
  });

  test('is done when a continued run found the newest articles beside others, and no more', async () => {
    await using world = await crawled({ layout: 'grouped', articles: 12, sections: 1 }, { scope: { maxPages: 15 } });
    world.publish(12);
    await world.run();
    expect(await world.missing()).toHaveLength(7);
    await world.run();
    expect(await world.missing()).toEqual([]);
  });

  test('includes an article that failed, but one that is gone is asked for ever more rarely', async () => {
    await using world = await crawled({
      prepare: ({ articles: [failing, gone] }, { routes }) => {
        routes[failing.path] = fails;
        routes[gone.path] = (_, response) => response.writeHead(404).end();
      },
    });
    const [failing, gone] = world.news.articles;
    delete world.site.routes[failing.path];
    expect(world.articlesAmong(await world.run()).sort()).toEqual([failing.path, gone.path].sort());
    expect(world.articlesAmong(await world.run())).toEqual([gone.path]);
    expect(world.articlesAmong(await world.run())).toEqual([]);
    let asked = 0;
    for (let day = 0; day < 10; day++) asked += Number((await world.run({ days: 1 })).includes(gone.path));
    expect(asked).toBe(2);
  });
});

describe('stored articles', () => {
  test('are revisited at growing intervals, and soon again once they change', async () => {
    await using world = await crawled({ articles: 1, sections: 1, until: Date.now() });
    const [article] = world.news.articles;
    const days = [];
    for (let day = 1; days.length < 3; day++) {
      if (days.length === 2)
        article.paragraphs = ['更正：示例县今年的水稻面积是三万亩，不是三十万亩。', ...article.paragraphs.slice(-3)];
      if ((await world.run({ days: 1 })).includes(article.path)) days.push(day);
      expect(day).toBeLessThan(150);
    }
    expect(days[1] - days[0]).toBeGreaterThan(days[0]);
    expect(days[2] - days[1]).toBeGreaterThan(days[1] - days[0]);
    expect(await world.engine.records()).toMatchObject([{ body: article.body }]);
    expect(await world.run({ days: 1 })).toContain(article.path);
  });

  test('are all revisited with --full, after the new ones', async () => {
    await using world = await crawled();
    const added = world.publish(3).map(({ path }) => path);
    const fetched = world.articlesAmong(await world.run({ isFull: true, politeness: { connections: 1 } }));
    expect(fetched).toHaveLength(43);
    expect(fetched.slice(0, 3).sort()).toEqual(added.sort());
  });
});
