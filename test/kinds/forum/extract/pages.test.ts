import { describe, expect, test } from 'vitest';
import { extract } from '../../../../shared/runtime/library/index.ts';

async function read(html, url = 'http://forum.example/topic/12/') {
  const { records, links } = await extract(Buffer.from(`<!doctype html><meta charset="utf-8">${html}`), {
    kind: 'forum',
    url,
  });
  const [threads, posts] = ['thread', 'post'].map((wanted) => records.filter(({ kind }) => kind === wanted));
  const paths = (wanted) =>
    links.filter(({ role }) => role === wanted).map(({ url }) => url.replace('http://forum.example', ''));
  return { threads, posts, paths, bodies: posts.map(({ body }) => body) };
}

const HEAD =
  '<title>Owl at dusk - Birds</title><p><a href="/">Birds</a> » <a href="/board/Owls">Owls</a></p><h1>Owl at dusk</h1>';
const post = (name, day, body, rest = '') => `<div class="post">
  <div class="side"><a href="/user/${name}">${name}</a><dl><dt>Posts</dt><dd>${day * 11}</dd><dt>Joined</dt><dd>Mar ${day}, 2019</dd></dl></div>
  <div class="main"><div class="head"><span title="2024-05-0${day} 10:30">3 days ago</span></div><div class="post-body">${body}</div>${rest}</div></div>`;
const two = (body, rest = '') =>
  HEAD + post('ann', 1, 'I heard an owl over the marsh at dusk.') + post('bob', 2, body, rest);

