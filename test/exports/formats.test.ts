// Parquet and WARC, as independent readers see them.
import { hash } from 'node:crypto';
import { createReadStream, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import { serveExample } from '../../examples/serve.ts';
import { glueTypeOf } from '../../shared/exports/parquet/columns.ts';
import { userTableKey } from '../../shared/kinds/tibetan/crawl/table-store.ts';
import { projectOf, requireEntry } from '../../shared/projects/registry.ts';
import { widenFields } from '../../shared/records/field-types.ts';
import { RecordStore } from '../../shared/records/store.ts';
import { BUILT_IN } from '../../shared/runtime/built-in.ts';
import { serveDiscourse } from '../support/discourse.ts';
import { page, redirect, serve } from '../support/site.ts';
import { crawler } from '../support/workspace.ts';

const EXAMPLES = { page: 'news', article: 'news', forum: 'forum', audio: 'bird-sounds', tibetan: 'tibetan' };
const duck = await (await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })).connect();
const rowsOf = async (sql) => (await duck.runAndReadAll(sql)).getRowObjectsJson();

/** Parquet has a null where a record has nothing. */
const withoutNulls = (json) =>
  JSON.parse(json, (name, value) => (value === null ? undefined : /At$/.test(name) ? Date.parse(value) : value));

const inGlue = (type) =>
  type
    .toLowerCase()
    .replace(/timestamp with time zone/g, 'timestamp')
    .replace(/varchar/g, 'string')
    .replace(/"?(\w+)"? (?=\w)/g, '$1:')
    .replace(/, /g, ',')
    .replace(/\(/g, '<')
    .replace(/\)/g, '>')
    .replace(/^(.*)\[\]$/, 'array<$1>');

async function responsesIn(files) {
  const found = [];
  for (const file of files) {
    for await (const record of new WARCParser(createReadStream(file), { parseHttp: false })) {
      const block = Buffer.from(await record.readFully());
      expect(record.warcBlockDigest).toBe(`sha256:${hash('sha256', block)}`);
      if (record.warcType !== 'response') continue;
      const body = block.subarray(block.indexOf('\r\n\r\n') + 4);
      expect(record.warcPayloadDigest).toBe(`sha256:${hash('sha256', body)}`);
      found.push({ url: record.warcTargetURI, body });
    }
  }
  return found;
}

test.each(Object.entries(EXAMPLES))(
  'kind %s: DuckDB reads what the JSON Lines hold, and warcio what the site served',
  async (kind, example) => {
    await using site = await serveExample(example, 0);
    using run = await crawler();
    const table = readFileSync(join(import.meta.dirname, '../../examples/tibetan/example-uchen.tsv'));
    await run.engine.blobs.put(userTableKey('example-uchen'), table);
    await run.crawl({
      kind,
      seeds: [site.url],
      exports: ['jsonl', 'parquet', 'warc'],
      watch: { any: ['the', 'song', 'དང'] },
      ...(kind === 'tibetan' && { tibetan: { download: false } }),
      ...(kind === 'article' && { download: { images: true }, rules: { headings: { css: 'h1', all: true } } }),
    });
    const folder = join(run.data, 'projects/test/exports');
    const parquet = `read_parquet('${folder}/parquet/*.parquet')`;
    const lines = readFileSync(join(folder, 'records.jsonl'), 'utf8').trim().split('\n');
    expect(lines.length).toBeGreaterThan(1);
    const rows = await rowsOf(`SELECT to_json(t) AS json FROM ${parquet} t`);
    expect(rows.map(({ json }) => withoutNulls(json))).toEqual(lines.map(withoutNulls));

    const declared = BUILT_IN.fieldTypesOf(await projectOf(run.engine, await requireEntry(run.engine, 'test')));
    const columns = await rowsOf(`DESCRIBE SELECT * FROM ${parquet}`);
    expect(columns.map((column) => [column.column_name, inGlue(column.column_type)])).toEqual(
      Object.entries(declared).map(([name, type]) => [name, glueTypeOf(type)]),
    );

    const responses = await responsesIn(globSync(`${folder}/warc/*.warc.gz`));
    expect(responses.length).toBeGreaterThan(1);
    for (const { url, body } of responses)
      expect(body.equals(Buffer.from(await (await fetch(url)).arrayBuffer())), url).toBe(true);
    expect(responses.map(({ url }) => url)).toEqual(
      expect.arrayContaining((await run.records()).filter(({ file }) => file).map(({ url }) => url)),
    );
  },
);

test("a field of the user's own gets the narrowest type that holds all its values", () => {
  const records = [
    { count: 1, price: 2, tags: [], mixed: 'a', place: { name: 'a' } },
    { count: 2, price: 2.5, tags: ['a'], mixed: 3, place: { height: 1 }, nothing: null },
  ];
  expect(records.reduce((types, record) => widenFields(types, record), {})).toEqual({
    count: 'integer',
    price: 'number',
    tags: { list: 'text' },
    mixed: 'json',
    place: { struct: { name: 'text', height: 'integer' } },
    nothing: 'null',
  });
});

