import { type Catalog, speakerOf } from '../../messages/wording.ts';

export const TOPIC_MESSAGES = {
  'topic-unscored': [
    '{n} {record|records} from before the topic was set: `nuthatch reextract {project}` scores them.',
    '有 {n} 条记录是设置主题之前采集的，运行 `nuthatch reextract {project}` 可为其评分。',
  ],
  'topic-hides': [
    'The topic hides {n} stored {record|records} from the exports. Nothing is deleted: widen or remove `topic` to show more.',
    '主题使 {n} 条已保存的记录不再导出。记录并未删除，放宽或去掉 `topic` 即可恢复。',
  ],
  'topic-no-keyword': [
    'No record holds a keyword. Add keywords; `nuthatch reextract {project}` then needs no request.',
    '没有记录包含关键词。请添加关键词，再运行 `nuthatch reextract {project}`，无需重新访问网站。',
  ],
  'topic-under-threshold': [
    'No record reached topic.threshold ({threshold}). Add keywords or lower it; `nuthatch reextract {project}` then needs no request.',
    '没有记录达到 topic.threshold（{threshold}）。请添加关键词或调低该值，再运行 `nuthatch reextract {project}`，无需重新访问网站。',
  ],
  'keywords-not-list': [
    'must be a list of words, each with a number as its weight if it has one: [rice, paddy: 2]. Put quotes around a word such as 3.10 or true',
    '应为词语的列表，可以给词语加上数字权重：[水稻, 稻田: 2]。3.10、true 这样的词要加引号',
  ],
  'keywords-too-many': ['has {n} keywords, over the limit of {limit}', '有 {n} 个关键词，超过了 {limit} 个的上限'],
  'keyword-too-long': [
    'has "{start}…", which is over {limit} characters. Put commas between keywords',
    '“{start}…”超过了 {limit} 个字符，请用逗号分隔关键词',
  ],
  'keyword-no-letter': ['has "{keyword}", which holds no letter or digit', '“{keyword}”不含任何文字或数字'],
  'keyword-slash': [
    'has "{keyword}", whose slash may part two keywords. Put a comma between them, or write “{keyword}” if it is one',
    '“{keyword}”中的斜杠可能分隔了两个关键词。请改用逗号；如果它是一个关键词，请连同引号写成“{keyword}”',
  ],
  'keyword-weight': [
    'gives "{keyword}" a weight outside -{limit} to {limit}',
    '“{keyword}”的权重不在 -{limit} 到 {limit} 之间',
  ],
  'keyword-two-weights': ['gives "{keyword}" two different weights', '“{keyword}”有两个不同的权重'],
  'keywords-no-weight': ['needs at least one keyword with a weight above 0', '至少需要一个权重大于 0 的关键词'],
  'keyword-is-phrase': [
    'The topic\'s only keyword is the phrase "{phrase}". If its words are separate keywords, put commas between them.',
    '主题只有一个关键词，即短语“{phrase}”。如果其中各词是不同的关键词，请用逗号分隔。',
  ],
  'too-many-topics': ['has over {limit} topics', '主题不能超过 {limit} 个'],
  'sharp-rise': ['Sharp rise in {topic}: {n} {record|records} on {day}.', '“{topic}”明显增多：{day} 有 {n} 条记录。'],
} as const satisfies Catalog;

export const say = speakerOf(TOPIC_MESSAGES);
