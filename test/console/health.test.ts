import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { summariesOf } from '../../shared/engine/summary.ts';
import { openDataFolder } from '../../shared/platform/local/data-folder.ts';
import { RecordStore } from '../../shared/records/store.ts';
import { portal } from '../support/portal.ts';
import { page as pageOf, serve } from '../support/site.ts';
import { settle } from './showcase.ts';
import { CHROMIUM, PATIENCE, stage } from './stage.ts';

const shut = (_, response) => response.writeHead(403).end();

describe.skipIf(!CHROMIUM)('how far a dataset can be trusted', () => {
  let running;
  let person;
  beforeAll(async () => {
    running = await stage();
    person = await running.visit();
  });
  afterAll(() => running?.[Symbol.asyncDispose]());

  const badges = (within = person.page.locator('main')) =>
    within
      .locator('.badge:not(.cause *)')
      .evaluateAll((all) => all.map((one) => `${one.textContent} ${one.classList[1]}`));

  async function changeSummary(name, change) {
    const { lastRun } = await person.api('GET', `projects/${name}`);
    const folder = await openDataFolder(running.space.data);
    await summariesOf(folder, name).change(lastRun.id, change);
    folder.close();
  }

  test('the focus is kept after signing in, and after Enter on Run', async () => {
    const { page, collect, finished } = person;
    await page.locator('main:focus').waitFor();
    await using site = await serve({ '/': pageOf('Home') });
    await collect({ name: 'focused', seeds: [site.url] });
    await settle(person, 'projects/focused');
    const { promise, resolve } = Promise.withResolvers();
    site.routes['/'] = (_, response) => promise.then(() => response.end(pageOf('Home')));
    const run = page.getByRole('button', { name: 'Run now', exact: true });
    await run.press('Enter');
    await expect.poll(() => run.isDisabled(), PATIENCE).toBe(true);
    await person.idle();
    const hasFocus = await run.evaluate((button) => button === document.activeElement);
    resolve();
    await finished('focused');
    expect(hasFocus).toBe(true);
  });

  test('a doubt comes first, is accepted and taken up again, and goes when its step is taken', async () => {
    const { page, collect, press, sees, dialog, faults } = person;
    await using site = await serve({ '/': pageOf('Home', '/shut'), '/shut': shut });
    await collect({ name: 'doubted', seeds: [site.url] });
    await settle(person, 'projects');
    expect(await badges(page.locator('.project', { hasText: 'doubted' }))).toEqual(['Incomplete bad']);
    await settle(person, 'projects/doubted');
    const card = page.locator('main .card').first();
    expect(await card.innerText()).toMatch(/^Health: Incomplete.*1 page still failing.*“Retry failures” tries again/s);
    expect(await card.getByRole('link').getAttribute('href')).toBe(`${site.url}shut`);
    // These are in the heading, the run's card and the history.
    expect(await badges()).toEqual(Array(3).fill('Incomplete bad'));
    await press('Failed addresses');
    await dialog.getByText('The site denied access').waitFor();
    await press('Close', dialog);

    await press('Accept');
    await expect.poll(() => badges(), PATIENCE).toEqual(Array(3).fill('Complete good'));
    expect(await page.getByText('1 page still failing').isVisible()).toBe(false);
    await page.getByText('1 accepted doubt').click();
    await press('Undo acceptance');
    await expect.poll(() => badges(), PATIENCE).toEqual(Array(3).fill('Incomplete bad'));

    site.routes['/shut'] = pageOf('Open');
    await press('Retry failures', card);
    await sees('Health: Complete');
    expect(faults).toEqual([]);
  });

  test('doubts and their causes are in Chinese too, and an earlier run offers no buttons', async () => {
    const { page, collect, api, finished, sees, ...rest } = await running.visit({ locale: 'zh-CN' });
    await using site = await serve({
      '/': pageOf('Home', '/lost', '/down'),
      '/lost': '<meta charset="utf-8"><title>页面不存在</title>',
      '/down': '<meta charset="utf-8"><title>系统维护中</title>',
    });
    await collect({ name: 'chinese', seeds: [site.url], politeness: { delayMs: 0, retries: 0 } });
    await settle({ page, ...rest }, 'projects/chinese');
    await sees('网站恢复后请点击“重试失败项”。');
    await sees('1 个页面状态码为 200');
    expect(await page.locator('main').innerText()).not.toMatch(
      /[a-z]{2,} [a-z]+ [a-z]{2,}|nuthatch|soft-404|error-page/i,
    );

    const { lastRun } = await api('GET', 'projects/chinese');
    await api('POST', 'projects/chinese/runs', {});
    await finished('chinese');
    await settle({ page, ...rest }, `projects/chinese/runs/${lastRun.id}`);
    expect([await page.locator('.doubt').count(), await page.locator('.doubt .button').count()]).toEqual([2, 0]);
  });

  test('only the http address in an example is a link, and only a complete run is green', async () => {
    const { page, collect } = person;
    await using site = await serve({ '/': pageOf('Home', '/shut'), '/shut': shut });
    await collect({ name: 'examples', seeds: [site.url] });
    const examples = ['javascript:alert(1)', '<a href="/x">bold</a>', `${site.url}a (title)`];
    await changeSummary('examples', (summary) => ({
      ...summary,
      health: 'doubtful',
      doubts: examples.map((example) => ({ ...summary.doubts[0], code: example, example })),
    }));
    await settle(person, 'projects/examples');
    expect(await page.locator('.doubt small').allTextContents()).toEqual(
      examples.map((example) => `Example: ${example.replace('http://', '')}`),
    );
    expect(await page.locator('.doubt a').evaluateAll((all) => all.map(({ href }) => href))).toEqual([`${site.url}a`]);

    for (const [change, expected] of [
      [{}, ['Doubtful warn']],
      [{ outcome: 'budget', health: 'incomplete' }, ['Reached its limit warn', 'Incomplete bad']],
      [{ outcome: 'failed', health: 'complete' }, ['Failed bad']],
      [{ outcome: 'finished', health: undefined, doubts: undefined, acceptedDoubts: undefined }, ['Finished plain']],
    ]) {
      await changeSummary('examples', (summary) => ({ ...summary, ...change }));
      await settle(person, 'projects/examples');
      expect(await badges()).toEqual([...expected, ...expected, ...expected]);
    }
  });

  test('pictures are counted apart, and count towards the size at which records are left unsorted', async () => {
    const { page, collect } = person;
    await using site = await serve(portal({ articles: 6, sections: 1 }).routes);
    const records = await collect({ name: 'counted', kind: 'article', seeds: [site.url], download: { images: true } });
    const pictures = records.filter(({ kind }) => kind === 'image').length;
    await settle(person, 'projects/counted');
    expect(await page.locator('.tiles').textContent()).toContain(`Records6Pictures${pictures}`);
    expect(await page.locator('td[data-name=Pictures]').textContent()).toBe(String(pictures));
    await settle(person, 'projects');
    expect(await page.locator('.project', { hasText: 'counted' }).textContent()).toContain(`6Pictures: ${pictures}`);
    await changeSummary('counted', (summary) => ({ ...summary, attached: { image: 5000 } }));
    await settle(person, 'projects/counted/records');
    expect(await page.getByLabel('Order').inputValue()).toBe('id');
  });

  test('a record that its source removed is marked in the list and on its page', async () => {
    const { page, api, collect, finished, follow, sees } = person;
    await using site = await serve({ '/': pageOf('Home', '/old'), '/old': pageOf('Old') });
    await collect({ name: 'archive', seeds: [site.url] });
    delete site.routes['/old'];
    await api('POST', 'projects/archive/runs', { action: 'full' });
    await finished('archive');
    await settle(person, 'projects/archive/records');
    const marked = page.locator('.records > li', { hasText: 'Removed at source' });
    expect(await marked.locator('h3').allTextContents()).toEqual(['Old']);
    await follow('Old');
    await sees('Its source has removed this record');
  });

  test('a removed post is marked in its thread', async () => {
    await person.api('POST', 'projects', {
      settings: { name: 'board', kind: 'forum', seeds: ['http://127.0.0.1:1/'] },
    });
    const folder = await openDataFolder(running.space.data);
    const store = new RecordStore(folder, 'board');
    const url = 'http://forum.localhost/t';
    const source = { kind: 'post', page: new URL(url), fetchedAt: '2027-01-01T00:00:00Z' };
    for (const id of ['a1', 'a1-000001', 'a1-000002'])
      await store.save({ id, url, kind: id === 'a1' ? 'thread' : 'post', fields: { body: id } }, source);
    await store.change('a1-000002', (post) => ({ ...post, goneAt: '2027-02-01T00:00:00Z' }));
    folder.close();
    await settle(person, 'projects/board/records/a1');
    const marked = person.page.locator('.post', { hasText: 'Removed at source' });
    expect(await marked.locator('.prose').allTextContents()).toEqual(['a1-000002']);
  });

  test('full runs are set in the form, and the schedule neither shows them as times nor loses them', async () => {
    const { page, api, press, sees, idle, dialog } = person;
    const settings = { name: 'thorough', seeds: ['http://127.0.0.1:1/'], schedule: { full: '2w', timezone: 'UTC' } };
    await api('POST', 'projects', { settings });
    const stored = async () => (await api('GET', 'projects/thorough')).settings.schedule;
    await settle(person, 'projects/thorough/settings');
    const card = page.getByRole('region', { name: 'Schedule' });
    expect(await card.innerText()).toMatch(/only when someone starts it.*Every 2 weeks\s+Set a schedule$/s);
    await page.getByText('Scope and pace').click();
    const field = page.getByLabel('Revisit all known pages');
    expect(await field.inputValue()).toBe('2w');
    for (const [label, expected] of [
      ['Default', undefined],
      ['Every 7 days', { full: '7d' }],
    ]) {
      await field.selectOption({ label });
      await press('Save');
      await expect.poll(stored, PATIENCE).toEqual(expected);
      await idle();
    }
    await press('Set a schedule');
    await press('Save', dialog);
    await sees('Every day at 06:00 · Asia/Shanghai');
    await press('Cancel schedule');
    await press('Cancel schedule', dialog);
    await expect.poll(stored, PATIENCE).toEqual({ full: '7d' });
  });
});
