import { expect, test } from 'vitest';
import { serve } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

const NAMES = ['Marta Quill', 'oldheron', 'Pia'];
const PER_PAGE = 4;
/** For each message in order of arrival: its subject, or the number of the message that it answers. */
const ARRIVALS = ['Rails at dusk', 'A lost scope', 0, 1, 0, 2, 2, 'Ringing day', 4];

function messagesOf(arrivals) {
  const messages = [];
  for (const [id, arrival] of arrivals.entries()) {
    const parent = messages[arrival];
    const [author, day, body] = [NAMES[id % 3], 10 + id, `Note ${id}.\nSeen from the hide.`];
    messages.push({
      id,
      parent,
      title: parent?.title ?? arrival,
      depth: parent ? parent.depth + 1 : 0,
      author,
      day,
      body,
    });
  }
  return messages;
}

const subjectOf = ({ parent, title }) => (parent ? `Re: ${title}` : title);
const fileOf = ({ id }) => `msg${String(id).padStart(5, '0')}.html`;
const linkTo = (message) => `<a href="${fileOf(message)}">${subjectOf(message)}</a>`;
const pageOf = (title, body) => `<!doctype html><meta charset="utf-8"><title>${title}</title><h1>${title}</h1>${body}`;

const HEADERS = {
  'labelled lines': ({ author, day }) =>
    `<ul><li><em>To</em>: <a href="mailto:owls@example.org">owls@example.org</a></li>
    <li><em>From</em>: ${author} &lt;<a href="mailto:a@example.org">a@example.org</a>&gt;</li>
    <li><em>Date</em>: ${day} May 2024 08:00:00 +0000</li></ul>`,
  'a name, an address and a Unix date': ({ author, day }) =>
    `<b>${author}</b> <a href="mailto:a@example.org">a at example.org</a><br><i>May ${day} 08:00:00 UTC 2024</i>`,
};

/** The list by thread is cut into pages without regard to its threads. */
function routesOf(messages, header) {
  const treeOf = (parent) => messages.filter((one) => one.parent === parent).flatMap((one) => [one, ...treeOf(one)]);
  const rows = treeOf(undefined).map(
    (one) =>
      `${'<ul>'.repeat(one.depth + 1)}<li>${linkTo(one)}, <em>${one.author}</em></li>${'</ul>'.repeat(one.depth + 1)}`,
  );
  const views = '<a href="threads.html">By thread</a> <a href="maillist.html">By date</a>';
  const routes = {
    '/': pageOf('Lists', views.replaceAll('href="', 'href="owls/')),
    '/owls/maillist.html': pageOf(
      'Owls',
      `${views}<ul>${messages.map((one) => `<li>${linkTo(one)}</li>`).join('')}</ul>`,
    ),
  };
  for (let page = 1; (page - 1) * PER_PAGE < rows.length; page++) {
    const next = page * PER_PAGE < rows.length ? `<a href="thrd${page + 1}.html">Next Page</a>` : '';
    const own = rows.slice((page - 1) * PER_PAGE, page * PER_PAGE).join('');
    routes[page > 1 ? `/owls/thrd${page}.html` : '/owls/threads.html'] = pageOf('Owls', views + next + own);
  }
  for (const one of messages) {
    // A message that was sent as HTML has no box round its text.
    const next = messages[one.id + 1] ? `<li>Next by date: ${linkTo(messages[one.id + 1])}</li>` : '';
    routes[`/owls/${fileOf(one)}`] = pageOf(
      subjectOf(one),
      `${header(one)}<hr>${header === HEADERS['labelled lines'] && one.id % 2 ? one.body.replace('\n', '<br>') : `<pre>${one.body}</pre>`}<hr><ul>${next}</ul>${views}`,
    );
  }
  return routes;
}

async function expectEveryMessage(nuthatch, messages) {
  const found = (await nuthatch.records())
    .filter(({ kind }) => kind === 'post')
    .map(({ board, title, position, author, date, body }) =>
      [board, title, position, author, date.slice(0, 10), body].join(' | '),
    );
  const written = [...Map.groupBy(messages, ({ title }) => title).values()].flatMap((thread) =>
    thread.map(({ title, author, day, body }, at) =>
      ['Owls', title, at + 1, author, `2024-05-${day}`, body].join(' | '),
    ),
  );
  expect(found.sort()).toEqual(written.sort());
}

