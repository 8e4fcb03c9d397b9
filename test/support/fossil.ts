// A real forum of a program that Nuthatch does not know: the one built into Fossil, filled through its own forms.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request as forward } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { seededRandom } from './faults.ts';
import { serve } from './site.ts';

const PEOPLE = ['wren', 'dunlin', 'avocet'];
const THREADS_A_PAGE = 25;
const SENTENCES = ['The merge went through.', 'Which version is this?', 'It fails on a fresh clone too.', 'Thanks!'];

/** Serves a forum behind a proxy that logs requests, to be held with `await using`. */
export async function serveFossil(size) {
  const home = mkdtempSync(join(tmpdir(), 'nuthatch-fossil-'));
  const options = { cwd: home, env: { ...process.env, FOSSIL_HOME: home, USER: 'admin' } };
  const fossil = (...args) => execFileSync('fossil', args, options);
  fossil('init', 'forum.fossil');
  // Fossil shows links to guests only with "h".
  fossil('user', 'capabilities', 'nobody', 'ghjorz2', '-R', 'forum.fossil');
  for (const name of PEOPLE) {
    fossil('user', 'new', name, name, name, '-R', 'forum.fossil');
    fossil('user', 'capabilities', name, '234', '-R', 'forum.fossil');
  }
  const child = spawn('fossil', ['server', 'forum.fossil', '--localhost', '--nojail'], options);
  const port = Number(/port (\d+)/.exec(await once(child.stdout, 'data'))[1]);
  const site = await serve({
    '*'({ url: path, headers }, response) {
      forward({ host: '127.0.0.1', port, path, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      )
        .on('error', () => response.destroy())
        .end();
    },
  });

  const submit = (path, fields, cookie = '') =>
    fetch(`http://127.0.0.1:${port}/${path}`, {
      method: 'POST',
      redirect: 'manual',
      headers: { cookie, referer: `http://127.0.0.1:${port}/forum` },
      body: new URLSearchParams(fields),
    });
  const cookies = {};
  for (const name of PEOPLE)
    cookies[name] = (await submit('login', { u: name, p: name, in: 'Login' })).headers.getSetCookie()[0].split(';')[0];

  const random = seededRandom(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const threads = [];
  let written = 0;
  const write = async (thread, path, fields) => {
    const [author, body] = [pick(PEOPLE), `Note ${++written}: ${pick(SENTENCES)}`];
    const form = { ...fields, content: body, mimetype: 'text/x-markdown', submit: 'Submit' };
    const { headers } = await submit(path, form, cookies[author]);
    thread.posts.push({ author, body, hash: headers.get('location').split('/').at(-1) });
  };
  /** Fossil sets a reply under the post that it answers, which moves the posts below. */
  const reply = (thread, to = pick(thread.posts)) => write(thread, 'forume2', { fpid: to.hash, reply: '1' });
  /** Only its author may edit a post. The new version has a new hash. */
  const edit = async (thread, post) => {
    post.body += ' Never mind, it works now.';
    const title = post === thread.posts[0] && { title: thread.title };
    const form = {
      fpid: post.hash,
      edit: '1',
      ...title,
      content: post.body,
      mimetype: 'text/x-markdown',
      submit: 'Submit',
    };
    const { headers } = await submit('forume2', form, cookies[post.author]);
    post.hash = headers.get('location').split('/').at(-1);
  };
  while (threads.length < size) {
    const thread = {
      title: `Question ${threads.length + 1} about ${pick(['branches', 'tickets', 'sync'])}`,
      posts: [],
    };
    threads.push(thread);
    await write(thread, 'forume1', { title: thread.title });
    for (let replies = Math.floor(random() ** 2 * 6); replies > 0; replies--) await reply(thread);
  }

  return {
    ...site,
    threads,
    reply,
    edit,
    /** robots.txt, the front page and the redirect to it, the list's pages, and a page for each thread. */
    fewest: () => 3 + Math.ceil(threads.length / THREADS_A_PAGE) + threads.length,
    /** How the records differ from what was posted, in words. */
    faultsOf(records) {
      const lineOf = (title, { author, body }, isOpening) => JSON.stringify([title, author, body, isOpening]);
      const wanted = threads.flatMap(({ title, posts }) => posts.map((post, at) => lineOf(title, post, at === 0)));
      const posts = records.filter(({ kind }) => kind === 'post');
      const found = Map.groupBy(posts, (post) => lineOf(post.title, post, post.isOpening));
      return [
        ...wanted.filter((line) => found.get(line)?.length !== 1).map((line) => `${line} is not there once`),
        ...[...found.keys()].filter((line) => !wanted.includes(line)).map((line) => `${line} was not posted`),
        ...posts
          .filter(({ date }) => !/^\d{4}-.*T\d\d:\d\d:\d\d/.test(date))
          .map(({ url }) => `${url} has no exact date`),
        ...(records.length - posts.length === threads.length ? [] : [`${records.length - posts.length} threads`]),
      ];
    },
    async [Symbol.asyncDispose]() {
      await site[Symbol.asyncDispose]();
      child.kill();
      await once(child, 'exit');
      rmSync(home, { recursive: true, force: true });
    },
  };
}
