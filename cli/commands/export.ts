import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Dataset, type Exporter, isFolder, partNameOf, RecordsChanged } from '../../shared/contract/exporter.ts';
import { refuseUnknownResults } from '../../shared/engine/unknown-results.ts';
import { UsageError } from '../../shared/errors.ts';
import { datasetOf, sourceOf, surveyedDataset, textOfListFile } from '../../shared/exports/dataset.ts';
import { exporterOf, refusalOf } from '../../shared/exports/formats.ts';
import { prepareWhole } from '../../shared/exports/prepare.ts';
import { checkConditions, selectionOf, type Wish } from '../../shared/exports/selection.ts';
import { requireWhole } from '../../shared/exports/source.ts';
import { count } from '../../shared/quantities.ts';
import { projectAsWritten } from '../../shared/runtime/project-origin.ts';
import { openPlace } from '../open-place.ts';
import { writeWhole } from '../output-file.ts';
import { type OutputFile, writeFolder } from '../output-folder.ts';
import type { CommonOptions } from '../place.ts';
import { forTerminal, interruption, log, printJson } from '../terminal.ts';
import { INTERRUPTED } from '../watch.ts';

async function* filesIn({ listFiles, filesOf, parts }: Exporter, dataset: Dataset): AsyncGenerator<OutputFile> {
  for (let [index, from]: [number, string?] = [0]; parts && (index === 0 || from !== undefined); index++) {
    const content = async function* (): AsyncGenerator<Uint8Array> {
      from = yield* parts.write(dataset, from);
    };
    yield { path: partNameOf(parts, index), content: content() };
  }
  for await (const record of filesOf ? dataset.records('') : []) {
    for (const file of (await filesOf?.(record, dataset)) ?? []) {
      const content = 'text' in file ? [file.text] : await dataset.files.get(file.copyOf);
      if (content) yield { path: file.path, content };
      else log(`${file.path} is left out: its stored file is missing. \`nuthatch download\` fetches it again.`);
    }
  }
  for (const listing of listFiles)
    if (listing.isWanted?.(dataset) !== false) yield { path: listing.path, content: textOfListFile(listing, dataset) };
}

async function untilUnchanged(write: () => Promise<void>): Promise<void> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof RecordsChanged)) throw error;
      log('A record changed during the export, so it begins again.');
    }
  }
}

export async function exportRecords(
  name: string,
  options: CommonOptions & Wish & { format?: string; out?: string },
): Promise<number> {
  const { out, json } = options;
  if (/\.(xlsx?|ods)$/i.test(out ?? ''))
    throw new UsageError(`There is no format for ${out}. Name it .csv, which Excel opens.`);
  const meant = options.format ? undefined : /\.(parquet|warc)(\.gz)?$/i.exec(out ?? '')?.[1]?.toLowerCase();
  if (meant) throw new UsageError(`Add --format ${meant}. It writes a folder of parts, which --out names.`);
  const format = options.format?.toLowerCase() ?? (extname(out ?? '').toLowerCase() === '.csv' ? 'csv' : 'jsonl');
  using place = await openPlace(options);
  const { engine } = place;
  const entry = await requireWhole(engine, name);
  await refuseUnknownResults(engine, entry);
  const selection = await selectionOf(engine, entry, options, engine.clock.now());
  const present = await projectAsWritten(engine, entry, log);
  const source = await sourceOf(engine, present, selection);
  const { project } = source;
  const exporter = exporterOf(engine, project, format);
  const refusal = refusalOf(engine, present, format) ?? refusalOf(engine, project, format);
  if (refusal) throw new UsageError(refusal);
  const [listing] = isFolder(exporter) ? [] : exporter.listFiles;
  if (!listing && !out) throw new UsageError(`The ${format} format is a folder. Name one with --out.`);

  let missing = 0;
  const wanted = { selection, source, exporter, onMissingPage: () => missing++ };
  const plain = await datasetOf(engine, project, undefined, wanted);
  (await checkConditions(selection.where ?? [], Object.keys(plain.declaredTypes), plain.allRecords())).forEach(log);
  // These need nothing known in advance, so they start at once.
  const dataset = /^(jsonl|parquet|warc|digest)$/.test(format) ? plain : await surveyedDataset(engine, project, wanted);
  const text = listing && textOfListFile(listing, dataset);
  if (!out) {
    if (text) await pipeline(process.stdout.isTTY ? forTerminal(text) : text, process.stdout, { end: false });
    return 0;
  }
  const stop = interruption();
  try {
    await untilUnchanged(async () => {
      if (exporter.preparer) (await prepareWhole(exporter.preparer, dataset, stop)).forEach(log);
      await (listing
        ? writeWhole(out, textOfListFile(listing, dataset), stop)
        : writeFolder(out, filesIn(exporter, dataset), stop));
    });
  } catch (error) {
    if (!(error instanceof Error && error.name === 'AbortError')) throw error;
    log(`Stopped before the export was whole. ${out} is not replaced.`);
    return INTERRUPTED;
  }
  if (missing > 0)
    log(`${count(missing, 'raw page')} could not be read. \`nuthatch crawl --full\` fetches what is still online.`);
  if (json) await printJson({ project: name, format, out });
  else log(`Wrote ${out}.`);
  return 0;
}