test.each(Object.entries(HEADERS))("a mailing list's archive whose headers are %s", async (_, header) => {
  await using site = await serve(routesOf(messagesOf(ARRIVALS), header));
  using nuthatch = await crawler();
  const project = { kind: 'forum', seeds: [site.url] };
  expect((await nuthatch.crawl(project)).health).toBe('complete');
  await expectEveryMessage(nuthatch, messagesOf(ARRIVALS));
  expect(site.paths()).not.toContain('/owls/maillist.html');

  const later = messagesOf([...ARRIVALS, 0, 'Gulls inland']);
  Object.assign(site.routes, routesOf(later, header));
  site.log.length = 0;
  expect((await nuthatch.crawl(project)).health).toBe('complete');
  await expectEveryMessage(nuthatch, later);
  // The last known message of the thread that grew, and the two new ones.
  expect(site.paths().filter((path) => path.includes('msg'))).toHaveLength(3);
});

test('a seed that is the list by date leads to the list by thread', async () => {
  const messages = messagesOf(ARRIVALS);
  await using site = await serve(routesOf(messages, HEADERS['labelled lines']));
  using nuthatch = await crawler();
  await nuthatch.crawl({ kind: 'forum', seeds: [`${site.url}owls/maillist.html`] });
  await expectEveryMessage(nuthatch, messages);
});

const PROGRAMS = {
  MHonArc: { months: ['2024-09', '2024-10', '2024-11'], list: 'threads.html', fileOf, subjectOf },
  Pipermail: {
    months: ['2024-September', '2024-October', '2024-November'],
    list: 'thread.html',
    fileOf: ({ id }) => `${String(id).padStart(6, '0')}.html`,
    subjectOf: ({ title }) => title,
  },
};

/** A month has four messages. A reply to one of an earlier month starts a tree of its own. */
function monthlyRoutesOf(messages, { months, list, fileOf, subjectOf }) {
  const routes = {};
  const views = (folder = '') => `<a href="${folder}${list}">By thread</a> <a href="${folder}date.html">By date</a>`;
  const byMonth = Map.groupBy(messages, ({ id }) => months[Math.floor(id / 4)]);
  for (const [month, own] of byMonth) {
    const treeOf = (some) =>
      `<ul>${some.map((one) => `<li><a href="${fileOf(one)}">${subjectOf(one)}</a>${treeOf(own.filter(({ parent }) => parent === one))}</li>`).join('')}</ul>`;
    routes[`/owls/${month}/${list}`] = pageOf(
      'Owls',
      views() + treeOf(own.filter(({ parent }) => !own.includes(parent))),
    );
    for (const one of own)
      routes[`/owls/${month}/${fileOf(one)}`] = pageOf(
        subjectOf(one),
        `${HEADERS['labelled lines'](one)}<hr><pre>${one.body}</pre><hr>${views()}`,
      );
  }
  const folders = [...byMonth.keys()].reverse().map((month) => `<p>${month}: ${views(`owls/${month}/`)}</p>`);
  return { ...routes, '/': pageOf('Lists', folders.join('')) };
}

test.each(Object.entries(PROGRAMS))('%s: a thread goes on from month to month', async (_, program) => {
  const arrivals = ['Rails at dusk', 'A lost scope', 0, 'Ringing day', 0, 2, 'Gulls inland', 5, 7, 6, 8, 6];
  await using site = await serve({});
  using nuthatch = await crawler();
  for (const [count, isFull] of [[6], [10], [12], [12, true]]) {
    const messages = messagesOf(arrivals.slice(0, count));
    Object.assign(site.routes, monthlyRoutesOf(messages, program));
    expect((await nuthatch.crawl({ kind: 'forum', seeds: [site.url] }, { isFull })).health).toBe('complete');
    await expectEveryMessage(nuthatch, messages);
    const records = await nuthatch.records();
    expect(records.filter(({ goneAt }) => goneAt)).toEqual([]);
    const threads = records.filter(({ kind }) => kind === 'thread').map(({ title, replies }) => [title, replies + 1]);
    const written = [...Map.groupBy(messages, ({ title }) => title)].map(([title, { length }]) => [title, length]);
    expect(threads.sort()).toEqual(written.sort());
  }
});
