import { expect, test } from 'vitest';
import { serve, typed } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const NUMBERS = Array.from({ length: 14 }, (_, at) => at + 1);
const WRITERS = ['Writer A', 'Writer B', 'Writer C'];
const FRUITS = 'apple pear plum quince cherry medlar peach fig walnut damson apricot hazel mulberry almond'.split(' ');
const titleOf = (n) => `Notes from the ${n}th week of pruning`;
const prose = (n) =>
  [1, 2, 3]
    .map(
      (at) =>
        `<p>Part ${at} of week ${n} tells of the orchard, of its ${FRUITS[n - 1]} trees, and of what the pickers found there in a long wet autumn.</p>`,
    )
    .join('');
const SHORT = {
  3: '<p>No picking today.</p>',
  8: '<img src="/plan.png" width="600" height="400">',
  11: '<a href="/plan.pdf">plan.pdf</a>',
};
const bodyOf = (n) => SHORT[n] ?? prose(n);
const pathOf = (n) => `/read/${n}`;

const framed = (title, main) =>
  `<!doctype html><meta charset="utf-8"><title>${title} | Orchard Society</title><div class="top"><a href="/">Home</a> <a href="/all">All</a> <a href="/years">Years</a></div>${main}<div class="base">The Orchard Society has met on the first Monday of each month since its founding, and welcomes visitors.</div>`;
const stamp = (n) =>
  `<div class="stamp"><span class="day">2026-03-${10 + n}</span> <a class="who" href="/user/${n % 3}">${WRITERS[n % 3]}</a></div>`;
const rows = (numbers) =>
  numbers
    .map(
      (n) =>
        `<div class="row"><h3><a href="${pathOf(n)}">${titleOf(n)}</a></h3><p>Part 1 of week ${n} tells of the orchard, of its ${FRUITS[n - 1]} trees, and…</p></div>`,
    )
    .join('');

const DESIGNS = {
  'a section name as its heading': {
    article: (n) =>
      `<h1>Diary</h1><div class="sheet"><h2 class="name">${titleOf(n)}</h2>${stamp(n)}<div class="words">${bodyOf(n)}</div></div>`,
    listing: (numbers) => `<h1>Diary</h1><div class="index">${rows(numbers)}</div>`,
  },
  'listings that show their newest entry whole': {
    article: (n) =>
      `<div class="sheet"><h1 class="name">${titleOf(n)}</h1>${stamp(n)}<div class="words">${bodyOf(n)}</div></div>`,
    listing: ([first, ...rest]) =>
      `<div class="lead"><h1><a href="${pathOf(first)}">${titleOf(first)}</a></h1>${stamp(first)}${prose(first)}</div><div class="index">${rows(rest)}</div>`,
  },
  'listings that are a run of whole entries': {
    article: (n) =>
      `<div class="sheet"><span class="name">${titleOf(n)}</span>${stamp(n)}<div class="words">${bodyOf(n)}</div><a href="${pathOf(n)}">Permalink</a></div>`,
    listing: (numbers) => numbers.map(DESIGNS['listings that are a run of whole entries'].article).join(''),
  },
  'its dates in a sidebar, and links to its sources': {
    article: (n) =>
      `<div class="sheet"><h1>${titleOf(n)}</h1><a class="who" href="/user/${n % 3}">${WRITERS[n % 3]}</a><div class="words">${bodyOf(n)}</div></div><div class="sidebar" role="navigation"><h2>${10 + n} March 2026</h2><a href="/source.txt">Source</a></div>`,
    listing: (numbers) => `<div class="index">${rows(numbers)}</div>`,
  },
  'one design for every page, and titles in the breadcrumbs': {
    article: (n) =>
      `<div class="trail"><a href="/">Orchard</a> / <span class="name">${titleOf(n)}</span></div>${stamp(n)}<div class="words">${bodyOf(n)}</div>`,
    listing: (numbers, title) =>
      `<div class="trail"><a href="/">Orchard</a> / <span class="name">${title}</span></div><div class="words">${rows(numbers) || '<a href="/user/0">2025</a> <a href="/user/1">2026</a>'}</div>`,
  },
};

