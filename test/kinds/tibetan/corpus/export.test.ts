import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { withImplied } from '../../../../shared/api/follow-ups.ts';
import { edited } from '../../../../shared/api/record-edits.ts';
import { newSurvey, surveyedDataset, textOfListFile } from '../../../../shared/exports/dataset.ts';
import { exporterOf } from '../../../../shared/exports/formats.ts';
import { packExportStep, packedKey } from '../../../../shared/exports/pack-export.ts';
import { prepareWhole } from '../../../../shared/exports/prepare.ts';
import { writeExport } from '../../../../shared/exports/write-export.ts';
import { teiOf, txtOf } from '../../../../shared/kinds/tibetan/exports/document-files.ts';
import { tibetanViews } from '../../../../shared/kinds/tibetan/views.ts';
import { readBlob } from '../../../../shared/platform/packed-blobs.ts';
import { projectOf as definitionOf, requireEntry } from '../../../../shared/projects/registry.ts';
import { recordIdOf } from '../../../../shared/records/record.ts';
import { RecordStore } from '../../../../shared/records/store.ts';
import { extract } from '../../../../shared/runtime/library/index.ts';
import { serve } from '../../../support/site.ts';
import { crawler } from '../../../support/workspace.ts';
import { links, projectOf } from '../crawling.ts';
import { TEXTS, TONGYUAN } from '../made-up.ts';

const SITE = 'http://site.test';
const SPLITS = ['train', 'validation', 'test'];
const DZONGKHA = 'ང་བཅས་ཀྱི་གཡུས་འདི་ རི་སྦོམ་ཅིག་གི་རྩ་བར་ཡོདཔ་ཨིན། ཨ་ལོ་ཚུ་ དྲོ་པ་སློབ་གྲྭ་ལུ་འགྱོཝ་ཨིན། ཕམ་ཚུ་གིས་ ཞིང་ནང་ལཱ་འབདཝ་ཨིན།';
const WORDS = 'ཀ ཁི གུ ངེ ཅོ ཆ ཇི ཉུ ཏེ ཐོ'.split(' ');

const sentence = (number) => `${[...String(number)].map((digit) => WORDS[digit]).join('་')}་ཟེར་བའི་མི་དེ་ཁྲོམ་ལ་སོང་།`;
const paragraph = (number) => [1, 2, 3].map((part) => sentence(number * 10 + part)).join(' ');
const linesOf = (text) => text.split('\n').slice(0, -1);
const rowsOf = (text) => parse(text, { bom: true, columns: true });
const splitsOf = (files) =>
  new Map(SPLITS.flatMap((split) => linesOf(files[`${split}.txt`]).map((line) => [line, split])));
const pages = (from, to, bodyOf = paragraph) =>
  Object.fromEntries(Array.from({ length: to - from }, (_, at) => [`/${from + at}`, bodyOf(from + at)]));

/** A project whose records are stored directly, each batch a day after the one before. */
async function corpus() {
  const nuthatch = await crawler();
  const { engine } = nuthatch;
  const store = new RecordStore(engine, 'test');
  let day = 0;
  const define = async (sentences) => {
    await nuthatch.save(projectOf({ url: 'http://127.0.0.1:9/' }, { sentences }));
    return definitionOf(engine, await requireEntry(engine, 'test'));
  };
  return {
    ...nuthatch,
    store,
    define,
    async add(bodies, layers = {}) {
      const fetchedAt = new Date(++day * 86_400_000).toISOString();
      for (const [path, body] of Object.entries(bodies)) {
        const extracted = { id: recordIdOf(SITE + path), kind: 'tibetan', url: SITE + path, fetchedAt, body };
        await store.change(extracted.id, () => ({ extracted, origin: { page: path, rank: 0 }, ...layers }));
      }
    },
    async exported(settings, isWanted = () => true) {
      const project = await define(settings);
      const whole = await surveyedDataset(engine, project);
      async function* records(prefix) {
        for await (const record of whole.records(prefix)) if (isWanted(record)) yield record;
      }
      const dataset = { ...whole, records };
      const { preparer, listFiles } = exporterOf(engine, project, 'sentences');
      await prepareWhole(preparer, dataset);
      const files = {};
      for (const file of listFiles) files[file.path] = (await Array.fromAsync(textOfListFile(file, dataset))).join('');
      return files;
    },
  };
}

