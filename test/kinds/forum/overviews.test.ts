// Forums that keep their threads behind an overview, their replies behind a script, or each thread twice.
import { expect, test } from 'vitest';
import { sharedBrowser, watchedCrawler } from '../../plugins/scripts/watched-browser.ts';
import { lacks } from '../../support/machine.ts';
import { serve } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const BOARDS = { Owls: [1, 2, 3], Rails: [4, 5, 6] };
const TO_BOARDS = Object.keys(BOARDS).map((board) => [`/group/${board}`, board]);
const NAMES = ['Marta Quill', 'oldheron', 'tern77'];

const page = (title, main) => `<!doctype html><meta charset="utf-8"><title>${title}</title><h1>${title}</h1>${main}`;
const link = (url, label) => `<a href="${url}">${label}</a>`;
const menu = (links) => `<ul>${links.map((each) => `<li>${each}`).join('')}</ul>`;
const post = (id, at) => `<div class="post"><div>${link(`/user/${at}`, NAMES[at])} <i>2024-05-1${at} 08:1${id}</i></div>
  <div class="post-body">Note ${at + 1} on bird ${id}, seen from the hide by the reeds.</div></div>`;
const repliesOf = (id) => post(id, 1) + post(id, 2);
const threadOf = (id, rest = repliesOf(id)) => page(`The call of bird ${id}`, post(id, 0) + rest);

function listOf(board, { folder = '', count = '2 replies' } = {}) {
  const rows = BOARDS[board].map(
    (id) => `<tr><td>${link(`${folder}/thread/${id}`, `The call of bird ${id}`)}<td>${count}<td>2024-05-12 08:1${id}`,
  );
  return page(board, `<table>${rows.join('')}</table>`);
}

const indexOf = (boards, count = 3) =>
  page(
    'Fens',
    `<table>${boards.map(([url, name]) => `<tr><td>${link(url, name)}<td>${count} topics<td>9 posts`).join('')}</table>`,
  );
const eachBoard = (pagesOf) => Object.assign({}, ...Object.keys(BOARDS).map(pagesOf));
const eachThread = (pagesOf) => Object.assign({}, ...Object.values(BOARDS).flat().map(pagesOf));

/** A plain forum of two boards. `changed` replaces some of its pages, and adds others. */
function serveForum(changed) {
  const pages = {
    '/': indexOf(TO_BOARDS),
    ...eachBoard((board) => ({ [`/group/${board}`]: listOf(board) })),
    ...eachThread((id) => ({ [`/thread/${id}`]: threadOf(id) })),
    ...changed,
  };
  return serve({
    '*': ({ url }, response) =>
      response.writeHead(pages[url] ? 200 : 404, { 'content-type': 'text/html' }).end(pages[url]),
  });
}

const projectOf = (site, path = '') => ({ kind: 'forum', seeds: [site.url + path], politeness: { connections: 1 } });

async function expectEveryPost(nuthatch, boards = Object.keys(BOARDS)) {
  const found = (await nuthatch.records())
    .filter(({ kind }) => kind === 'post')
    .map(({ board, title, position, author }) => [board, title, position, author].join());
  const written = boards.flatMap((board) =>
    BOARDS[board].flatMap((id) => NAMES.map((name, at) => [board, `The call of bird ${id}`, at + 1, name].join())),
  );
  expect(found.sort()).toEqual(written.sort());
}

const MONTHS = ['September', 'August', 'July', 'June', 'May'];
const OVERVIEWS = {
  'a link named for them': (board) => ({
    [`/group/${board}`]: page(board, menu([link(`/group/${board}/all`, 'All topics'), link('/rules', 'House rules')])),
    [`/group/${board}/all`]: listOf(board),
  }),
  'an archive of months, most of them empty': (board) => ({
    [`/group/${board}`]: page(board, link(`/group/${board}/past`, 'Archive')),
    [`/group/${board}/past`]: page(
      board,
      menu(MONTHS.map((name, at) => link(`/group/${board}/past/2024/${9 - at}`, name))),
    ),
    ...Object.fromEntries(MONTHS.map((_, at) => [`/group/${board}/past/2024/${9 - at}`, page(board, '')])),
    [`/group/${board}/past/2024/5`]: listOf(board),
  }),
  'a link in an unknown language': (board) => ({
    '/': page('Fens', menu(TO_BOARDS.map(([url, name]) => `<span class="board-name">${link(url, name)}</span>`))),
    [`/group/${board}`]: page(board, link(`/sgwrs/${board}`, 'Pob sgwrs')),
    [`/sgwrs/${board}`]: listOf(board),
  }),
};

test.each(Object.entries(OVERVIEWS))("a board's threads are found behind %s, in a re-run too", async (_, pagesOf) => {
  await using site = await serveForum(eachBoard(pagesOf));
  using nuthatch = await crawler();
  for (const runs of [1, 2]) {
    expect((await nuthatch.crawl(projectOf(site))).doubts).toEqual([]);
    await expectEveryPost(nuthatch);
    expect(site.paths().filter((path) => /Owls\/(all|past\/2024\/5)|sgwrs\/Owls/.test(path))).toHaveLength(runs);
  }
  expect(site.paths()).not.toContain('/rules');
});

test('an overview may be the seed', async () => {
  await using site = await serveForum(eachBoard(OVERVIEWS['a link named for them']));
  using nuthatch = await crawler();
  await nuthatch.crawl(projectOf(site, 'group/Owls'));
  await expectEveryPost(nuthatch, ['Owls']);
});

