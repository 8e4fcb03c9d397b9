import { type Catalog, speakerOf } from '../../messages/wording.ts';

export const AUDIO_MESSAGES = {
  'catalog-no-list': [
    'The answer has no list of {key}. Check the endpoint.',
    '响应中没有 {key} 列表，请检查 endpoint。',
  ],
  'gbif-out-of-reach': [
    'GBIF pages through {limit} results at most, and {n} could not be reached by their date. Narrow the search with a species list or a region.',
    'GBIF 最多只能翻阅 {limit} 条结果，有 {n} 条按日期拆分后仍无法获取。请用物种名单或地区缩小范围。',
  ],
  'inaturalist-no-country': [
    'iNaturalist has no country named {country}. Give that catalog a query such as place_id=123.',
    'iNaturalist 中没有名为 {country} 的国家。请为该目录设置 place_id=123 这样的 query。',
  ],
  'recording-withheld': [
    '{species}, {id}: the catalog withholds recordings of this threatened species.',
    '{species}，{id}：目录不提供该受威胁物种的录音。',
  ],
  'recording-has-no-file': [
    '{species}, {id}: the catalog has no file to download.',
    '{species}，{id}：目录中没有可下载的文件。',
  ],
  'catalog-stopped': ['{cause} Then run `nuthatch retry {project}`.', '{cause}然后运行 `nuthatch retry {project}`。'],
  'catalog-needs-key': [
    '{title} needs the key of your account there. Set {secret}.',
    '{title} 需要你在该网站的账户密钥，请设置 {secret}。',
  ],
  'catalog-refuses-key': ['{title} refuses the key. Check {secret}.', '{title} 拒绝了密钥，请检查 {secret}。'],
  'catalog-shorter': ['The listing has become shorter.', '列表变短了。'],
  'catalog-complains': ['{cause} It says: {complaint}', '{cause}对方的说明：{complaint}'],
  'catalog-not-json': ['The answer is not JSON. Check the endpoint.', '响应不是 JSON，请检查 endpoint。'],
  'catalog-page-too-large': ['It is over limits.pageBytes.', '超过了 limits.pageBytes。'],
  'not-audio-empty': ['The file is not audio: it is empty.', '文件不是音频，而是空文件。'],
  'not-audio-type': ['The file is not audio: it is {type}.', '文件不是音频，而是 {type}。'],
  'not-audio-page': ['The file is not audio: it is a web page or a message.', '文件不是音频，而是网页或提示信息。'],
  'not-audio-unknown': ['The file is not audio: it is in no known sound format.', '文件不是任何已知格式的音频。'],
  'not-audio-video': ['The file is not audio: it is a video.', '文件不是音频，而是视频。'],
  'not-audio-damaged': [
    'The file is not audio: it is damaged, or only starts like a sound file.',
    '文件已损坏，或者只是开头像音频。',
  ],
  'not-audio-header': ['The file is not audio: it is only a header, without any sound.', '文件只有文件头，没有声音。'],
  'sound-is-playlist': [
    'It is a playlist, such as HLS, whose pieces are not fetched. Ask the site for a file, or save the stream with ffmpeg.',
    '这是 HLS 之类的播放列表，其分段不会被下载。请向网站索取文件，或用 ffmpeg 保存音频流。',
  ],
  'sound-truncated': [
    'The file ends before the sound that its header announces. Tell the site, whose copy is damaged.',
    '文件比文件头声明的短。网站上的副本已损坏，请告知对方。',
  ],
  'region-needs-catalog': ['needs a catalog to ask', '需要先选择一个目录'],
  'query-not-tags': [
    'may hold only tags, such as cnt:china q:">C" sp:"Parus major"',
    '只能包含标签，例如 cnt:china q:">C" sp:"Parus major"',
  ],
  'query-not-parameters': ['must be URL parameters, such as year=2020&month=5', '应为网址参数，例如 year=2020&month=5'],
  'not-a-country': [
    'is not a country. Give its two-letter ISO code, or its name in English or Chinese',
    '不是国家名称，请填写两位 ISO 代码或中英文国名',
  ],
  'seconds-reversed': ['has minSeconds over maxSeconds', 'minSeconds 不能大于 maxSeconds'],
  'aac-unsupported': [
    'Its kind of AAC, or its layout of channels, has no decoder.',
    '没有适用于这种 AAC 或声道布局的解码器。',
  ],
  'sound-of-many-parts': [
    'The file is over {limit} recordings joined end to end. Split it into shorter files.',
    '文件由 {limit} 段以上的录音拼接而成，请拆分成较短的文件。',
  ],
  'sound-too-long': [
    'The recording is longer than {limit} hours. Split it into shorter files.',
    '录音超过 {limit} 小时，请拆分成较短的文件。',
  ],
  'no-decodable-track': ['It holds no sound in a coding that has a decoder.', '其中没有可以解码的音轨。'],
  'coding-unsupported': ['Its coding ({coding}) has no decoder.', '没有适用于其编码（{coding}）的解码器。'],
  'format-undecodable': [
    'It is damaged, or its format ({format}) has no decoder.',
    '文件已损坏，或没有适用于其格式（{format}）的解码器。',
  ],
  'no-sound-read': [
    'No sound could be read from this {format} file: it is damaged or empty.',
    '无法从这个 {format} 文件中读出声音，文件已损坏或为空。',
  ],
  'pcm-unsupported': [
    'Its coding ({coding}, {bits} bits) has no decoder.',
    '没有适用于其编码（{coding}，{bits} 位）的解码器。',
  ],
  'wav-too-large': [
    'As a WAV it would pass 4 GB, the limit of that format. Split it into shorter files.',
    '转为 WAV 后会超过该格式 4 GB 的上限，请拆分成较短的文件。',
  ],
  'decoding-crashes': ['Decoding it has ended the worker several times.', '解码它已多次导致程序崩溃。'],
  'species-renamed': [
    '"{name}" stays {before}, though the checklist now calls {now} so. Write the scientific name that you mean.',
    '“{name}”仍指 {before}，但名录现在用这个名字称呼 {now}。请写明你要的学名。',
  ],
  'species-carried-over': [
    'The checklist no longer says which species "{name}" is, so it stays {species}. Write that name in the species list.',
    '名录已不再说明“{name}”是哪个物种，因此它仍指 {species}。请在物种名单中写这个学名。',
  ],
  'names-and-more': ['{names} and {n} more', '{names} 及另外 {n} 个'],
  'species-unlisted': [
    '{name} is not in the checklist, and is asked for as written.',
    '{name} 不在名录中，将按原样查询。',
  ],
  'species-left-out': ['{name} is not in the checklist, and is left out.', '{name} 不在名录中，已略去。'],
  'species-near': ['{doubt} Did you mean: {near}?', '{doubt}是否想写：{near}？'],
  'species-ambiguous': [
    '{name} is ambiguous, and is left out. Write one of: {choices}.',
    '{name} 有歧义，已略去。请改写为以下之一：{choices}。',
  ],
  'species-unlikely': [
    '{name} does not look like a scientific name, and is asked for as written. Common names need a checklist in translate.glossary.',
    '{name} 不像学名，将按原样查询。要使用俗名，须在 translate.glossary 中提供名录。',
  ],
  'species-common-name': [
    '{name} is no scientific name, and is left out. Common names need a checklist in translate.glossary.',
    '{name} 不是学名，已略去。要使用俗名，须在 translate.glossary 中提供名录。',
  ],
  'species-more-doubts': ['{n} more names of the species list are in doubt.', '物种名单中另有 {n} 个名称存疑。'],
  'species-too-many': ['a species list may have at most {limit} names', '物种名单最多有 {limit} 个名称'],
  'species-none': ['it names no species that can be asked for.', '其中没有可以查询的物种。'],
  'untrainable-removed': [
    'The {format} export leaves out {n} {recording|recordings} that a source has removed.',
    '{format} 导出略去了 {n} 条录音：来源已将其移除。',
  ],
  'untrainable-unidentified': [
    'The {format} export leaves out {n} {recording|recordings} whose scientific name is unknown or disputed.',
    '{format} 导出略去了 {n} 条录音：学名未知或有争议。',
  ],
  'untrainable-all-rights-reserved': [
    'The {format} export leaves out {n} {recording|recordings} with all rights reserved, which filter.licenses does not name.',
    '{format} 导出略去了 {n} 条录音：它们保留所有权利，而 filter.licenses 没有列出这一项。',
  ],
  'untrainable-no-derivatives': [
    'The {format} export leaves out {n} {recording|recordings} under a NoDerivatives licence, which clips.noDerivatives does not allow.',
    '{format} 导出略去了 {n} 条录音：它们采用禁止演绎的许可，而 clips.noDerivatives 不允许使用。',
  ],
  'untrainable-two-splits': [
    'The {format} export leaves out {n} {recording|recordings} whose recordists are in another split, or in two.',
    '{format} 导出略去了 {n} 条录音：其录音者属于另一个子集，或分属两个子集。',
  ],
  'untrainable-undecodable': [
    'The {format} export leaves out {n} {recording|recordings} that cannot be decoded.',
    '{format} 导出略去了 {n} 条录音：无法解码。',
  ],
  'untrainable-no-call': [
    'The {format} export leaves out {n} {recording|recordings} in which no call was found.',
    '{format} 导出略去了 {n} 条录音：其中没有找到鸣声。',
  ],
  'cannot-decode': ['Cannot decode {file}: {cause}', '无法解码 {file}：{cause}'],
  'too-few-clips': ['Fewer than {n} clips to train on: {species}.', '可用于训练的片段少于 {n} 个：{species}。'],
  'too-few-recordings': [
    'Fewer than {n} recordings to train on: {species}.',
    '可用于训练的录音少于 {n} 条：{species}。',
  ],
  'too-few-recordists': [
    'There are too few recordists for the train split to have {species}. Set splits.validation and splits.test to 0, or wait for more.',
    '录音者太少，训练集中没有 {species}。请把 splits.validation 和 splits.test 设为 0，或等有更多录音后再导出。',
  ],
  'birdnet-needs-noise': [
    'BirdNET cannot train on one species without the class noise. The clips export gives it, with clips.noisePerRecording above 0.',
    '只有一个物种而没有 noise 类时，BirdNET 无法训练。把 clips.noisePerRecording 设为大于 0，clips 导出就会包含该类。',
  ],
  'splits-leak': [
    'An earlier export put {n} {recording|recordings} in another split than one of the recordists. They stay there, and another splits.seed deals all anew.',
    '早先的导出把 {n} 条录音分到了与其某位录音者不同的子集。它们保持不动；换一个 splits.seed 会全部重新划分。',
  ],
  'recordings-left-out': ['Recordings left out, by cause: {causes}.', '未保留的录音及原因：{causes}。'],
  'species-restricted': [
    'Restricted species, which cannot be downloaded: {species}.',
    '受限制而无法下载的物种：{species}。',
  ],
  'species-lacking': ['No recording is kept of {species}.', '以下物种没有保留任何录音：{species}。'],
  'recordings-removed': [
    'Sources have removed {n} {recording|recordings}. `nuthatch prune {project}` removes the files.',
    '来源已移除 {n} 条录音，运行 `nuthatch prune {project}` 可删除这些文件。',
  ],
  'all-rights-reserved': ['All rights reserved', '保留所有权利'],
} as const satisfies Catalog;

export const say = speakerOf(AUDIO_MESSAGES);