async function unpacked({ engine, project }) {
  const zip = unzipSync(await readBlob(engine.blobs, packedKey(engine, project, 'sentences')));
  return Object.fromEntries(Object.entries(zip).map(([path, bytes]) => [path, String(Buffer.from(bytes))]));
}

/** The files as the console gives them. */
async function packed(turn) {
  await packExportStep(turn, undefined, { format: 'sentences' });
  return unpacked(turn);
}

/** The files as a run writes them. */
async function written(turn) {
  const { engine, project } = turn;
  const survey = newSurvey(engine, project);
  for (let at = { isPreparing: true }; at; ) at = await writeExport(turn, 'sentences', survey, at);
  const files = {};
  for await (const { key } of engine.blobs.list('projects/test/exports/sentences/'))
    files[key.split('/').at(-1)] = String(await readBlob(engine.blobs, key));
  return files;
}

describe('the sentences', () => {
  test('have each paragraph once, with its pages, and the article holds it before the front page', async () => {
    using project = await corpus();
    await project.add({ '/': `${paragraph(1)}\n${paragraph(9)}` });
    await project.add({ '/news/a': [1, 2, 1].map(paragraph).join('\n') });
    await project.add({ '/news/b': `${paragraph(3)}\n༄༅། །${paragraph(1).replaceAll('་', '༌')}` });
    const files = await project.exported();

    const paragraphs = linesOf(files['paragraphs.jsonl']).map((line) => JSON.parse(line));
    expect(paragraphs.map(({ text }) => text).sort()).toEqual([1, 2, 3, 9].map(paragraph).sort());
    const [holder, ...others] = paragraphs.find(({ text }) => text === paragraph(1)).pages;
    expect([holder, others.sort()]).toEqual([`${SITE}/news/a`, [`${SITE}/`, `${SITE}/news/b`]]);
    const texts = rowsOf(files['sources.csv']).map(({ url, split, firstLine, lines }) => [
      url.slice(SITE.length),
      linesOf(files[`${split}.txt`])
        .splice(firstLine - 1, lines)
        .join(' '),
    ]);
    expect(Object.fromEntries(texts)).toEqual({
      '/': paragraph(9),
      '/news/a': `${paragraph(1)} ${paragraph(2)}`,
      '/news/b': paragraph(3),
    });
    expect(SPLITS.map((split) => files[`${split}.txt`] !== '')).toEqual([true, true, true]);
    expect(linesOf(files['frequencies.tsv'])).toEqual(expect.arrayContaining(['syllable\tcount', 'ཟེར\t12']));
    expect((await project.records()).map(({ body }) => body.split('\n').length)).toEqual([2, 3, 2]);
  });

  test('keep a set phrase within one split, and a long quotation once', async () => {
    using project = await corpus();
    await project.add(pages(10, 40, (number) => `${paragraph(number)} ལེགས་སོ། ${sentence(number)} ${paragraph(700)}`));
    const files = await project.exported({ validation: 0.3, test: 0.3 });
    const timesIn = (line) =>
      SPLITS.map((split) => linesOf(files[`${split}.txt`]).filter((each) => each === line).length);
    const phrases = timesIn('ལེགས་སོ།').filter(Boolean);
    expect(phrases).toHaveLength(1);
    expect(phrases[0]).toBeGreaterThan(1);
    expect(timesIn(sentence(7002)).sort()).toEqual([0, 0, 1]);
  });

  test('stay in their splits when reprints arrive and the shares change, and an earlier state exports the same', async () => {
    using project = await corpus();
    await project.add(pages(10, 40));
    const before = await project.exported();
    await project.add(pages(40, 70, (number) => `${paragraph(number)}\n${paragraph(number - 30)}`));
    await project.exported(undefined, ({ url }) => url.endsWith('5'));
    const after = splitsOf(await project.exported({ validation: 0.4, test: 0.4 }));
    expect(after.size).toBe(180);
    expect(new Map([...splitsOf(before).keys()].map((line) => [line, after.get(line)]))).toEqual(splitsOf(before));
    expect(await project.exported(undefined, ({ url }) => url.slice(-2) < '40')).toEqual(before);
    expect(new Set(splitsOf(await project.exported({ validation: 0, test: 0 })).values())).toEqual(new Set(['train']));
    expect(splitsOf(await project.exported({ seed: 1, validation: 0.4, test: 0.4 }))).not.toEqual(after);
  });

  test('of near duplicates go to the split of their original', async () => {
    using project = await corpus();
    await project.add(pages(1, 2));
    await project.add(pages(10, 30), { duplicateOf: recordIdOf(`${SITE}/1`) });
    const splits = splitsOf(await project.exported({ validation: 0.4, test: 0.4 }));
    expect([splits.size, new Set(splits.values()).size]).toEqual([63, 1]);
  });

  test('leave out short, badly formed and unconverted text, and count it', async () => {
    using project = await corpus();
    const garbled = 'ཀཀཀ་ཁཁཁ་ཀཀཀ་ཅཅཅ་ང།';
    await project.add({
      '/short': sentence(1),
      '/garbled': `${paragraph(2)} ${garbled}`,
      '/waiting': '\ufffd[not converted]',
      '/mixed': [paragraph(3), paragraph(4), garbled, 'ང་\ufffd[A6F1]་ཡིན། ཁོ་རེད།'].join('\n'),
    });
    const files = await project.exported();
    expect(linesOf(files['train.txt']).join(' ')).toBe(`${paragraph(3)} ${paragraph(4)} ཁོ་རེད།`);
    expect(JSON.parse(files['counts.json']).leftOut).toMatchObject({
      'too-short': { documents: 1, sentences: 1, syllables: 8 },
      'badly-formed': { documents: 1, sentences: 5, syllables: 37 },
      'not-converted': { documents: 1, sentences: 1, syllables: 2 },
    });
    expect(
      rowsOf(files['sources.csv'])
        .map(({ url, leftOut }) => url.slice(SITE.length) + leftOut)
        .sort(),
    ).toEqual(['/garbledbadly-formed', '/mixed', '/shorttoo-short', '/waitingnot-converted']);
    expect(rowsOf(files['ill-formed.csv'])).toContainEqual(
      expect.objectContaining({ syllable: 'ཀཀཀ', count: '2', url: `${SITE}/mixed` }),
    );
    expect(splitsOf(await project.exported({ minSyllables: 0, minWellFormed: 0 })).has(garbled)).toBe(true);
  });

  test('come as tokens, in standard spelling, or in one language', async () => {
    using project = await corpus();
    await project.add({ '/bo': '༄༅། །མྱི་དང༌།\u2028ལེཌ་སོ།', '/dz': DZONGKHA });
    const linesWith = async (settings) => [
      ...splitsOf(await project.exported({ minSyllables: 1, minWellFormed: 0, ...settings })).keys(),
    ];
    expect(await linesWith({ language: 'bo' })).toEqual(['༄༅། །མྱི་དང༌།', 'ལེཌ་སོ།']);
    expect(await linesWith({ language: 'bo', tokens: true, normalise: true })).toEqual(['མི དང །', 'ལེགས སོ །']);
    expect((await linesWith({ language: 'dz' })).join(' ')).toBe(DZONGKHA);
  });

  test('are the same when the worker changes after every record, and other exports run in between', async () => {
    using project = await corpus();
    await project.add(pages(10, 15, (number) => `${paragraph(number)}\n${paragraph(1)}`));
    const whole = await project.exported();
    const turn = { engine: project.engine, project: await project.define(), records: project.store, isOver: true };
    for (let [state, steps] = [undefined, 0]; ; steps++) {
      const step = await packExportStep(turn, state && JSON.parse(state), { format: 'sentences' });
      if (step.status === 'done') break;
      state = JSON.stringify(step.state);
      if (steps % 7 === 0) await project.exported(undefined, ({ url }) => url.endsWith('1'));
    }
    expect(await unpacked(turn)).toEqual(whole);
  });

  test.each([
    ['an edit', 1, { edits: { body: paragraph(77) } }, packed],
    ['a deletion', 3, { deleted: true }, packed],
    ['an edit', 3, { edits: { body: paragraph(77) } }, written],
  ])('follow %s that comes while they are written', async (_, at, change, write) => {
    using project = await corpus();
    await project.add(pages(10, 14));
    const { id } = (await Array.fromAsync(project.store.scan()))[at].extracted;
    const { put } = project.engine.blobs;
    const blobs = Object.assign(project.engine.blobs, {
      async put(key, ...rest) {
        if (key.endsWith('.plan')) await project.store.change(id, (record) => ({ ...record, ...change }));
        return put.call(blobs, key, ...rest);
      },
    });
    const turn = { engine: project.engine, project: await project.define(), records: project.store };
    expect(await write(turn)).toEqual(await project.exported());
  });
});

