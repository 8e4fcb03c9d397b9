import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { deleteRecords } from '../../shared/api/record-deletion.ts';
import { startExport } from '../../shared/engine/runs.ts';
import { packExportStep, packedKey } from '../../shared/exports/pack-export.ts';
import { isOutdated } from '../../shared/exports/presentation.ts';
import { newZip, ZipWriter } from '../../shared/exports/zip.ts';
import { readBlob } from '../../shared/platform/packed-blobs.ts';
import { projectOf, requireEntry } from '../../shared/projects/registry.ts';
import { RecordStore } from '../../shared/records/store.ts';
import { portal } from '../support/portal.ts';
import { page, serve } from '../support/site.ts';
import { crawler } from '../support/workspace.ts';

test('an export whose worker changes after every record, and repeats every step, has the files of any other', async () => {
  await using site = await serve(portal({ articles: 9 }).routes);
  using nuthatch = await crawler();
  const { engine } = nuthatch;
  await nuthatch.crawl({ seeds: [site.url], kind: 'article', download: { images: true }, exports: ['csv', 'html'] });
  const project = await projectOf(engine, await requireEntry(engine, 'test'));
  const turn = { engine, project, records: new RecordStore(engine, 'test'), isOver: true };
  async function packed(format) {
    let steps = 0;
    for (let state; ; steps++) {
      const step = await packExportStep(turn, state && JSON.parse(state), { format });
      if (step.status === 'done') break;
      await packExportStep(turn, state && JSON.parse(state), { format });
      state = JSON.stringify(step.state);
    }
    expect(steps).toBeGreaterThan(20);
    return readBlob(engine.blobs, packedKey(engine, project, format));
  }

  const exports = join(nuthatch.data, 'projects/test/exports');
  expect(await packed('csv')).toEqual(readFileSync(join(exports, 'records.csv')));
  const files = readdirSync(join(exports, 'html'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [relative(join(exports, 'html'), path), new Uint8Array(readFileSync(path))]);
  expect(unzipSync(await packed('html'))).toEqual(Object.fromEntries(files));
});

test('a prepared download is withdrawn when a record is deleted, until it is prepared again', async () => {
  await using site = await serve({ '/': page('Kept', '/private'), '/private': page('Private') });
  using nuthatch = await crawler();
  const { engine } = nuthatch;
  await nuthatch.crawl({ seeds: [site.url] });
  const project = await projectOf(engine, await requireEntry(engine, 'test'));
  const key = packedKey(engine, project, 'jsonl');
  async function prepared() {
    await startExport(engine, 'test', 'jsonl');
    await nuthatch.attend('test');
    expect(await isOutdated(engine, project, key)).toBe(false);
    return String(await readBlob(engine.blobs, key));
  }

  expect(await prepared()).toContain('Private');
  const { id } = (await nuthatch.records()).find(({ title }) => title === 'Private');
  await deleteRecords(engine, 'test', [id], engine.plugins.kind('page').views, {
    by: 'editor',
    at: '2027-01-01T00:00:00Z',
  });
  expect(await isOutdated(engine, project, key)).toBe(true);
  expect(await prepared()).not.toContain('Private');
});

test('an archive may hold more than 65,535 files', async () => {
  const sink = () => ({
    chunks: [],
    size: 0,
    async write(chunk) {
      this.chunks.push(chunk);
      this.size += chunk.length;
    },
  });
  const [data, directory] = [sink(), sink()];
  const zip = new ZipWriter(newZip(new Date()), data, directory);
  for (let number = 0; number < 66_000; number++) {
    await zip.begin(`${number}.txt`);
    if (number === 65_999) await zip.write(Buffer.from('the last'));
    await zip.end();
  }
  await zip.close(directory.chunks);
  const files = unzipSync(Buffer.concat(data.chunks), { filter: ({ name }) => /^6599\d/.test(name) });
  expect([Object.keys(files).length, Buffer.from(files['65999.txt']).toString()]).toEqual([10, 'the last']);
});
