import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { concurrently } from '../../../shared/concurrently.ts';
import { startCrawl } from '../../../shared/engine/runs.ts';
import { signature } from '../../../shared/stages/translate/baidu.ts';
import { BAIDU_KEYS, baiduServer } from '../../support/baidu.ts';
import { attendWithFault } from '../../support/faults.ts';
import { serve } from '../../support/site.ts';
import { crawler } from '../../support/workspace.ts';

/** A site of one text file for each body, and a crawler to translate it with. */
async function translating(bodies, { server: options, secrets = BAIDU_KEYS, ...overrides } = {}) {
  const pages = bodies.map((body, index) => [
    `/${index}`,
    (_, response) => response.writeHead(200, { 'content-type': 'text/plain' }).end(body),
  ]);
  const [site, baidu, run] = [
    await serve(Object.fromEntries(pages)),
    await baiduServer(options),
    await crawler({ secrets, ...overrides }),
  ];
  const project = (more) => ({
    seeds: pages.map(([path]) => site.url + path.slice(1)),
    translate: { ...baidu.settings, fields: ['body'], ...more },
  });
  return {
    ...{ baidu, run, project },
    crawl: (more) => run.crawl(project(more)),
    texts: async (to = 'zh') => (await run.records()).map(({ translations }) => translations?.[to].body),
    sources: async () => (await run.records()).map(({ translationSources }) => translationSources?.zh.body),
    async [Symbol.asyncDispose]() {
      await Promise.all([site[Symbol.asyncDispose](), baidu[Symbol.asyncDispose]()]);
      run[Symbol.dispose]();
    },
  };
}

test('signatures match the documented vectors', () => {
  expect(signature('2015063000000001', 'apple', '1435660288', '12345678')).toBe('f89f9594663708c1605f3d736d01d2d4');
  expect(signature('2015063000000001', 'a+b & 鸟\nsong', '1435660288', '12345678')).toBe(
    '90f432a5a659ce65d803f2e05086c234',
  );
});

test('lines are batched, sent once, and put back in place beside their originals', async () => {
  const body = 'a+b & 100% sure\n\n42\n这一行已经是中文了\nshared line';
  await using it = await translating([body, 'shared line\nlast one']);
  await it.crawl();
  expect(await it.texts()).toEqual([
    '〈a+b & 100% sure〉\n\n42\n这一行已经是中文了\n〈shared line〉',
    '〈shared line〉\n〈last one〉',
  ]);
  expect(it.baidu.sent().split('\n').sort()).toEqual(['a+b & 100% sure', 'last one', 'shared line']);
  expect((await it.run.records())[0].body).toBe(body);
});

test('the glossary comes first, and each field says where it came from', async () => {
  await using it = await translating([
    'Rice',
    'Wheat',
    '小麦',
    'Hybrid rice beats rice. See https://a.example/rice {0}',
  ]);
  await it.crawl({ glossary: it.run.write('terms.csv', 'rice,水稻\nhybrid rice,杂交稻\n') });
  expect(await it.texts()).toEqual([
    '水稻',
    '〈Wheat〉',
    '小麦',
    '〈杂交稻 beats 水稻. See https://a.example/rice {0}〉',
  ]);
  expect(await it.sources()).toEqual(['glossary', 'baidu', 'original', 'baidu']);
  expect(it.baidu.sent()).not.toMatch(/rice/i);
});

test.each([
  ['widens and reorders', (line) => line.replace(/\{0\}(.*)\{1\}/, '｛ 1 ｝$1｛0｝'), 'The 小麦 beats 水稻 today'],
  ['drops', (line) => `〈${line.replace('{1}', '')}〉`, '〈The〉水稻〈beats〉小麦〈today〉'],
])('terms survive a translator that %s their markers', async (_, translate, expected) => {
  await using it = await translating(['The rice beats wheat today'], { server: { translate } });
  await it.crawl({ glossary: it.run.write('terms.csv', 'rice,水稻\nwheat,小麦\n') });
  expect(await it.texts()).toEqual([expected]);
});

test('a second run, and a changed glossary, cost no request', async () => {
  await using it = await translating(['Fields of rice']);
  await it.crawl({ glossary: it.run.write('terms.csv', 'rice,米\n') });
  await it.crawl({ glossary: 'terms.csv' });
  await it.crawl({ glossary: it.run.write('terms.csv', 'rice,水稻\n') });
  expect([await it.texts(), it.baidu.asked.length]).toEqual([['〈Fields of 水稻〉'], 1]);
});

