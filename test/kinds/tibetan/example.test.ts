import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { serveExample } from '../../../examples/serve.ts';
import { userTableKey } from '../../../shared/kinds/tibetan/crawl/table-store.ts';
import { crawler } from '../../support/workspace.ts';
import { TEXTS } from './made-up.ts';

test('the example gives two documents, and a third with its table', async () => {
  await using site = await serveExample('tibetan', 0);
  using nuthatch = await crawler();
  const settings = parse(readFileSync('examples/tibetan/project.yaml', 'utf8'));
  const bodies = async () => (await nuthatch.records('tibetan')).map(({ body }) => body);
  const { doubts } = await nuthatch.crawl({ ...settings, seeds: [site.url], politeness: {} });
  expect(doubts).toMatchObject([{ code: 'unconverted', example: `${site.url}bird.html` }]);
  expect(await bodies()).toEqual([TEXTS[1], TEXTS[0]]);

  await nuthatch.engine.blobs.put(userTableKey('example-uchen'), readFileSync('examples/tibetan/example-uchen.tsv'));
  expect((await nuthatch.round('reextract', 'tibetan')).health).toBe('complete');
  expect(await bodies()).toEqual([TEXTS[2], TEXTS[1], TEXTS[0]]);
});
