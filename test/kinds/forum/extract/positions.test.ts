import { expect, test } from 'vitest';
import { serve } from '../../../support/site.ts';
import { crawler } from '../../../support/workspace.ts';

const NAMES = ['Marta Quill', 'oldheron', 'tern77', 'Pia'];

/** Each post as the page shows it, from the top: its true position, and its date with the word before it. */
const THREADS = {
  'an edited opening post': ['1 Edited 20', '2 Posted 11', '3 Posted 12'],
  'edits that make the dates run backwards': ['1 Edited 21', '2 Edited 20', '3 Posted 12', '4 Posted 12'],
  'a pinned reply': ['3 Posted 12', '1 Posted 10', '2 Posted 11', '4 Posted 13'],
  'a pinned reply above an edited opening post': ['3 Posted 12', '1 Edited 20', '2 Posted 11', '4 Posted 13'],
  'the newest first': ['4 Posted 13', '3 Posted 12', '2 Posted 11', '1 Posted 10'],
  'the newest first, one of them edited': ['5 Posted 14', '4 Posted 13', '3 Posted 12', '2 Edited 20', '1 Posted 10'],
};

const bodyOf = (position) => `Note ${position} on the bird that was seen from the hide by the reeds.`;

function entryOf(post) {
  const [position, label, day] = post.split(' ');
  return `<div class="entry"><div><a href="/user/${position % 4}">${NAMES[position % 4]}</a>
    <i>${label} 2024-05-${day} 08:10</i></div><div class="words">${bodyOf(position)}</div></div>`;
}

test.each(Object.entries(THREADS))('each post gets its place, with %s', async (_, posts) => {
  await using site = await serve({
    '/topic.php?id=1': `<!doctype html><title>A rail?</title><h1>A rail?</h1>${posts.map(entryOf).join('')}`,
  });
  using nuthatch = await crawler();
  await nuthatch.crawl({ kind: 'forum', seeds: [`${site.url}topic.php?id=1`], exports: [] });
  const found = (await nuthatch.records()).filter(({ kind }) => kind === 'post');
  expect(found.map(({ position, body }) => [position, body])).toEqual(posts.map((_, at) => [at + 1, bodyOf(at + 1)]));
});