function diary({ article, listing }) {
  const listed = (title, numbers) => framed(title, listing(numbers, title));
  return {
    '/': listed('Latest', NUMBERS.slice(0, 6)),
    '/source.txt': typed('text/plain', `${titleOf(1)}\n\n${prose(1).replace(/<.*?>/g, '\n')}`),
    '/all': listed('All entries', NUMBERS),
    '/years': listed('Years', listing.length > 1 ? [] : [14]),
    ...Object.fromEntries(
      WRITERS.map((name, at) => [
        `/user/${at}`,
        listed(
          name,
          NUMBERS.filter((n) => n % 3 === at),
        ),
      ]),
    ),
    ...Object.fromEntries(NUMBERS.map((n) => [pathOf(n), framed(titleOf(n), article(n))])),
  };
}

const byNumber = async (nuthatch) =>
  (await nuthatch.records())
    .filter(({ kind }) => kind === 'article')
    .toSorted((a, b) => a.url.localeCompare(b.url, 'en', { numeric: true }));

test.each(Object.keys(DESIGNS))(
  'a site with %s gives its articles, the shortest too, and nothing else',
  async (name) => {
    await using site = await serve(diary(DESIGNS[name]));
    using nuthatch = await crawler();
    const { doubts } = await nuthatch.crawl({ seeds: [site.url], kind: 'article' });
    const records = await byNumber(nuthatch);
    expect(records.map(({ url, title, date, author }) => [new URL(url).pathname, title, date, author])).toEqual(
      NUMBERS.map((n) => [pathOf(n), titleOf(n), `2026-03-${10 + n}`, WRITERS[n % 3]]),
    );
    expect([records[2].body, records[7].images.length, records[10].attachments.length]).toEqual([
      'No picking today.',
      1,
      1,
    ]);
    expect(doubts).toEqual([]);
  },
);

test('what is learned is shown as rules, which give the same records when they are written down', async () => {
  await using site = await serve(diary(Object.values(DESIGNS)[0]));
  using nuthatch = await crawler();
  const settings = { seeds: [site.url], kind: 'article' };
  await nuthatch.crawl(settings);
  const [{ templates, siteNames }] = JSON.parse((await nuthatch.run(['templates', 'test', '--json'])).stdout);
  expect(siteNames).toEqual([' | Orchard Society']);
  const valuesOf = (records) => records.map(({ url, title, body, date, author }) => [url, title, body, date, author]);
  const learned = valuesOf(await byNumber(nuthatch));

  using ruled = await crawler();
  await ruled.crawl({ ...settings, learnTemplates: false, rules: templates[0].rules });
  expect(valuesOf(await byNumber(ruled)).filter(([url]) => url.includes('/read/'))).toEqual(learned);

  await nuthatch.crawl({ ...settings, rules: { title: { css: 'h1' } } });
  expect((await byNumber(nuthatch))[0].title).toBe('Diary');
});

test('a template keeps a standfirst above its body, and the date under a signature', async () => {
  const lead = (n) => `In short, the ${FRUITS[n - 1]} trees did better than anybody had thought they would.`;
  const { listing } = Object.values(DESIGNS)[0];
  const article = (n) =>
    `<div class="sheet"><h1 class="name">${titleOf(n)}</h1>${n % 5 ? '' : `<p class="standfirst">${lead(n)}</p>`}${stamp(n)}<div class="words">${prose(n)}${n % 5 ? '' : '<p>The Committee</p><p>2024-05-20</p>'}</div></div>`;
  await using site = await serve(diary({ article, listing }));
  using nuthatch = await crawler();
  await nuthatch.crawl({ seeds: [site.url], kind: 'article' });
  const lines = (await byNumber(nuthatch))[4].body.split(/\n+/);
  expect([lines[0], ...lines.slice(-2)]).toEqual([lead(5), 'The Committee', '2024-05-20']);
});

