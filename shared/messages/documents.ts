// Why a document gave no text, or only part of it. The phrases complete "The document".
import { type Catalog, speakerOf } from './wording.ts';

export const DOCUMENTS = {
  'document-scan': [
    'The document {what}. Nuthatch reads no pictures: run the file through OCR.',
    '该文档{what}。Nuthatch 不识别图片，请先对文件做 OCR。',
  ],
  'document-empty': [
    'The document {what}. Open it to see whether it should have any.',
    '该文档{what}。请打开它，看看是否本该有文字。',
  ],
  'document-encrypted': [
    'The document {what}. Ask its publisher for a copy without a password.',
    '该文档{what}。请向发布者索取没有密码的副本。',
  ],
  'document-damaged': [
    'The document {what}. Fetch it again, or ask its publisher for a sound copy.',
    '该文档{what}。请重新获取，或向发布者索取完好的副本。',
  ],
  'document-unmapped-font': [
    'The document {what}. Run the file through OCR, or find the file that it was made from.',
    '该文档{what}。请对文件做 OCR，或找到生成它的源文件。',
  ],
  'document-text-lost': [
    'The document {what}. Open it and save it again, as DOCX or PDF.',
    '该文档{what}。请打开它，另存为 DOCX 或 PDF。',
  ],
  'document-unsupported': [
    'The document {what}. Open it and save it again, as DOCX, XLSX or PDF.',
    '该文档{what}。请打开它，另存为 DOCX、XLSX 或 PDF。',
  ],
  'document-too-large': [
    'The document {what}. Split it, and read the parts with `nuthatch extract`.',
    '该文档{what}。请把它拆分，再用 `nuthatch extract` 分别读取。',
  ],
  'is-damaged': ['is damaged: {cause}', '已损坏：{cause}'],
  'reader-says': ['its reader says "{words}"', '读取程序报告“{words}”'],
  'is-encrypted': ['is encrypted', '已加密'],
  'pages-scanned': [
    'has a picture in place of text on {scans} of its {pages} {page|pages}, first on page {first}',
    '的 {pages} 页中有 {scans} 页是图片而非文字，最早见于第 {first} 页',
  ],
  'pages-broken': [
    '{pages} {page|pages} could not be read whole, first page {first}',
    '有 {pages} 页未能完整读取，最早见于第 {first} 页',
  ],
  'archive-cut': ['its archive is cut short', '压缩包不完整'],
  'unpacks-too-large': ['unpacks to over {megabytes} MB', '解压后超过 {megabytes} MB'],
  'part-not-unpacked': ['its part {name} cannot be unpacked', '其中的 {name} 无法解压'],
  'sectors-circle': ['its sectors run in a circle', '扇区链形成循环'],
  'header-broken': ['its header is broken', '文件头已损坏'],
  'parts-list-missing': ['the list of its parts is missing', '缺少内部文件列表'],
  'part-cut': ['its part {name} is cut short', '其中的 {name} 不完整'],
  'text-list-missing': ['the list of its text is missing', '缺少文字索引'],
  'old-word': ['is from Word 95 or earlier', '来自 Word 95 或更早的版本'],
  'tables-missing': ['its tables are missing', '缺少内部表'],
  'characters-missing': [
    'counts {missing} more characters than were found in it',
    '比自身记录的字数少 {missing} 个字符',
  ],
  'document-within': ['holds another document, whose text was not read', '内含另一份文档，其文字未被读取'],
  'over-megabytes': ['is over the limit of {limit} MB', '超过了 {limit} MB 的上限'],
  'over-pages': ['has {pages} pages, over the limit of {limit}', '有 {pages} 页，超过了 {limit} 页的上限'],
  'over-characters': ['has more text than the limit of {limit} characters', '的文字超过了 {limit} 个字符的上限'],
  'binary-workbook': ['is a binary workbook (XLSB)', '是二进制工作簿（XLSB）'],
  'main-part-missing': ['its main part is missing', '缺少主体部分'],
  'part-blank': ['a part of it is blank', '有一部分是空白的'],
  'only-pictures': ['has only pictures', '只有图片'],
  'without-text': ['has no text', '没有文字'],
  'structure-broken': ['its structure is broken', '结构已损坏'],
  'part-missing': ['its part {name} is missing', '缺少其中的 {name}'],
  'pieces-unmapped': [
    'draws {pieces} pieces of text without saying which characters they are',
    '有 {pieces} 处文字没有注明对应的字符',
  ],
  'font-unnamed': ['one without a name', '一种没有名称的字体'],
  'characters-unmapped': [
    'has {lost} of its {all} characters in fonts that do not map them to Unicode, such as {font}',
    '的 {all} 个字符中有 {lost} 个所用的字体没有对应到 Unicode，例如 {font}',
  ],
  'file-cut': ['it is cut short', '文件不完整'],
  'over-memory': ['unpacks to more than the limit of {limit} MB of memory', '解压后超过了 {limit} MB 的内存上限'],
  'over-time': ['was not read within the limit of {seconds} s', '未能在 {seconds} 秒的时限内读完'],
  'groups-too-deep': ['its groups nest over {limit} deep', '分组嵌套超过 {limit} 层'],
  'looks-legacy-tibetan': [
    'looks like Tibetan in a legacy font, which `nuthatch convert` may read',
    '看起来是旧式字体的藏文，可以试试 `nuthatch convert`',
  ],
  'looks-wrongly-mapped': [
    'has text that reads as no language, so a font may give the wrong characters',
    '中有无法读通的文字，可能是字体给出了错误的字符',
  ],
  'stacks-lost': ['has Tibetan that has lost its stacks', '中的藏文丢失了叠字'],
  'workbook-cut': ['its workbook is cut short', '工作簿不完整'],
  'text-cut': ['one of its texts is cut short', '其中一段文字不完整'],
  'cell-text-missing': ['a cell names a text that the workbook lacks', '某个单元格引用了工作簿中不存在的文字'],
  'old-excel': ['is from Excel 95 or earlier', '来自 Excel 95 或更早的版本'],
  'sheet-missing': ['its sheet {name} is missing', '缺少工作表 {name}'],
  'xml-cut': ['its XML is cut short', '其中的 XML 不完整'],
} as const satisfies Catalog;

export const say = speakerOf(DOCUMENTS);