test.each([
  ['dz', 'its words, whatever the template says', `<html lang=bo><p>${DZONGKHA}`],
  ['dz', 'its root', `<html lang=dz-BT><p>${TEXTS[0]}`],
  ['dz', 'the element round its text', `<html lang=en><div lang=dz><p>${TEXTS[0]}</div>`],
  ['bo', 'a link to another edition', `<a lang=dz href=/dz>རྫོང་ཁ</a><p>${TEXTS[0]}`],
  ['bo', 'a word that both languages have', `<p>${TEXTS[0]} འབད་པ་བྱས། འབད་དགོས།`],
])('a page is %s by %s', async (language, _, markup) => {
  const [record] = (await extract(Buffer.from(markup), { kind: 'tibetan', url: SITE })).records;
  expect(record.language).toBe(language);
  expect(teiOf(record)).toContain(`<text xml:lang="${language}">`);
  expect(txtOf(record)).toContain(`\nLanguage: ${language}\n`);
});

test('an edit of a page that could not be converted reaches every export, and can be taken back', async () => {
  await using site = await serve({
    '/': `<p>${TEXTS[0]}<nav>${links('/old')}</nav>`,
    '/old': TONGYUAN.encode(TEXTS[1]),
  });
  using nuthatch = await crawler();
  const { engine } = nuthatch;
  const settings = projectOf(site, { exports: ['txt', 'tei', 'sentences', 'stats'] });
  await nuthatch.crawl(settings);
  const [, before] = await nuthatch.records();
  const project = await definitionOf(engine, await requireEntry(engine, 'test'));
  const edit = (change) =>
    new RecordStore(engine, 'test').change(before.id, (stored) =>
      withImplied(engine, project, edited(stored, change, tibetanViews)),
    );
  await edit({ fields: { body: paragraph(1), author: 'A <B>', source: 'Daily\nNews' } });
  const { remarks } = await nuthatch.crawl(settings);

  const read = (path) => nuthatch.read(`nuthatch-data/projects/test/exports/${path}`);
  const name = `${site.host.replace(':', '_')}/old-${before.id.slice(0, 12)}`;
  expect((await nuthatch.records())[1]).toMatchObject({ converted: true, syllables: 27, wellFormed: 1 });
  expect(read(`txt/${name}.txt`)).toContain('Author: A <B>\nOrigin: Daily News\nLanguage: bo\nSyllables: 27\n');
  for (const part of ['<author>A &#60;B&#62;</author>', '<publisher>Daily News</publisher>', 'quantity="27"'])
    expect(read(`tei/${name}.xml`)).toContain(part);
  expect(JSON.parse(read('statistics.json')).total).toMatchObject({ documents: 2, unconverted: 0 });
  expect(SPLITS.map((split) => read(`sentences/${split}.txt`)).join('')).toContain(`${sentence(11)}\n`);
  expect(remarks.join()).toContain('In the sentences, train has');

  await edit({ revert: ['body', 'author', 'source'] });
  expect((await nuthatch.records())[1]).toEqual(before);
});
