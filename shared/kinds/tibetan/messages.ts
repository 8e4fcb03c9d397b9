import { type Catalog, speakerOf } from '../../messages/wording.ts';

export const TIBETAN_MESSAGES = {
  'probed-in-vain': ['None of the {n} pages tried there was Tibetan.', '在该网站试采的 {n} 个网页都不是藏文。'],
  'table-not-genuine': ['It does not have the pinned SHA-256.', '文件的 SHA-256 与预设值不符。'],
  'table-not-fetched': ['Fetching {file} from {host}: {cause}', '从 {host} 获取 {file}：{cause}'],
  'stylesheet-late': ['Its stylesheet {href} has not arrived.', '网页的样式表 {href} 还没有获取到。'],
  'stylesheet-not-requested': [
    'Its stylesheet {href} could not be requested in time.',
    '没能及时请求网页的样式表 {href}。',
  ],
  'stylesheet-excluded': [
    'Its stylesheet {href} is excluded from the scope.',
    '网页的样式表 {href} 已被排除在采集范围之外。',
  ],
  'needs-tables': [
    'Text in {encodings} is kept, but not converted yet. Run `nuthatch tables install`, then `nuthatch reextract`.',
    '{encodings} 编码的文字已保留，但尚未转换。请运行 `nuthatch tables install`，再运行 `nuthatch reextract`。',
  ],
  'needs-fonts': [
    'Text in {encoding} is kept, but not converted: it needs the font of each letter, and no font tag or readable stylesheet gives it.',
    '{encoding} 编码的文字已保留，但没有转换：转换需要知道每个字的字体，而网页的字体标签和可读取的样式表中都没有。',
  ],
  'pdf-stacks-lost': [
    'The PDF has lost its Tibetan stacks: only {percent}% of its syllables are well formed. Find the file that it was made from.',
    '这个 PDF 的藏文叠字已丢失，只有 {percent}% 的音节合乎正字法。请找到生成它的原始文件。',
  ],
  'font-unknown': [
    'Some text looks like Tibetan in a legacy font that has no table. Add one with `nuthatch tables add`.',
    '部分文字像是旧式字体的藏文，但没有对应的转换表。请用 `nuthatch tables add` 添加。',
  ],
  'fonts-unnamed': [
    'The document looks like legacy Tibetan, but its fonts have no names, or none with a table. Find the file that it was made from, or add a table with `nuthatch tables add`.',
    '文档像是旧式编码的藏文，但其字体没有名称，或没有对应的转换表。请找到生成它的原始文件，或用 `nuthatch tables add` 添加转换表。',
  ],
  'credit-utfc': [
    'UTFC, by Tashi Tsering and Nyima Droma for the Trace Foundation. Licence: {licence}. {url}',
    'UTFC，由 Tashi Tsering 和 Nyima Droma 为 Trace Foundation 制作。许可：{licence}。{url}',
  ],
  'credit-udp': [
    "Leigh Brasington's UDP tables, published by the Buddhist Digital Resource Center. Licence: {licence}. {url}",
    'Leigh Brasington 的 UDP 转换表，由佛教数字资源中心（BDRC）发布。许可：{licence}。{url}',
  ],
  'tables-downloaded': ['Downloaded {files}: {credit}', '已下载 {files}：{credit}'],
  'no-new-hosts': [
    '0 new hosts proved Tibetan. {file} lists all {all} as seeds.',
    '没有发现新的藏文网站。{file} 列出了全部 {all} 个，可用作起始网址。',
  ],
  'tables-not-downloaded': [
    'The tables for legacy encodings could not be downloaded ({cause}) Run `nuthatch tables install`, with --from or --mirror if need be.',
    '无法下载旧式编码的转换表（{cause}）请运行 `nuthatch tables install`，必要时加上 --from 或 --mirror。',
  ],
  'new-hosts': [
    '{n} {new host|new hosts} proved Tibetan ({names}). {file} lists all {all} as seeds.',
    '新发现 {n} 个藏文网站（{names}）。{file} 列出了全部 {all} 个，可用作起始网址。',
  ],
  'corpus-size': [
    'The corpus has {documents} {document|documents} and {syllables} {syllable|syllables}, {share} of them well formed, with {codes} {unknown code|unknown codes}.',
    '语料库有 {documents} 篇文档、{syllables} 个音节，其中 {share} 合乎正字法，另有 {codes} 个未知编码。',
  ],
  'corpus-empty': ['No page had Tibetan text.', '没有网页含有藏文。'],
  'split-sizes': [
    'In the sentences, train has {train}, validation has {validation}, test has {test}.',
    '句子语料中，训练集有{train}，验证集有{validation}，测试集有{test}。',
  ],
  'split-size': [
    '{sentences} {sentence|sentences} of {documents} {document|documents}',
    '来自 {documents} 篇文档的 {sentences} 个句子',
  ],
  'omitted-size': [
    '{syllables} {syllable|syllables}, {documents} whole {document|documents}',
    '{syllables} 个音节，{documents} 篇完整文档',
  ],
  'sentences-repeated': [
    'Left out of them: repeated ({amount}). sources.csv names the documents.',
    '其中不含重复的内容（{amount}），相关文档见 sources.csv。',
  ],
  'sentences-too-short': [
    'Left out of them: too-short ({amount}). sources.csv names the documents.',
    '其中不含过短的内容（{amount}），相关文档见 sources.csv。',
  ],
  'sentences-badly-formed': [
    'Left out of them: badly-formed ({amount}). sources.csv names the documents.',
    '其中不含不合正字法的内容（{amount}），相关文档见 sources.csv。',
  ],
  'sentences-not-converted': [
    'Left out of them: not-converted ({amount}). sources.csv names the documents.',
    '其中不含未转换的内容（{amount}），相关文档见 sources.csv。',
  ],
  'sentences-other-language': [
    'Left out of them: other-language ({amount}). sources.csv names the documents.',
    '其中不含其他语言的内容（{amount}），相关文档见 sources.csv。',
  ],
  'sentences-in-dzongkha': [
    'They include {n} {document|documents} in Dzongkha. Set sentences.language to keep one language.',
    '其中有 {n} 篇宗卡语文档。如果只要一种语言，请设置 sentences.language。',
  ],
  'stylesheet-needed': ['Its stylesheet {href} is needed. {cause}', '需要网页的样式表 {href}。{cause}'],
} as const satisfies Catalog;

export const say = speakerOf(TIBETAN_MESSAGES);
