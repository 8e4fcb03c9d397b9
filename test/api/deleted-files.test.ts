import { expect, test } from 'vitest';
import { deleteRecords, restoreRecord } from '../../shared/api/record-deletion.ts';
import { liveSource } from '../../shared/exports/source.ts';
import { projectOf, requireEntry } from '../../shared/projects/registry.ts';
import { pdfOfLines } from '../support/documents.ts';
import { serve, typed } from '../support/site.ts';
import { crawler } from '../support/workspace.ts';

const notice = (title, ...files) =>
  `<title>${title}</title><article><h1>${title}</h1><time>2026-03-04</time>
  ${`<p>The office gives notice of ${title}, and asks all growers to read the files below with care.</p>`.repeat(4)}
  <p>${files.map((name) => `<a href="/${name}.pdf">${name}.pdf</a>`).join(' ')}</p></article>`;

test("a deleted article's files leave the exports and come back with it, but for one that another article has", async () => {
  await using site = await serve({
    '/grants': notice('Grants', 'names', 'form'),
    '/loans': notice('Loans', 'form'),
    '/names.pdf': typed('application/pdf', pdfOfLines('名单')),
    '/form.pdf': typed('application/pdf', pdfOfLines('表格')),
  });
  using nuthatch = await crawler();
  const { engine } = nuthatch;
  const seeds = [`${site.url}grants`, `${site.url}loans`];
  await nuthatch.crawl({ kind: 'article', seeds, download: { attachments: true } });
  const project = await projectOf(engine, await requireEntry(engine, 'test'));
  const exported = async () =>
    (await Array.fromAsync((await liveSource(engine, project)).entries()))
      .flatMap(({ record }) => record?.url.slice(site.url.length) ?? [])
      .sort();
  const { id } = (await nuthatch.records()).find(({ title }) => title === 'Grants');
  const [{ views }, author] = [engine.plugins.kind('article'), { by: 'editor', at: '2027-01-01T00:00:00Z' }];

  await deleteRecords(engine, 'test', [id], views, author);
  expect(await exported()).toEqual(['form.pdf', 'loans']);
  await restoreRecord(engine, project, id, views, author);
  expect(await exported()).toEqual(['form.pdf', 'grants', 'loans', 'names.pdf']);
});
