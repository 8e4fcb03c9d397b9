import { hash } from 'node:crypto';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogOf, takes } from '../../examples/bird-sounds/catalog.ts';
import { deleteRecords } from '../../shared/api/record-deletion.ts';
import { startRelease } from '../../shared/engine/runs.ts';
import { datasetOf } from '../../shared/exports/dataset.ts';
import { pageViews } from '../../shared/kinds/page/views.ts';
import { RecordStore } from '../../shared/records/store.ts';
import { unpaced, XC_KEY } from '../support/catalogs.ts';
import { serveDiscourse } from '../support/discourse.ts';
import { page, serve } from '../support/site.ts';
import { crawler } from '../support/workspace.ts';

/** The hash of each file of an export of a release. */
async function exported(run, formats, ...flags) {
  const out = `out-${Math.random()}`;
  const results = await Promise.all(
    formats.map((format) =>
      run.run(['export', 'test', '--release', 'v1', '--format', format, '--out', `${out}/${format}`, ...flags]),
    ),
  );
  expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  const files = globSync('**', { cwd: join(run.path, out), withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [
      join(parentPath, name).split(out)[1],
      hash('sha256', readFileSync(join(parentPath, name))),
    ]),
  );
}

test('a release exports the same bytes after runs, edits, prune, backup and restore', async () => {
  const recordings = takes([1, 2]);
  await using site = await serve({ '*': catalogOf(recordings) });
  using run = await crawler({ secrets: XC_KEY });
  const settings = {
    kind: 'audio',
    catalog: { api: 'xeno-canto', endpoint: `${site.url}api/3/recordings` },
    ...unpaced(site),
    clips: { sampleRate: 8000, perRecording: 1 },
  };
  const json = async (...args) => JSON.parse((await run.run([...args, '--json'])).stdout);
  await run.crawl(settings);
  expect(await json('release', 'test', '--tag', 'v1')).toMatchObject({ records: 8 });
  const formats = ['csv', 'parquet', 'warc', 'clips', 'audiofolder'];
  const frozen = await exported(run, formats);
  expect(Object.keys(frozen).filter((path) => /audiofolder.*wav$/.test(path))).toHaveLength(8);

  const [withdrawn, renamed, edited] = await run.records();
  recordings.splice(0, 1, ...takes([3]));
  Object.assign(recordings.find(({ item }) => item.id === '102').item, { gen: 'Turdus', sp: 'merula' });
  await new RecordStore(run.engine, 'test').change(edited.id, (record) => ({
    ...record,
    edits: { place: 'Elsewhere' },
  }));
  await run.crawl({ ...settings, clips: { seconds: 1 }, splits: { seed: 2 } }, { isFull: true });
  expect((await json('prune', 'test')).files.count).toBe(0);
  const { added, removed, changed } = await json('diff', 'test', 'V1', 'current');
  expect([added.length, removed, changed]).toEqual([4, [], [withdrawn.id, renamed.id, edited.id].sort()]);
  await json('backup', 'test', '--out', 'backup');
  await json('restore', 'backup', '--data', 'restored');
  expect(await exported(run, formats, '--data', 'restored')).toEqual(frozen);

  await json('releases', 'test', '--remove', 'v1', '--yes');
  expect((await json('prune', 'test')).files.count).toBe(1);
}, 180_000);

test('a release has a card and hashes, loses what is deleted for good, and says when it is damaged', async () => {
  const paths = Array.from({ length: 3 }, (_, at) => `/${at}`);
  await using site = await serve({
    '/': page('Home', ...paths),
    ...Object.fromEntries(paths.map((path) => [path, page(`Secret ${path}`)])),
  });
  using run = await crawler();
  await run.crawl({ seeds: [site.url] });
  await startRelease(run.engine, 'test', 'v1');
  await run.attend('test');
  await expect(startRelease(run.engine, 'test', 'V1')).rejects.toThrow('has a release v1 already');
  await expect(startRelease(run.engine, 'test', '../v2')).rejects.toThrow('cannot be a tag');
  expect(await run.run(['export', 'test', '--release', 'v2'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Use one of v1.'),
  });

  const [, ...gone] = (await run.records()).slice(0, 3).map(({ id }) => id);
  const results = await Promise.all(
    gone.map((id) => deleteRecords(run.engine, 'test', [id], pageViews, { by: 'editor', at: '2027-01-01' })),
  );
  expect(results).toEqual(Array(2).fill({ deleted: 1, releases: ['v1'] }));
  const folder = join(run.data, 'projects/test/releases/v1');
  const { parts, records } = JSON.parse(readFileSync(join(folder, 'manifest.json')));
  const stored = globSync('records/*', { cwd: folder });
  expect([records, stored.map((path) => [path, hash('sha256', readFileSync(join(folder, path)))])]).toEqual([
    2,
    parts.records.map(({ path, sha256 }) => [path, sha256]),
  ]);
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toMatch(
    /2 records, frozen.*Deleted for good.*: 2 records.*## Sources.*127.*## Settings/s,
  );

  const read = async () =>
    Array.fromAsync(
      (await datasetOf(run.engine, { name: 'test' }, undefined, { selection: { release: { tag: 'v1' } } })).records(''),
      ({ title }) => title,
    );
  expect((await read()).sort()).toEqual(['Home', 'Secret /2']);
  writeFileSync(join(folder, stored[0]), 'damaged');
  await expect(read()).rejects.toThrow('is missing or damaged');
});

test('a release that was made before pseudonyms were switched on is exported with them', async () => {
  const posts = [
    { author: 'heronfan', body: 'The cranes are back.' },
    { author: 'wren42', body: 'Thanks, heronfan, for the cranes.' },
  ];
  await using site = await serveDiscourse({ topics: [{ title: 'Cranes', posts }] });
  using run = await crawler();
  const project = { kind: 'forum', seeds: [site.url], watch: { birds: ['cranes'] } };
  await run.crawl(project);
  await startRelease(run.engine, 'test', 'v1');
  await run.attend('test');
  await run.save({ ...project, forum: { pseudonyms: true } });
  const { stdout } = await run.run(['export', 'test', '--release', 'v1']);
  expect(stdout).toMatch(/"snippet":"Thanks, user-/);
  expect(stdout).not.toMatch(/heronfan|wren42/);
  expect((await run.run(['export', 'test', '--release', 'v1', '--format', 'warc', '--out', 'out'])).code).toBe(2);
});