test("the list behind an overview is held against the index's count", async () => {
  await using site = await serveForum({
    ...eachBoard(OVERVIEWS['a link named for them']),
    '/': indexOf(TO_BOARDS, 30),
  });
  using nuthatch = await crawler();
  const { doubts } = await nuthatch.crawl(projectOf(site));
  expect(doubts).toMatchObject([{ code: 'listing-cut', example: expect.stringMatching(/all$/) }]);
});

const HELP = menu([...'abcdefgh'].map((letter) => link(`/help/${letter}`, `Help ${letter}`)));

test('the search behind boards that lead nowhere ends after a few pages', async () => {
  await using site = await serveForum(eachBoard((board) => ({ [`/group/${board}`]: page(board, HELP) })));
  using nuthatch = await crawler();
  expect((await nuthatch.crawl(projectOf(site))).health).toBe('incomplete');
  expect(site.paths().filter((path) => path.startsWith('/help/'))).toHaveLength(3);
});

test.each(Object.keys(BOARDS))(
  'nothing is looked for behind the empty board %s, where another lists threads',
  async (board) => {
    await using site = await serveForum({ [`/group/${board}`]: page(board, HELP) });
    using nuthatch = await crawler();
    await nuthatch.crawl(projectOf(site));
    expect(site.paths().filter((path) => path.startsWith('/help/'))).toEqual([]);
  },
);

const loading = (inside = '') => `<div class="replies"><span class="spinner"></span>${inside}</div>`;

test('replies that a script loads are read from the version without scripts', async () => {
  const pagesOf = (id) => ({
    [`/thread/${id}`]: threadOf(
      id,
      link(`/thread/${id}?sort=date`, 'Show replies by date') +
        loading(`<noscript>${link(`/thread/${id}?plain=1`, 'Plain page')}</noscript>`),
    ),
    [`/thread/${id}?plain=1`]: threadOf(id),
  });
  await using site = await serveForum(eachThread(pagesOf));
  using nuthatch = await crawler();
  expect((await nuthatch.crawl(projectOf(site))).doubts).toEqual([]);
  await expectEveryPost(nuthatch);
});

const lists = (count) => eachBoard((board) => ({ [`/group/${board}`]: listOf(board, { count }) }));
const UNFILLED = eachThread((id) => ({ [`/thread/${id}`]: threadOf(id, loading()) }));

test.each([
  ['no list counts them', { ...lists(''), ...UNFILLED }, ['posts-missing']],
  ...Object.entries({
    'their box counts them': '<section id="replies"><h2>2 replies</h2></section>',
    'structured data counts them': '<script type="application/ld+json">{"commentCount": 2}</script>',
  }).map(([name, sign]) => [
    name,
    { ...lists(''), ...eachThread((id) => ({ [`/thread/${id}`]: threadOf(id, sign) })) },
    ['posts-missing'],
  ]),
  [
    'the page counts more than it shows',
    {
      ...lists(''),
      ...eachThread((id) => ({ [`/thread/${id}`]: threadOf(id).replace('</h1>', '</h1><p>9 replies, 40 views</p>') })),
    },
    ['posts-missing'],
  ],
  ['the list counts none', { ...lists('0 replies'), ...UNFILLED }, []],
  [
    'the link to them gives the same page again',
    eachThread((id) => ({
      [`/thread/${id}`]: threadOf(id, link(`/thread/${id}?all=1`, 'Show all replies')),
      [`/thread/${id}?all=1`]: threadOf(id, ''),
    })),
    ['posts-missing'],
  ],
])('the doubts on replies that only a script loads, where %s', async (_, pages, codes) => {
  await using site = await serveForum(pages);
  using nuthatch = await crawler();
  const { doubts } = await nuthatch.crawl(projectOf(site));
  expect(doubts.map(({ code }) => code)).toEqual(codes);
});

const browser = sharedBrowser();

test.skipIf(lacks('chromium'))('replies that a script adds are read in the browser', async () => {
  const adding = (id) => `<div id="r"></div><script>r.outerHTML = atob('${btoa(repliesOf(id))}')</script>`;
  await using site = await serveForum(eachThread((id) => ({ [`/thread/${id}`]: threadOf(id, adding(id)) })));
  using nuthatch = await watchedCrawler(browser, site);
  expect((await nuthatch.crawl(projectOf(site, 'group/Owls'))).doubts).toEqual([]);
  await expectEveryPost(nuthatch, ['Owls']);
});

test('threads that are stored twice are a doubt', async () => {
  await using site = await serveForum({
    '/': indexOf(
      ['', '/lite'].flatMap((folder) =>
        Object.keys(BOARDS).map((board) => [`${folder}/group/${board}`, board + folder]),
      ),
    ),
    ...eachBoard((board) => ({ [`/lite/group/${board}`]: listOf(board, { folder: '/lite' }) })),
    ...eachThread((id) => ({ [`/lite/thread/${id}`]: threadOf(id) })),
  });
  using nuthatch = await crawler();
  const { doubts } = await nuthatch.crawl(projectOf(site));
  expect(doubts).toMatchObject([{ code: 'threads-doubled', count: 6, example: expect.stringContaining('/thread/') }]);
});

test('one thread that was posted in two boards is no doubt', async () => {
  await using site = await serveForum({ '/thread/4': threadOf(1) });
  using nuthatch = await crawler();
  expect((await nuthatch.crawl(projectOf(site))).doubts).toEqual([]);
});
