import type { Plugin } from '../../contract/plugin.ts';
import type { ProjectServices, Services } from '../../contract/services.ts';
import { TopicHooks } from './hooks.ts';
import { TOPIC_MESSAGES } from './messages.ts';
import { topicReport } from './report.ts';
import { type TopicProject, topicSettings } from './settings.ts';
import { isOffTopic } from './sift.ts';
import { reordered } from './standing.ts';
import { topicState } from './state.ts';

export const topicsPlugin: Plugin = {
  name: 'topic',
  appliesTo: ({ topic }: TopicProject) => topic !== undefined,
  settings: topicSettings,
  state: topicState,
  open: ({ project: { topic, scope }, records }: Services<TopicProject>) =>
    topic ? new TopicHooks(topic, scope.maxDepth, records) : {},
  reorder: reordered,
  fieldTypes: () => ({ relevance: 'number' }),
  judge:
    ({ project: { topic } }: ProjectServices<TopicProject>) =>
    (record) =>
      isOffTopic(record, topic) ? { ...record, withheld: true } : record,
  presentation: ({ topic }: TopicProject) => topic?.threshold?.toString(),
  report: topicReport,
  messages: TOPIC_MESSAGES,
  reasons: { 'off-topic': ['Off the topic', '与主题无关', 'topic.maxOffTopic'] },
};