describe('a thread', () => {
  test('of one short post is read where only noscript shows it', async () => {
    const { posts } = await read(`<title>Owl at dusk</title><div><div id="app"></div><div></div><div></div></div>
      <noscript><h1>Owl at dusk</h1><article><h3 class="username">ann</h3><div class="post-body">Any ideas?</div></article></noscript>`);
    expect(posts).toMatchObject([{ author: 'ann', body: 'Any ideas?' }]);
  });

  test('of one post does not lend its byline to a longer text elsewhere on the page', async () => {
    const appeal = 'The society lives on gifts, and every one of them helps to keep the marsh open to all. '.repeat(6);
    const { posts } = await read(
      `${HEAD}<div><div><p><a href="/user/1">ann</a> <i>2024-05-10 08:11</i></p>
      <div class="message">I heard an owl over the marsh at dusk.</div></div><div class="text">${appeal}</div></div>
      <div><p>About us</p><p>Our reserves</p></div>`,
    );
    expect(posts).toMatchObject([{ author: 'ann', body: 'I heard an owl over the marsh at dusk.' }]);
  });

  test('takes a date from a title that puts a label before it', async () => {
    const html = two('A tawny, I think.').replace(
      '2024-05-02 10:30">3 days ago',
      'Time as it was sent: May 2, 2024, noon">noon',
    );
    expect((await read(html)).posts[1].date).toMatch(/^2024-05-02/);
  });

  test('keeps an exact date where a count beside it shares a digit with the relative one', async () => {
    const byline =
      '<small><a href="/user/1">ann</a> · <span title="2024-05-10 08:11">5 days ago</span> · 152 views</small>';
    const { posts } = await read(`${HEAD}<div>${byline}<div class="post-body">I heard an owl at dusk.</div></div>`);
    expect(posts).toMatchObject([{ date: '2024-05-10T08:11' }]);
  });

  test('of one post has its text, though no class name tells it from the byline', async () => {
    const byline = '<div><a href="/user/1">ann</a> <i>2024-05-10 08:11</i></div>';
    const { posts } = await read(`${HEAD}<div>${byline}<div>Any ideas on this one, please?</div></div>`);
    expect(posts).toMatchObject([{ author: 'ann', body: 'Any ideas on this one, please?' }]);
  });

  test.each([
    '<div class="quoteheader">Quote from: ann on May 01, 2024, 10:30:00 AM</div><blockquote>An owl.</blockquote>',
    '<div class="quote"><b>以下是引用<i>ann</i>在2024-05-01 10:30的发言：</b><br>An owl.</div>',
  ])('gives the source of a quotation apart from its text: %s', async (quotation) => {
    const { posts } = await read(two(`${quotation}Probably a barn owl.`));
    expect(posts[1].quotes).toEqual([{ author: 'ann', text: 'An owl.' }]);
  });

  test('gives its posts in order, each with its byline, and the exact date over the relative one', async () => {
    const { threads, posts } = await read(
      two('Probably a barn owl.').replace('</h1>', '</h1><p>Views: 1,204 Replies: 7</p>'),
    );
    expect(threads).toMatchObject([
      { title: 'Owl at dusk', board: 'Owls', author: 'ann', date: '2024-05-01T10:30', views: 1204, replies: 7 },
    ]);
    expect(posts).toMatchObject([
      { position: 1, isOpening: true, author: 'ann', threadId: threads[0].id },
      {
        ...{ position: 2, isOpening: false, author: 'bob', authorUrl: 'http://forum.example/user/bob' },
        ...{ date: '2024-05-02T10:30', dateText: '3 days ago', body: 'Probably a barn owl.' },
        authorDetails: { Posts: '22', Joined: 'Mar 2, 2019' },
      },
    ]);
  });

  test.each([
    ['a signature', 'A barn owl.<div class="signature">Birding since 1990</div>'],
    ['a signature under a line', 'A barn owl.<br>_________________<br>Birding since 1990'],
    [
      'anti-copy text',
      'A barn<font class="jammer">3 x$ k</font> owl<span style="display: none">q7</span><i style="font-size:0px">z</i>.',
    ],
    ['nothing of a spoiler', 'A barn <span class="spoiler"><span style="display:none">owl.</span></span>'],
  ])('leaves out %s', async (_, body) => {
    expect((await read(two(body))).bodies[1]).toBe('A barn owl.');
  });

  test.each([
    '<blockquote><cite>ann wrote:</cite>I heard an owl</blockquote>',
    '<blockquote class="mycode_quote"><cite><span> (04-30-2024, 05:26 PM)</span>ann Wrote: </cite>I heard an owl</blockquote>',
    '<blockquote class="mycode_quote"><cite><span> (3 hours ago)</span>ann Wrote: </cite>I heard an owl</blockquote>',
    '<div class="bbcode_quote"><div>Originally Posted by <b>ann</b></div><div class="message">I heard an owl</div></div>',
    '<blockquote class="bbCodeBlock bbCodeBlock--quote" data-quote="ann"><div>ann said:</div><div>I heard an owl</div></blockquote>',
    '<div class="quote"><blockquote>ann 发表于 2024-5-1 10:30<br>I heard an owl</blockquote></div>',
  ])('lists a quotation on its own too: %s', async (quotation) => {
    const { posts } = await read(two(`${quotation}So did I.`));
    expect(posts[1]).toMatchObject({ author: 'bob', quotes: [{ author: 'ann', text: 'I heard an owl' }] });
    expect(posts[1].body).toMatch(/I heard an owl\nSo did I\.$/);
  });

  test('lists attachments, and no avatar or smiley', async () => {
    const files =
      '<div class="attachments"><a href="/file.php?id=4">call.wav</a></div><img class="avatar" src="/uploads/bob.png">';
    const { posts } = await read(two('Listen. <img class="smiley" src="/uploads/grin.gif">', files));
    expect(posts.map(({ attachments }) => attachments)).toEqual([
      [],
      [{ url: 'http://forum.example/file.php?id=4', name: 'call.wav' }],
    ]);
  });

  test('is one thread under all its URLs', async () => {
    const urls = [
      'thread-12-1-1.html',
      'thread-12-1-3.html',
      'forum.php?mod=viewthread&tid=12&extra=page%3D1',
      'thread-13-1-1.html',
    ];
    const ids = await Promise.all(
      urls.map(async (url) => (await read(two('Yes.'), `http://forum.example/${url}`)).threads[0].id),
    );
    expect(ids.map((id) => id === ids[0])).toEqual([true, true, true, false]);
  });

  test('of one post is not outweighed by the related threads under it', async () => {
    const related = [1, 2, 3, 4].map(
      (
        at,
      ) => `<div class="item"><div><a href="/topic/${at}/">Where to hear night birds, part ${at}</a> A walk through the woods by the river, number ${at}</div>
      <a href="/user/u${at}">user${at}</a> 2024-04-0${at}</div>`,
    );
    expect((await read(`${HEAD}${post('ann', 1, 'Which owl?')}<div>${related.join('')}</div>`)).bodies).toEqual([
      'Which owl?',
    ]);
  });

  test('is no login wall for asking guests to log in before they reply', async () => {
    const html = `${HEAD}<div><p>2024-05-01 10:30</p><div class="post-body">Which owl?</div></div><p>您需要登录后才可以回帖</p>`;
    expect((await read(html)).bodies).toEqual(['Which owl?']);
  });

  test('keeps an opening post and an only answer that are set differently', async () => {
    const byline = (name, day) => `<a href="/user/${name}">${name}</a> <time>2024-05-0${day} 10:30</time>`;
    const { bodies } =
      await read(`${HEAD}<section>${byline('ann', 1)}<div class="question-text">Which owl?</div></section>
      <ol><li class="answer suggested-answer"><div class="answer-body">A barn owl, by the screech.</div>${byline('bob', 2)}</li></ol>`);
    expect(bodies).toEqual(['Which owl?', 'A barn owl, by the screech.']);
  });

  test('does not take the person answered for the author', async () => {
    const reply = (name, to, day) =>
      `<div class="post"><div><span>in reply to <a href="/user/${to}">${to}</a></span></div><div><a href="/user/${name}">${name}</a> 2024-05-0${day}</div><div class="post-body">Remark number ${day} on owls.</div></div>`;
    const { posts } = await read(HEAD + reply('paradox', 'ann', 1) + reply('bob', 'paradox', 2));
    expect(posts.map(({ author }) => author)).toEqual(['paradox', 'bob']);
  });

  test.each(['attribute', 'script'])('of Discourse is read from the JSON in its %s', async (holder) => {
    const posts = [
      { id: 70, post_number: 1, username: 'ann', created_at: '2024-05-01T10:30:00.000Z', cooked: '<p>Which owl?</p>' },
    ];
    const json = JSON.stringify({ topic_12: JSON.stringify({ id: 12, title: 'Owl at dusk', post_stream: { posts } }) });
    const data =
      holder === 'script'
        ? `<script type="application/json" id="data-preloaded">${json}</script>`
        : `<div id="data-preloaded" data-preloaded='${json}'></div>`;
    const found = await read(
      `<meta name="generator" content="Discourse 3.3">${data}`,
      'http://forum.example/t/owl-at-dusk/12',
    );
    expect(found.posts).toMatchObject([{ title: 'Owl at dusk', author: 'ann', body: 'Which owl?' }]);
  });
});

