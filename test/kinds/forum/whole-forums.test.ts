import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { faultsOf, replyThrice, serveForum } from '../../support/forum.ts';
import { PROGRAMS } from '../../support/forum-programs.ts';
import { portal, SUBDOMAINS, styled, UNKNOWN } from '../../support/forum-styles.ts';
import { serveFossil } from '../../support/fossil.ts';
import { lacks } from '../../support/machine.ts';
import { page, serve } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const projectOf = (seed) => ({ kind: 'forum', seeds: [seed] });

// The real output of these two is crawled in recordings.test.ts.
const SKINS = Object.entries({ ...PROGRAMS, ...UNKNOWN }).filter(([name]) => !['phpBB', 'Discuz!'].includes(name));

test.each(SKINS)('%s: every post once, then only the new', async (name, skin) => {
  await using site = await serveForum(skin, { threads: 21, longest: name === 'Discourse' ? 50 : 11 });
  using nuthatch = await crawler({ allowPrivate: [SUBDOMAINS] });
  await nuthatch.crawl(projectOf(site.url));
  expect(faultsOf(site.forum, await nuthatch.records())).toEqual([]);
  expect(site.log.length).toBeLessThanOrEqual(site.fewest() * 1.2);

  site.change(replyThrice);
  await nuthatch.crawl(projectOf(site.url));
  expect(faultsOf(site.forum, await nuthatch.records())).toEqual([]);
  // Two to enter, a list for each of three boards, and at most two pages for each reply.
  expect(site.paths().length).toBeLessThanOrEqual(11);
  expect(site.strays).toEqual([]);
});

test('posts of two words are told from the footer and the byline', async () => {
  await using site = await serveForum(portal(styled('words only', 'opaque')), { threads: 15, seed: 2, isTerse: true });
  using nuthatch = await crawler();
  await nuthatch.crawl(projectOf(site.url));
  expect(faultsOf(site.forum, await nuthatch.records())).toEqual([]);
});

test('a thread that a guess did not recognise is read when its list names it', async () => {
  await using site = await serveForum(portal(styled('words only', 'named')), { threads: 9 });
  // The front page links to three threads of one board, and the first of them to be asked for is not ready.
  const owls = site.forum
    .listsOf(site.forum.boards[0])
    .flat()
    .map((thread) => site.skin.threadUrl(thread, 1));
  site.routes['/'] = site.skin
    .index()
    .replace(/<li><a href="\/talk\/owls.*/, owls.map((url) => `<li><a href="${url}">${url}</a></li>`).join(''));
  let asked = 0;
  for (const url of owls)
    site.routes[url] = (request, response) =>
      asked++ ? site.answer(request, response) : response.end(page('One moment'));
  using nuthatch = await crawler();
  await nuthatch.crawl({ ...projectOf(site.url), politeness: { connections: 1 } });
  expect(faultsOf(site.forum, await nuthatch.records())).toEqual([]);
});

describe('a seed inside the forum', () => {
  test('that is a board gives that board and those in it', async () => {
    await using site = await serveForum(PROGRAMS.phpBB, { threads: 12 });
    using nuthatch = await crawler();
    await nuthatch.crawl(projectOf(site.url + site.skin.boardUrl(site.forum.boards[0]).slice(1)));
    const threads = site.forum.threads.filter(({ board }) => board.name !== 'Waders');
    expect(faultsOf({ threads }, await nuthatch.records())).toEqual([]);
  });

  test.each(['phpBB', 'XenForo', 'Discuz!'])(
    'that is the second page of a %s thread gives that whole thread',
    async (name) => {
      await using site = await serveForum(PROGRAMS[name], { threads: 12 });
      using nuthatch = await crawler();
      const thread = site.forum.threads.find(({ posts }) => posts.length > 8);
      await nuthatch.crawl(projectOf(site.url + site.skin.threadUrl(thread, 2).slice(1)));
      expect(faultsOf({ threads: [thread] }, await nuthatch.records())).toEqual([]);
    },
  );
});

test('an error page with status 200 is no post, and the next run asks again', async () => {
  await using site = await serveForum(PROGRAMS.XenForo, { boards: 2, threads: 4 });
  using nuthatch = await crawler();
  site.routes[site.skin.threadUrl(site.forum.threads[2])] = (request, response, times) =>
    times ? site.answer(request, response) : response.end(page('The server is busy'));
  expect(Object.keys((await nuthatch.crawl(projectOf(site.url))).warnings).join()).toContain('no post was found');
  expect(JSON.stringify(await nuthatch.records())).not.toContain('busy');
  await nuthatch.crawl(projectOf(site.url));
  expect(faultsOf(site.forum, await nuthatch.records())).toEqual([]);
});

test('a site with no forum gives no records, and says what to do', async () => {
  await using site = await serve({ '/': page('Home', '/about'), '/about': page('About') });
  using nuthatch = await crawler();
  const summary = await nuthatch.crawl(projectOf(site.url));
  expect(await nuthatch.records()).toEqual([]);
  expect(JSON.stringify(summary)).toContain('No thread was found');
});

test.skipIf(lacks('fossil'))(
  'Fossil, whose threads change their URL and their order with each reply',
  async () => {
    await using site = await serveFossil(26);
    using nuthatch = await crawler();
    await nuthatch.crawl(projectOf(site.url));
    expect(site.faultsOf(await nuthatch.records())).toEqual([]);
    expect(site.log.length).toBe(site.fewest());

    for (const thread of site.threads.filter(({ posts }) => posts.length > 2).slice(0, 3))
      await site.reply(thread, thread.posts[1]);
    site.log.length = 0;
    await nuthatch.crawl(projectOf(site.url));
    expect(site.faultsOf(await nuthatch.records())).toEqual([]);
    expect(site.paths()).toHaveLength(6);

    // An edit gives a post a new address, anchor and date.
    const [lone, once, twice] = site.threads.filter(({ posts }) => posts.length === 1);
    for (const thread of [once, once, twice, twice]) await site.reply(thread, thread.posts.at(-1));
    await nuthatch.crawl(projectOf(site.url));
    const ids = (await nuthatch.records()).map(({ id }) => id).sort();
    const [first, second] = site.threads.filter((thread) => thread.posts.length > 1 && ![once, twice].includes(thread));
    // Fossil's times are to the second.
    await sleep(1000);
    await site.edit(lone, lone.posts[0]);
    await site.edit(first, first.posts[0]);
    await site.edit(second, second.posts[1]);
    for (const thread of [once, twice, twice]) await site.edit(thread, thread.posts[0]);
    await nuthatch.crawl(projectOf(site.url));
    expect(site.faultsOf(await nuthatch.records())).toEqual([]);
    expect((await nuthatch.records()).map(({ id }) => id).sort()).toEqual(ids);

    using afresh = await crawler();
    await afresh.crawl(projectOf(site.url));
    expect(site.faultsOf(await afresh.records())).toEqual([]);
  },
  60_000,
);