test('raw: warc packs pages into segments that warcio reads, and a project may switch at any time', async () => {
  const paths = Array.from({ length: 130 }, (_, at) => `/${at}`);
  await using site = await serve({
    '/': page('Home', '/moved', ...paths),
    '/moved': redirect('/there'),
    '*': (request, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(page(`Page ${request.url}`)),
  });
  site.routes['/sitemap.xml'] = site.routes['/robots.txt'] = (_, response) => response.writeHead(404).end();
  using run = await crawler();
  const raw = (pattern) => globSync(join(run.data, 'projects/test/raw/*', pattern));
  await run.crawl({ seeds: [site.url], raw: 'warc' });
  const before = await run.records();
  expect([before.length, raw('*.html.gz'), raw('*.warc.gz').length]).toEqual([132, [], 2]);
  expect(await responsesIn(raw('*.warc.gz'))).toHaveLength(132);

  site.routes['/7'] = page('Changed');
  expect((await run.crawl({ seeds: [site.url] })).pages).toMatchObject({ stored: 1, unchanged: 131 });
  expect((await run.run(['prune', 'test'])).stdout).toContain('nothing to prune');
  await run.save({ seeds: [site.url], raw: 'warc', rules: { heading: { css: 'title' } } });
  expect((await run.round('reextract')).failures).toEqual([]);
  expect((await run.records()).filter(({ heading }) => heading)).toHaveLength(132);
  expect(raw('*.html.gz')).toHaveLength(1);
});

test('a WARC has no page of a deleted record, and none at all under pseudonyms', async () => {
  await using site = await serve({ '/': page('Home', '/a'), '/a': page('A') });
  using run = await crawler();
  await run.crawl({ seeds: [site.url] });
  await new RecordStore(run.engine, 'test').change((await run.records())[1].id, (record) => ({
    ...record,
    deleted: true,
  }));
  await run.run(['export', 'test', '--format', 'warc', '--out', 'out']);
  expect(await responsesIn(globSync(join(run.path, 'out/*.gz')))).toMatchObject([{ url: site.url }]);
  const forum = { name: 'forum', kind: 'forum', seeds: [site.url], forum: { pseudonyms: true }, exports: ['warc'] };
  expect(await run.crawl(forum)).toMatchObject({
    exports: [],
    remarks: expect.arrayContaining([expect.stringContaining('pseudonyms hide')]),
  });
  expect((await run.run(['export', 'forum', '--format', 'warc', '--out', 'out'])).code).toBe(2);
});

async function warcWithout(run, isDoomed) {
  const doomed = (await run.records()).find(isDoomed);
  await new RecordStore(run.engine, 'test').change(doomed.id, (record) => ({ ...record, deleted: true }));
  await run.run(['export', 'test', '--format', 'warc', '--out', 'out']);
  return responsesIn(globSync(join(run.path, 'out/*.gz')));
}

test('a WARC has no page that holds a deleted post among others', async () => {
  const postsOf = (...bodies) => bodies.map((body) => ({ author: 'wren', body }));
  const topics = [
    { title: 'Owls', posts: postsOf('Any about?', 'Ring me on 5550123.') },
    { title: 'Cranes', posts: postsOf('They are back.') },
  ];
  await using site = await serveDiscourse({ topics });
  using run = await crawler();
  await run.crawl({ kind: 'forum', seeds: [site.url] });
  const all = (await warcWithout(run, ({ body }) => body?.includes('5550123'))).map(({ body }) => body).join();
  expect(all).toContain('They are back.');
  expect(all).not.toContain('5550123');
});

test('a WARC has no feed that repeats a deleted text', async () => {
  const text = 'The warden’s home is the last house on Marsh Lane, behind the mill.';
  const feed = (path, summary) => (_, response) =>
    response
      .writeHead(200, { 'content-type': 'application/rss+xml' })
      .end(`<rss><channel><item><link>${path}</link><description>${summary}</description></item></channel></rss>`);
  await using site = await serve({
    '/escaped': feed('/a', `&lt;p&gt;${text.replace('’', '&amp;rsquo;')}`),
    '/cdata': feed('/a', `<![CDATA[<p>${text.slice(0, 50)}…</p>]]>`),
    '/other': feed('/b', 'Something else'),
    '/a': `<title>A</title><p>${text}`,
    '/b': page('B'),
  });
  using run = await crawler();
  await run.crawl({ seeds: ['escaped', 'cdata', 'other'].map((path) => site.url + path) });
  const responses = await warcWithout(run, ({ title }) => title === 'A');
  expect(responses.map(({ url }) => url.slice(site.url.length)).sort()).toEqual(['b', 'other']);
});
