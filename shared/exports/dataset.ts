import type { Dataset, Exporter, ListFile, Survey } from '../contract/exporter.ts';
import type { Report } from '../contract/plugin.ts';
import type { PluginPorts } from '../contract/plugin-list.ts';
import { projectServicesOf } from '../contract/services.ts';
import { pastFiguresOf } from '../engine/summary.ts';
import type { Selection } from '../projects/jobs.ts';
import type { Project } from '../projects/schema.ts';
import type { Copy } from '../records/ledger.ts';
import { readRaw } from '../records/raw-pages.ts';
import { type CrawlRecord, isAttached } from '../records/record.ts';
import { RecordStore } from '../records/store.ts';
import { filesOf } from '../records/stored-files.ts';
import { columnsOf, orderColumns } from './csv.ts';
import { maskedReleaseOf } from './releases/source.ts';
import { scopeOf, selectorOf } from './selection.ts';
import { liveSource, type Source } from './source.ts';

export const newSurvey = ({ plugins }: PluginPorts, project: Project): Survey =>
  plugins
    .reportsOf(project)
    .reduce<Survey>((survey, report) => report.figures.set(survey, report.start()), { columns: [], sections: {} });

/** Lets each report change its figures. One that a changed project has gained since the survey began has none. */
export function eachReport(reports: Report[], survey: Survey, count: (report: Report, figures: unknown) => void): void {
  for (const report of reports) {
    const figures = report.figures.of(survey);
    if (figures === undefined) continue;
    count(report, figures);
    survey.sections = report.figures.set(survey, figures).sections;
  }
}

export function surveyRecord(
  { plugins }: PluginPorts,
  survey: Survey,
  project: Project,
  record: CrawlRecord,
  whole = record,
): void {
  for (const column of columnsOf(record)) if (!survey.columns.includes(column)) survey.columns.push(column);
  eachReport(plugins.reportsOf(project), survey, (report, figures) =>
    report.countRecord?.(figures, record, project, plugins.kind(project.kind), whole),
  );
}

export const sourceOf = (
  ports: PluginPorts,
  project: Project,
  { release }: Selection = {},
  options: { reportsLosses?: boolean } = {},
): Promise<Source> => (release ? maskedReleaseOf(ports, project, release.tag) : liveSource(ports, project, options));

async function* recordsIn(entries: AsyncIterable<{ record?: CrawlRecord }>): AsyncGenerator<CrawlRecord> {
  for await (const { record } of entries) if (record) yield record;
}

export interface DatasetOptions {
  selection?: Selection;
  /** Saves opening it again. */
  source?: Source;
  exporter?: Exporter;
  onMissingPage?(): void;
}

/** Without a survey, it serves the formats that need nothing known in advance. */
export async function datasetOf(
  ports: PluginPorts,
  given: Project,
  survey?: Survey,
  { selection, source: opened, exporter, onMissingPage }: DatasetOptions = {},
): Promise<Dataset> {
  const source = opened ?? (await sourceOf(ports, given, selection));
  const { project } = source;
  const { blobs, plugins } = ports;
  const kind = plugins.kind(project.kind);
  const surveyed = survey ?? newSurvey(ports, project);
  const isSelected = selectorOf(selection);
  async function readCopy({ key }: Copy): Promise<Uint8Array | undefined> {
    const bytes = await readRaw(blobs, key);
    if (!bytes) onMissingPage?.();
    return bytes;
  }
  async function* entries(after?: string): AsyncGenerator<{ id: string; record?: CrawlRecord }> {
    for await (const entry of source.entries(after))
      yield entry.record && !exporter?.selectsItself && !isSelected(entry.record) ? { id: entry.id } : entry;
  }
  return {
    ...projectServicesOf(ports, project),
    pastFigures: (slot) => pastFiguresOf(ports, project.name, slot),
    sections: surveyed.sections,
    columns: orderColumns(surveyed.columns, kind.columns),
    // A format's preparer works these out, and the survey is what is saved between its steps.
    get types() {
      return surveyed.types;
    },
    set types(types) {
      surveyed.types = types;
    },
    declaredTypes: plugins.fieldTypesOf(project),
    views: kind.views,
    files: {
      get: async (key) => blobs.get(await source.fileKeyOf(key)),
      has: async (key) => blobs.has(await source.fileKeyOf(key)),
      put: (key, body) => blobs.put(key, body),
    },
    scope: scopeOf(selection),
    isSelected,
    isPartial: Boolean(selection?.from ?? selection?.where),
    entries,
    records: (prefix) => recordsIn(prefix ? source.entries(undefined, prefix) : entries()),
    allRecords: () => recordsIn(source.entries()),
    async *deletedRecords() {
      for await (const stored of new RecordStore(ports, project.name).scan())
        if (stored.deleted && !isAttached(stored, project.kind)) yield stored.extracted;
    },
    async firstRecordWith(sha256) {
      const first = await filesOf(ports, project.name).get(sha256);
      return first && source.get(first.record);
    },
    fileIdOf: (url) => new RecordStore(ports, project.name).fileIds.of(url),
    pages: source.pages,
    readCopy,
    async rawPage(url) {
      const copy = (await source.page(url))?.copy;
      const bytes = copy && (await readCopy(copy));
      return copy && bytes && { copy, bytes };
    },
  };
}

/** A dataset with its survey. It takes a pass over all records. */
export async function surveyedDataset(
  ports: PluginPorts,
  given: Project,
  options: DatasetOptions = {},
): Promise<Dataset> {
  const source = options.source ?? (await sourceOf(ports, given, options.selection));
  const { project } = source;
  const survey = newSurvey(ports, project);
  for await (const record of (await datasetOf(ports, project, survey, { ...options, source })).records(''))
    surveyRecord(ports, survey, project, record);
  return datasetOf(ports, project, survey, { ...options, source });
}

export async function* textOfListFile({ header, row, footer }: ListFile, dataset: Dataset): AsyncGenerator<string> {
  if (header) yield await header(dataset);
  if (row) for await (const record of dataset.records('')) yield await row(record, dataset);
  if (footer) yield await footer(dataset);
}