test('a template keeps a lead picture, an introduction, notes, a round-up of links and a page without a body', async () => {
  const para = (text) =>
    `<div class="para">${text}, and this goes on for long enough to read as a sentence of running text does.</div>`;
  const roundUp = `<ul>${NUMBERS.slice(0, 6)
    .map((n) => `<li><a href="${pathOf(n)}">${titleOf(n)}</a></li>`)
    .join('')}</ul>`;
  const article = (n) => {
    const fruit = FRUITS[n - 1];
    const words =
      [1, 2, 3].map((at) => para(`Part ${at} is of the ${fruit}`)).join('') +
      `<div class="sidebar">${para(`A note on the ${fruit} that is worth having`)}</div>`;
    const above =
      (n === 2 ? para('An introduction') : '') +
      (n % 5 ? '' : `<div class="field-image"><img src="/${n}.jpg" width="600" height="400"></div>`);
    const body = n === 10 ? '' : `<div class="words">${n > 12 ? roundUp : words}</div>`;
    return `<div class="sheet"><h1 class="name">${titleOf(n)}</h1>${stamp(n)}${above}${body}</div>`;
  };
  await using site = await serve(diary({ article, listing: Object.values(DESIGNS)[0].listing }));
  using nuthatch = await crawler();
  await nuthatch.crawl({ seeds: [site.url], kind: 'article' });
  const records = await byNumber(nuthatch);
  expect(records.map(({ title }) => title)).toEqual(NUMBERS.map(titleOf));
  expect(records[1].body).toMatch(/^An introduction.*A note on the pear/s);
  expect([records[4].images, records[9].images]).toEqual([[`${site.url}5.jpg`], [`${site.url}10.jpg`]]);
});

test("a wiki's pages lose the stamps at their ends, and keep the same words elsewhere", async () => {
  const article = (n) =>
    `<main><div>read/${n}</div><h1>${titleOf(n)}</h1><p>The plan was last changed in 2019, as all ${FRUITS[n - 1]} growers know.</p>${prose(n)}<div>Last modified: 2026/03/${10 + n} by ${WRITERS[n % 3]}</div></main>`;
  await using site = await serve(diary({ ...Object.values(DESIGNS)[0], article }));
  using nuthatch = await crawler();
  await nuthatch.crawl({ seeds: [site.url] });
  const lines = (await nuthatch.records()).find(({ url }) => url.endsWith('/read/5')).body.split(/\n+/);
  expect(lines.map((line) => line.slice(0, 8))).toEqual(['Notes fr', 'The plan', 'Part 1 o', 'Part 2 o', 'Part 3 o']);
});

test("plain pages lose the site's name and its furniture", async () => {
  await using site = await serve(diary(Object.values(DESIGNS)[0]));
  using nuthatch = await crawler();
  await nuthatch.crawl({ seeds: [site.url] });
  const { title, body } = (await nuthatch.records()).find(({ url }) => url.endsWith('/read/5'));
  expect([title, body.includes('first Monday'), body.includes('Part 3 of week 5')]).toEqual([titleOf(5), false, true]);
});

test("an unchanged article follows what is learned of the site's name in the same run", async () => {
  const crops = 'rice wheat maize tea cotton barley millet beans apples pears grapes melons'.split(' ');
  let named = crops;
  const story = (crop) => (_, response) => {
    const text = [1, 2, 3].map(
      (week) => `<p>${`In week ${week} the ${crop} grew well, say growers of ${crop}. `.repeat(4)}</p>`,
    );
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(`<title>A good year for ${crop}${named.includes(crop) ? ' - Valley News' : ''}</title>
      <article><h1 class=head>A good year for ${crop}</h1><time>2026-03-04</time><div class=text>${text.join('')}</div></article>`);
  };
  await using site = await serve(Object.fromEntries(crops.map((crop) => [`/news/${crop}.html`, story(crop)])));
  using machine = await crawler();
  const project = { kind: 'article', seeds: crops.map((crop) => `${site.url}news/${crop}.html`) };
  const names = async () => new Set((await machine.records()).map(({ siteName }) => siteName));
  await machine.crawl(project);
  expect(await names()).toEqual(new Set(['Valley News']));
  named = ['rice'];
  await machine.crawl(project, { isFull: true });
  expect(await names()).toEqual(new Set([null]));
});