test('the standard tier’s pace and size hold, and long text is split at sentences', async () => {
  const sentences = Array.from({ length: 60 }, (_, index) => `This is sentence number ${index} of many.`);
  await using it = await translating([sentences.join(' ')], { server: { tier: 'standard' } });
  await it.crawl();
  expect(it.baidu.asked.map(({ code }) => code)).toEqual([undefined, undefined, undefined]);
  for (const { q } of it.baidu.asked) expect(q).toMatch(/^This .* many\.$/);
  expect((await it.texts())[0].replaceAll('〉〈', ' ')).toBe(`〈${sentences.join(' ')}〉`);
});

test('Chinese is held to the limit in bytes, and languages go by Baidu’s codes', async () => {
  await using it = await translating(['鸟'.repeat(2500) + '雀'.repeat(2500)]);
  await it.crawl({ to: 'fr' });
  expect(it.baidu.asked.map(({ code, to }) => code ?? to)).toEqual(['fra', 'fra', 'fra']);
  expect((await it.texts('fr'))[0].match(/[鸟雀]/g)).toHaveLength(5000);
});

test.each([
  [52001, 0],
  [52002, 0],
  [54003, 1000],
  [54005, 3000],
])('error %i is waited out', async (code, waitMs) => {
  await using it = await translating(['Hello'], { server: { fault: (_, before) => before === 0 && code } });
  expect(await it.crawl()).toMatchObject({ outcome: 'finished', translations: { done: 1, characters: 5 } });
  expect(it.baidu.asked[1].at - it.baidu.asked[0].at).toBeGreaterThanOrEqual(waitMs);
});

test.each([54000, 58001, 20003])('error %i fails only the text that causes it', async (code) => {
  await using it = await translating(['One', 'Two\nBad word', 'Three'], {
    server: { fault: (q) => q.includes('Bad') && code },
  });
  expect(await it.crawl()).toMatchObject({
    outcome: 'finished',
    failures: [{ stage: 'translate', reason: `baidu-${code}` }],
  });
  expect(await it.texts()).toEqual(['〈One〉', undefined, '〈Three〉']);
});

test.each([52003, 54001, 58002, 90107, 54004, 58000, 58003])(
  'error %i halts translation alone, until `translate`',
  async (code) => {
    await using it = await translating(['One', 'Two'], { server: { fault: () => code } });
    expect(await it.crawl()).toMatchObject({
      outcome: 'halted',
      records: 2,
      stops: [{ reason: `baidu-${code}` }],
      translations: { pending: 2 },
    });
    expect(it.baidu.asked).toHaveLength(1);
    it.baidu.fault = () => undefined;
    expect(await it.run.round('translate')).toMatchObject({ outcome: 'finished', translations: { done: 2 } });
  },
);

test('a fault that never passes halts the stage', async () => {
  await using it = await translating(['One'], { server: { fault: () => 52002 } });
  expect(await it.crawl()).toMatchObject({ outcome: 'halted', translations: { pending: 1, characters: 0 } });
});

test('a missing key says what to set, and a wrong one reaches no file', async () => {
  const secrets = {};
  await using it = await translating(['One'], { secrets });
  expect((await it.crawl()).stops[0].message).toMatch(/BAIDU_APP_ID and BAIDU_SECRET.*nuthatch translate test/);
  Object.assign(secrets, BAIDU_KEYS, { BAIDU_SECRET: 'a-wrong-secret' });
  expect((await it.run.round('translate')).stops).toMatchObject([{ reason: 'baidu-54001' }]);
  expect(it.run.everythingStored()).not.toMatch(/a-wrong-secret|2015063000000001/);
});

test('an answer with a line missing never shifts the others', async () => {
  await using it = await translating(['One\nTwo', 'Lost', 'Three'], {
    server: { translate: (line) => (line === 'Lost' ? undefined : `〈${line}〉`) },
  });
  expect((await it.crawl()).failures).toMatchObject([{ reason: 'no-translation' }]);
  expect(await it.texts()).toEqual(['〈One〉\n〈Two〉', undefined, '〈Three〉']);
});

test('the character budget is never passed, and `translate` goes on with a new one', async () => {
  await using it = await translating(['a'.repeat(40), 'b'.repeat(40), 'c'.repeat(40)]);
  expect(await it.crawl({ maxCharacters: 100 })).toMatchObject({
    outcome: 'budget',
    translations: { done: 2, pending: 1 },
  });
  expect(it.baidu.sent().length).toBeLessThanOrEqual(100);
  expect((await it.run.round('translate')).translations).toMatchObject({ done: 3 });
});

