import type { Report } from '../../contract/plugin.ts';
import type { Services } from '../../contract/services.ts';
import { digest } from '../../digest.ts';
import { link, table } from '../../exports/report-parts.ts';
import { clip } from '../../html/text.ts';
import { grouped } from '../../quantities.ts';
import { isAttached, isVisible } from '../../records/record.ts';
import { say } from './messages.ts';
import type { TopicProject } from './settings.ts';
import { isOffTopic } from './sift.ts';
import { type Example, TOPIC_FIGURES, type TopicFigures } from './state.ts';

const BANDS = 10;
const LISTED = 10;
const MAX_TITLE_LENGTH = 200;

function list(examples: Example[], example: Example, sign: 1 | -1): void {
  examples.push(example);
  examples.sort((a, b) => sign * (a.relevance - b.relevance)).splice(LISTED);
}

async function countOffTopic({ project, records }: Services<TopicProject>): Promise<number> {
  let count = 0;
  for await (const record of records.scan())
    if (
      isOffTopic(record, project.topic) &&
      !isAttached(record, project.kind) &&
      isVisible({ ...record, withheld: false })
    )
      count++;
  return count;
}

export const topicReport: Report<TopicFigures> = {
  figures: TOPIC_FIGURES,
  start: () => ({ bands: Array<number>(BANDS).fill(0), best: [], weakest: [], unscored: 0 }),

  countRecord(figures, { relevance, title, url }) {
    if (typeof relevance !== 'number') return void figures.unscored++;
    const band = Math.min(BANDS - 1, Math.floor(relevance * BANDS));
    figures.bands[band] = (figures.bands[band] ?? 0) + 1;
    const example = { relevance, title: clip(String(title ?? ''), MAX_TITLE_LENGTH), url };
    list(figures.best, example, -1);
    list(figures.weakest, example, 1);
  },

  async conclude(figures, { records, pages, previous }, services: Services<TopicProject>) {
    const { project, run } = services;
    const { name, topic } = project;
    const { unscored } = figures;
    figures.topic = digest(JSON.stringify(topic));
    if (unscored > 0) return [say('topic-unscored', { n: grouped(unscored), project: name })];
    const threshold = topic?.threshold;
    if (records > 0) {
      // Counting takes a pass over all records, so it is done only when a new topic has met stored ones.
      const isNew = figures.topic !== previous?.topic && (run.previous !== undefined || run.purpose === 'reextract');
      const hidden = isNew ? await countOffTopic(services) : 0;
      return hidden > 0 ? [say('topic-hides', { n: grouped(hidden) })] : [];
    }
    if (pages === 0 || threshold === 0) return [];
    if (threshold === undefined) return [say('topic-no-keyword', { project: name })];
    return [say('topic-under-threshold', { threshold, project: name })];
  },

  section({ bands, best, weakest }, { t }) {
    const examples = (heading: string, listed: Example[]) =>
      table(
        heading,
        t(['Relevance', 'Title', 'URL'], ['相关度', '标题', '网址']),
        listed.map(({ relevance, title, url }) => [relevance.toFixed(2), title, link(url)]),
      );
    const bandName = (band: number): string => `${band / BANDS} ${t('to', '至')} ${(band + 1) / BANDS}`;
    return [
      table(
        t('Records by relevance', '相关度分布'),
        t(['Relevance', 'Records'], ['相关度', '记录数']),
        bands.flatMap((records, band) => (records > 0 ? [[bandName(band), records]] : [])),
      ),
      examples(t('Most relevant records', '最相关的记录'), best),
      bands.reduce((sum, records) => sum + records) > LISTED &&
        examples(t('Least relevant records kept', '保留的记录中最不相关的'), weakest),
    ];
  },
};
