// The synthesized bundles, in processes of their own, on emulators that refuse whatever their roles do not allow.
import { hash, randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { HeadObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { afterAll, afterEach, expect, test } from 'vitest';
import { bundleOptions } from '../../cdk/build-bundle.ts';
import { serveExample } from '../../examples/serve.ts';
import { startRound } from '../../shared/engine/runs.ts';
import { userTableKey } from '../../shared/kinds/tibetan/crawl/table-store.ts';
import { PART_BYTES } from '../../shared/platform/limits.ts';
import { readBlob } from '../../shared/platform/packed-blobs.ts';
import { BUILT_IN } from '../../shared/runtime/built-in.ts';
import { bundledModulesIn } from '../../shared/runtime/modules/from-bundle.ts';
import { DECODING } from '../support/audio.ts';
import { samples } from '../support/documents.ts';
import { loadRecorder, UNDECLARED_GBK } from '../support/lazy-modules.ts';
import { page, serve, typed } from '../support/site.ts';
import { crawler } from '../support/workspace.ts';
import { functionsIn, loadedAtStart, ROOT, synthesize } from './assembly.ts';
import { crawlInChaos } from './chaos.ts';
import { hashesInBucket, scheduledExample } from './example.ts';
import { allows } from './iam.ts';
import { linkedPages, requestsAPage } from './requests.ts';
import { comparable, emulatedStack } from './stack.ts';

const example = await scheduledExample();
await synthesize(example.outdir, { ...example.settings, console: false });
const stack = await emulatedStack(example.outdir);
const { fleet, gateway, engine } = stack;
const loads = loadRecorder(example.path);
fleet.environment = loads.environment;
const plainDelivery = fleet.deliver;
const QUICK = { politeness: { delayMs: 0 } };

afterEach(() => {
  Object.assign(fleet, { timeouts: {}, deliver: plainDelivery });
  Object.assign(gateway, { before: undefined, after: undefined });
  expect(gateway.denied.splice(0)).toEqual([]);
});
afterAll(async () => {
  await stack[Symbol.asyncDispose]();
  await example[Symbol.asyncDispose]();
});

test('the crawl function loads under 2.8 MB at its start', () => {
  const { code } = functionsIn(example.outdir, {}).crawl;
  expect(loadedAtStart(code).reduce((sum, file) => sum + statSync(join(code, file)).size, 0)).toBeLessThan(2_800_000);
});

test('a scheduled event leads to the same records as a local run, with audio, exports and a report', async () => {
  await fleet.tick();
  const [summary] = await stack.finish(['bird-sounds']);
  const records = await stack.exported('bird-sounds');
  expect(summary).toMatchObject({ outcome: 'finished', records: 6, filesHeld: 6 });
  expect(records).toEqual(await example.localRecords());
  expect(await hashesInBucket(stack, records)).toEqual(records.map(({ sha256 }) => sha256));
  expect(String(await readBlob(engine.blobs, 'format.json'))).toBe(example.read('nuthatch-data/format.json'));

  const typeOf = async (Key) =>
    (await new S3Client().send(new HeadObjectCommand({ Bucket: stack.settings.bucket, Key }))).ContentType;
  const [raw] = await Array.fromAsync(engine.blobs.list('projects/bird-sounds/raw/'));
  expect(await Promise.all([records[0].file, 'projects/bird-sounds/report.html', raw.key].map(typeOf))).toEqual([
    'audio/wav',
    'text/html; charset=utf-8',
    'application/gzip',
  ]);
});

test('a start event runs a project again, and one for an unknown project fails by name', async () => {
  await fleet.invoke('tick', { start: 'bird-sounds' });
  const [again] = await stack.finish(['bird-sounds']);
  expect(again.pages).toMatchObject({ stored: 0, unchanged: 5 });
  expect((await fleet.invoke('tick', { start: 'absent' })).error).toContain('no project named "absent"');
});

test('every kind gives the same records as on one machine, within the roles, when extracted again too', async () => {
  await using site = await serveExample('tibetan', 0);
  using local = await crawler();
  const table = readFileSync(join(ROOT, 'examples/tibetan/example-uchen.tsv'));
  for (const { blobs } of [engine, local.engine]) await blobs.put(userTableKey('example-uchen'), table);
  const projects = BUILT_IN.kindNames.map((kind) => ({
    ...QUICK,
    name: `kind-${kind}`,
    kind,
    seeds: [site.url],
    exports: ['jsonl'],
    ...(kind === 'tibetan' && { tibetan: { download: false } }),
  }));
  const names = projects.map(({ name }) => name);
  for (const project of projects) await Promise.all([stack.start(project), local.crawl(project)]);
  await stack.finish(names, { processes: 2 });
  for (const name of names) await startRound(engine, name, 'reextract');
  await stack.finish(names, { processes: 2 });
  for (const name of names)
    expect(await stack.exported(name)).toEqual(
      comparable(local.read(`nuthatch-data/projects/${name}/exports/records.jsonl`)),
    );
  expect(await stack.exported('kind-tibetan')).not.toEqual([]);
});

test('a key from the secret reaches the site and the translator, and no log, table or queue', async () => {
  const sent = [];
  gateway.before = (_, { body }) => void sent.push(String(body));
  await using site = await serve({ '/': page('Members only') });
  await using baidu = await serve({
    '*': (_, response) => response.end(JSON.stringify({ trans_result: [{ src: 'Members only', dst: '仅限会员' }] })),
  });
  stack.secret = JSON.stringify({ SITE_TOKEN: 'hush-site', BAIDU_APP_ID: 'app', BAIDU_SECRET: 'hush-baidu' });
  fleet.clockAheadMs += 61_000;
  await stack.start({
    ...QUICK,
    name: 'keys',
    seeds: [site.url],
    sites: { [site.host]: { headers: { authorization: { secret: 'SITE_TOKEN' } } } },
    translate: { provider: 'baidu', fields: ['title'], endpoint: baidu.url },
  });
  await stack.finish(['keys']);
  expect(site.log.find(({ path }) => path === '/').headers.authorization).toBe('hush-site');
  expect(await stack.exported('keys')).toMatchObject([{ translations: { zh: { title: '仅限会员' } } }]);
  expect(JSON.stringify([sent, fleet.logs])).not.toContain('hush');
});

test('without a Baidu key, Amazon Translate is called with the translate role', async () => {
  await using site = await serve({ '/': page('Open to all') });
  stack.secret = undefined;
  fleet.clockAheadMs += 61_000;
  await stack.start({ ...QUICK, name: 'amazon', seeds: [site.url], translate: { fields: ['title'] } });
  await stack.finish(['amazon']);
  expect(await stack.exported('amazon')).toMatchObject([{ translations: { zh: { title: '[Open to all]' } } }]);
});

test('without the render function, a page that needs scripts leaves a doubt, and the run goes on', async () => {
  await using site = await serve({
    '/': page('Home', '/app'),
    '/app':
      '<title>App</title><noscript>Please enable JavaScript.</noscript><div id="root"></div><script src="/app.js"></script>',
  });
  await stack.start({ ...QUICK, name: 'unrendered', seeds: [site.url] });
  const [summary] = await stack.finish(['unrendered']);
  expect(summary).toMatchObject({ outcome: 'finished', doubts: [{ code: 'needs-javascript' }] });
  expect(JSON.stringify(summary.warnings)).toContain('`render: true`');
  expect(await stack.exported('unrendered')).toContainEqual(expect.objectContaining({ title: 'Home' }));
});

test('recordings in every format are decoded in the bundles', async () => {
  await using site = await serve(DECODING.routes());
  await stack.start({ ...QUICK, ...DECODING.settings, seeds: [`${site.url}tones`] });
  const [{ doubts, sections }] = await stack.finish(['tones']);
  expect([doubts, sections.birds.sets.audiofolder.recordings.train]).toEqual([[], 6]);
});

test('documents are read in the bundles, as pages and as attachments', async () => {
  const { pdf, xls } = samples();
  await using site = await serve({
    '/a.html': `<article><h1>通知</h1><p>2026-03-01<p>${'请结合实际认真贯彻执行。'.repeat(9)}<p><a href="/b.xls">附件1</a></article>`,
    '/a.pdf': typed('application/pdf', pdf),
    '/b.xls': typed('application/vnd.ms-excel', xls),
  });
  const settings = { kind: 'article', scope: { documents: true }, download: { attachments: true } };
  await stack.start({ ...QUICK, ...settings, name: 'documents', seeds: [`${site.url}a.html`, `${site.url}a.pdf`] });
  await stack.finish(['documents']);
  expect((await stack.exported('documents')).map(({ body }) => body)).toEqual(
    expect.arrayContaining(['生猪价格通知\n请各地认真执行', 'No日期 价格\n2026-03-01 14.5']),
  );
});

test.skipIf(process.platform !== 'linux')(
  'a heavy page is left to the larger function, and costs the budget one page',
  async () => {
    const heavy = `<title>Heavy</title>${'<p><b>a</b> word'.repeat(400_000)}`;
    await using site = await serve({ '/': page('Light', '/heavy'), '/heavy': heavy });
    const from = fleet.invocations.length;
    await stack.start({ ...QUICK, name: 'heavy', seeds: [site.url], scope: { maxPages: 2 } });
    const [summary] = await stack.finish(['heavy']);
    expect(summary).toMatchObject({ outcome: 'finished', records: 2 });
    const peaks = fleet.invocations
      .slice(from)
      .filter(({ name }) => name === 'crawl')
      .map(({ peakBytes }) => peakBytes);
    expect(functionsIn(example.outdir, {}).crawl.memoryMb).toBe(480);
    expect(Math.max(...peaks)).toBeLessThan(300e6);
  },
);

test("an undeclared charset, a rule and a plug-in work in the bundles, which have now loaded all but the browser's client", async () => {
  await using site = await serve({ '/': UNDECLARED_GBK });
  const own = "{ name: 'own', record: (record, { $ }) => ({ ...record, bold: $('b').length }) }";
  for (const { code } of Object.values(functionsIn(example.outdir, {})))
    example.write(relative(example.path, bundledModulesIn(code, 'lazy')), `export default [${own}];`);
  const plugins = [example.write('own.mjs', `export default ${own};`)];
  await stack.start({ ...QUICK, name: 'lazy', seeds: [site.url], rules: { year: { css: 'b' } }, plugins });
  await stack.finish(['lazy']);
  expect(await stack.exported('lazy')).toMatchObject([
    { year: '2027', bold: 1, body: expect.stringContaining('我们的中国') },
  ]);
  const folder = join(example.outdir, 'unwritten');
  expect(await loads.unreached(bundleOptions('worker', folder), bundleOptions('crawl', folder))).toEqual([
    expect.stringContaining('/render/'),
    expect.stringContaining('/render/'),
  ]);
});

test('a file too large for one invocation is continued in the next', async () => {
  const head = readFileSync(join(ROOT, 'examples/bird-sounds/site/sounds/hoopoe-song.wav'));
  const sound = Buffer.concat([head, randomBytes(PART_BYTES + 300_000)]);
  await using site = await serve({
    '/': page('Dawn chorus', '/dawn.wav'),
    '/dawn.wav'(request, response) {
      const from = Number(/\d+/.exec(request.headers.range)?.[0] ?? 0);
      const range = from && { 'content-range': `bytes ${from}-${sound.length - 1}/${sound.length}` };
      response.writeHead(from ? 206 : 200, { etag: '"dawn"', 'content-length': sound.length - from, ...range });
      // The first answer never ends, so only the deadline can end its turn.
      if (from) response.end(sound.subarray(from));
      else response.write(sound.subarray(0, PART_BYTES + 1000));
      fleet.timeouts = {};
    },
  });
  fleet.timeouts.download = 22_500;
  await stack.start({ ...QUICK, name: 'large-file', kind: 'audio', seeds: [site.url] });
  await stack.finish(['large-file']);
  expect(site.log.filter(({ path }) => path === '/dawn.wav').map(({ status }) => status)).toEqual([200, 206]);
  expect(await hashesInBucket(stack, await stack.exported('large-file'))).toEqual([hash('sha256', sound)]);
  expect(await Array.fromAsync(engine.blobs.list('projects/large-file/.internal/parts/'))).toEqual([]);
});

test('records over 400 KB are kept whole, and their export is continued from one invocation to the next', async () => {
  const texts = Array.from({ length: 3 }, () =>
    randomBytes(450_000).toString('base64').replace(/.{60}/g, '$& ').trim(),
  );
  await using site = await serve(
    Object.fromEntries(texts.map((text, n) => [`/${n}`, `<title>${n}</title><p>${text}`])),
  );
  fleet.timeouts.download = 20_300;
  // Reading one such record outlasts a turn.
  gateway.before = async ({ function: name, resource }) => {
    if (name === 'download' && resource.includes('/.internal/records/')) await setTimeout(320);
  };
  await stack.start({ ...QUICK, name: 'large-records', seeds: [`${site.url}{0..2}`], exports: ['jsonl'] });
  await stack.finish(['large-records']);
  expect((await stack.exported('large-records')).map(({ body }) => body).sort()).toEqual(texts.sort());
  const saves = gateway.calls.filter(
    ({ action, resource }) => action === 's3:PutObject' && /large-records.*\/parts\//.test(resource),
  );
  expect(saves.length).toBeGreaterThanOrEqual(2);
});

test('more links on a page cost no more writes or messages', async () => {
  const counts = [];
  for (const links of [0, 24]) {
    await using site = await serve(linkedPages(25, links));
    const { summary, perPage } = await requestsAPage(stack, { ...QUICK, name: `links-${links}`, seeds: [site.url] });
    expect(summary.pages.stored).toBe(25);
    counts.push(perPage);
  }
  const [few, many] = counts;
  // A busy machine makes a few more checkpoints and turns. A cost for each link would add 24.
  expect(many.itemWrites).toBeLessThan(few.itemWrites + 2);
  expect(many.queueRequests).toBeLessThan(few.queueRequests + 1);
});

test('with packed raw pages, a small crawl makes no more requests than it must', async () => {
  await using site = await serve(linkedPages(50, 5));
  const { perPage } = await requestsAPage(stack, { ...QUICK, name: 'packed', seeds: [site.url], raw: 'warc' });
  // A page takes six writes: its row and the row's removal, its claim, its record, its content's digest and its fate.
  expect(perPage.itemWrites).toBeLessThan(8);
  expect(perPage.readUnits).toBeLessThan(16);
  expect(perPage.s3Writes).toBeLessThan(0.4);
  expect(perPage.queueRequests).toBeLessThan(1);
});

test('with kills and doubled and dropped tickets, nothing is lost and each host keeps its pace', async () => {
  const seen = await crawlInChaos(stack, { seed: 1, pages: 6, kills: 4, callsBetweenKills: 100 });
  expect(seen).toMatchObject({
    kills: 4,
    outcomes: ['finished', 'finished'],
    records: 32,
    lost: 0,
    damagedFiles: 0,
    tooSoon: 0,
  });
  expect(seen.doubled).toBeGreaterThan(0);
  expect(seen.mostOpen).toBeLessThanOrEqual(2);
}, 600_000);

test("the download function's role may publish to the topic, and the crawl function's may not", async () => {
  const message = { TopicArn: stack.settings.topic, Subject: 'news failed', Message: '戴胜' };
  const publishAs = (accessKeyId) =>
    new SNSClient({ credentials: { accessKeyId, secretAccessKey: 'testing' } }).send(new PublishCommand(message));
  gateway.published.length = 0;
  await publishAs('download.0');
  await expect(publishAs('crawl.0')).rejects.toThrow();
  expect(gateway.published).toMatchObject([message]);
  expect(gateway.denied.splice(0)).toEqual([`crawl sns:Publish ${message.TopicArn}`]);
});

test('a call outside a role is refused', async () => {
  const credentials = { accessKeyId: 'translate.0', secretAccessKey: 'testing' };
  const report = { Bucket: stack.settings.bucket, Key: 'projects/bird-sounds/report.html', Body: 'x' };
  await expect(new S3Client({ credentials }).send(new PutObjectCommand(report))).rejects.toThrow();
  expect(gateway.denied.splice(0)).toEqual([expect.stringMatching(/^translate s3:PutObject .*report\.html$/)]);
  const { tick } = functionsIn(example.outdir, {});
  expect(allows(tick.statements, ['secretsmanager:GetSecretValue', stack.settings.secret])).toBe(false);
});