test('whichever write a worker is killed at, all that the provider received is counted, and the budget holds', async () => {
  const tuning = { backoffMs: 1, checkpointMs: 5, deliveryMs: 5, busyMs: 5, overdueMs: 20 };
  const killedAt = async (at) => {
    await using it = await translating(['a'.repeat(40), 'b'.repeat(40)], { tuning });
    const name = await it.run.save(it.project({ maxCharacters: 130 }));
    await startCrawl(it.run.engine, name);
    const writes = await attendWithFault(it.run.engine, name, {
      at: at === 'once asked' ? () => it.baidu.asked.length > 0 : at,
      when: 'before',
      isFatal: true,
    });
    const { translations } = await it.run.attend(name);
    const received = it.baidu.asked.reduce((sum, { q }) => sum + q.length, 0);
    expect(translations.characters, `at write ${at}`).toBeGreaterThanOrEqual(received);
    expect(received, `at write ${at}`).toBeLessThanOrEqual(130);
    return { writes, isResent: received >= 3 * 40 };
  };
  const { writes } = await killedAt(Infinity);
  await concurrently(
    Array.from({ length: writes }, (_, index) => index + 1),
    killedAt,
    8,
  );
  // A busy machine makes more writes, so no number is sure to fall between a request and the saving of its answer.
  expect((await killedAt('once asked')).isResent).toBe(true);
});

/** Amazon Translate on loopback. `fault` may name an exception. */
async function amazonServer(fault = () => undefined) {
  const asked = [];
  const site = await serve({
    async '/'(request, response) {
      const body = JSON.parse(await text(request));
      const __type =
        Buffer.byteLength(body.Text) > 10_000 ? 'TextSizeLimitExceededException' : fault(body.Text, asked.length);
      asked.push({ ...body, signed: request.headers.authorization });
      response.writeHead(__type ? 400 : 200, { 'content-type': 'application/x-amz-json-1.1' });
      response.end(JSON.stringify(__type ? { __type } : { TranslatedText: body.Text.replace(/.+/g, '《$&》') }));
    },
  });
  return { ...site, asked };
}

test('Amazon stands in where the deployment has it and no Baidu key is set', async () => {
  await using amazon = await amazonServer();
  vi.stubEnv('AWS_ENDPOINT_URL', amazon.url);
  await using it = await translating(['One\nTwo', 'Ωμέγα. '.repeat(1200)], {
    secrets: {},
    amazonTranslate: { region: 'eu-west-1' },
  });
  await it.crawl({ endpoint: undefined }).finally(() => vi.unstubAllEnvs());
  expect([(await it.texts())[0], await it.sources()]).toEqual(['《One》\n《Two》', ['amazon', 'amazon']]);
  expect(amazon.asked[0]).toMatchObject({
    SourceLanguageCode: 'auto',
    TargetLanguageCode: 'zh',
    signed: expect.stringContaining('/eu-west-1/translate/'),
  });
});

test('where Amazon cannot detect a language, the text stays in its Region and waits for translate.from', async () => {
  await using amazon = await amazonServer();
  vi.stubEnv('AWS_ENDPOINT_URL', amazon.url);
  onTestFinished(() => vi.unstubAllEnvs());
  await using it = await translating(['One'], { secrets: {}, amazonTranslate: { region: 'eu-west-3' } });
  expect(await it.crawl({ endpoint: undefined })).toMatchObject({
    outcome: 'halted',
    stops: [{ message: expect.stringContaining('in eu-west-3. Set translate.from.') }],
  });
  expect(amazon.asked).toEqual([]);
  await it.crawl({ endpoint: undefined, from: 'en' });
  expect(amazon.asked).toMatchObject([{ SourceLanguageCode: 'en', signed: expect.stringContaining('/eu-west-3/') }]);
  expect(await it.texts()).toEqual(['《One》']);
});

test.each([
  ['TooManyRequestsException', { outcome: 'finished', translations: { done: 1 } }],
  ['ServiceUnavailableException', { outcome: 'finished', translations: { done: 1 } }],
  ['UnsupportedLanguagePairException', { failures: [{ reason: 'amazon-unsupported-language-pair' }] }],
  ['TextSizeLimitExceededException', { translations: { refused: 1 } }],
  ['AccessDeniedException', { outcome: 'halted', stops: [{ reason: 'amazon-access-denied' }] }],
])('Amazon’s %s is handled', async (name, expected) => {
  await using amazon = await amazonServer((_, before) => before === 0 && name);
  await using it = await translating(['One']);
  expect(await it.crawl({ provider: 'amazon', endpoint: amazon.url })).toMatchObject(expected);
});