describe('a list', () => {
  test('without dates is one of threads if its rows count replies, and not if they count only posts', async () => {
    const threadsIn = async (figures) => {
      const rows = figures.map(
        (figure, at) => `<tr><td><a href="/x/a${at}f">Heard on the marsh ${at}</a><td>${figure}`,
      );
      return (await read(`<h1>Latest</h1><table>${rows.join('')}</table>`, 'http://forum.example/x')).paths('thread');
    };
    expect(await threadsIn(['5 posts', 'no replies', '2 posts'])).toEqual(['/x/a0f', '/x/a1f', '/x/a2f']);
    expect(await threadsIn(['5 posts', '9 posts', '2 posts'])).toEqual([]);
  });

  test('of threads gives its rows and its pages a role, and no other link', async () => {
    const rows = [1, 2].map(
      (
        at,
      ) => `<tr><td><a href="/read/${at}">Owl number ${at} at dusk</a></td><td><a href="/user/u${at}">user${at}</a></td>
      <td>${at}</td><td>${at}00</td><td><a href="/read/${at}?post=9">2024-05-0${at} 10:30</a></td></tr>`,
    );
    const { threads, posts, paths } = await read(
      `<h1>Owls</h1><a href="/login">Log in</a> <a href="/board/Owls?sort=views">Most read</a>
      <table><tr><th>Subject</th><th>By</th><th>Replies</th><th>Views</th><th>Last</th></tr>${rows.join('')}</table><a href="/board/Owls?page=2">2</a>`,
      'http://forum.example/board/Owls',
    );
    expect(posts).toEqual([]);
    expect(threads[1]).toMatchObject({
      title: 'Owl number 2 at dusk',
      board: 'Owls',
      author: 'user2',
      replies: 2,
      views: 200,
    });
    expect(['thread', 'page', 'board'].map(paths)).toEqual([['/read/1', '/read/2'], ['/board/Owls?page=2'], []]);
  });

  test.each([
    ['counts of threads', (at) => `<td>${at}2 threads</td>`],
    [
      'their latest threads',
      (at) => `<td>${at}2</td><td><a href="/p/${at}">The newest thread, number ${at}</a> 2024-05-0${at} 10:30</td>`,
    ],
  ])('of boards is known by %s', async (_, cells) => {
    const rows = ['Owls', 'Gulls'].map(
      (name, at) => `<tr><td><a href="/${name}/">${name}</a></td>${cells(at + 1)}</tr>`,
    );
    const { paths } = await read(`<h1>Birds</h1><table>${rows.join('')}</table>`, 'http://forum.example/');
    expect(['board', 'thread'].map(paths)).toEqual([['/Owls/', '/Gulls/'], []]);
  });
});

test('a sidebar does not make the wrapper round a lone post its text', async () => {
  const text = 'Has anybody else heard nuthatches calling this early in the year?';
  const about = 'This is a friendly place for all who watch birds in their gardens, and it is run by volunteers.';
  const html = `<title>Early calls</title><p>Welcome back</p><div><div><div>${text}</div><span>2024-03-05 09:15</span></div>
    <aside><div>${about}</div></aside></div><p>Thanks for visiting</p>`;
  const url = 'http://site.example/thread/12';
  const { records } = await extract(Buffer.from(html), { kind: 'forum', url, contentType: 'text/html' });
  expect(records.filter(({ kind }) => kind === 'post').map(({ body }) => body)).toEqual([text]);
});
