import { expect, test } from 'vitest';
import { passOnMetUrls, recallMetUrls } from '../../shared/engine/met-urls.ts';
import { page, serve } from '../support/site.ts';
import { crawler } from '../support/workspace.ts';

test('a menu is not looked up again in each turn, although another process works it', async () => {
  const paths = Array.from({ length: 60 }, (_, number) => `/${number}`);
  let ahead = 0;
  await using site = await serve({
    '*'({ url }, response) {
      ahead += 10_000;
      response.writeHead(url.includes('.') ? 404 : 200, { 'content-type': 'text/html' }).end(page(url, ...paths));
    },
  });
  using machine = await crawler();
  const { table, clock, tuning } = machine.engine;
  const [put, getMany] = [table.put.bind(table), table.getMany.bind(table)];
  const seen = { lookups: 0, tokens: new Set() };
  machine.engine.clock = { ...clock, now: () => clock.now() + ahead };
  machine.engine.tuning = { ...tuning, turnMs: 60_000, overdueMs: 3_600_000 };
  table.put = (item, expected) => {
    const token = item.pk.startsWith('lanes') && JSON.parse(item.body).notes.savedUrls;
    if (token) seen.tokens.add(token);
    const body = typeof item.body === 'string' ? item.body.replace('"metUrls":"', '$&elsewhere') : item.body;
    return put({ ...item, body }, expected);
  };
  table.getMany = (keys) => {
    seen.lookups += keys.filter(({ pk }) => pk.startsWith('urls')).length;
    return getMany(keys);
  };
  const { records } = await machine.crawl({ seeds: [site.url], learnTemplates: false, politeness: { connections: 1 } });
  expect(records).toBe(61);
  // Each of the ten turns would look up the whole menu.
  expect(seen.lookups).toBeLessThan(200);
  expect(seen.tokens.size).toBe(1);
});

test("a lane's blob counts only for the notes that it was written with", async () => {
  using machine = await crawler();
  const lane = { project: 'test', run: '1', stage: 'crawl', host: 'site.example' };
  const [earlier, later] = [{}, {}];
  await passOnMetUrls(machine.engine.blobs, lane, earlier, ['a'], 100);
  await passOnMetUrls(machine.engine.blobs, lane, later, ['a', 'b'], 100);
  const recalled = ({ savedUrls }) => recallMetUrls(machine.engine.blobs, lane, { savedUrls });
  expect([await recalled(earlier), await recalled(later)]).toEqual([[], ['a', 'b']]);
});
