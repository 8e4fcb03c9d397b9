import { findDates } from '../../../html/dates/find.ts';
import type { Page } from '../../../html/page.ts';

const DATE_TAGS = ['article:published_time', 'dc.date', 'dcterms.date', 'date', 'pubdate', 'publishdate'];
/** A date further down is more likely one that the text speaks of. */
const HEAD_LENGTH = 600;
const MAX_DATELINE_LENGTH = 80;
/** Year, month and day, as in ༢༠༠༩ལོའི་ཟླ་༥ཚེས་༢༨. */
const TIBETAN_DATE = /(\d{4})[^\d\n]{0,12}ཟླ[^\d\n]{0,6}(\d\d?)[^\d\n]{0,8}ཚེས[^\d\n]{0,3}(\d\d?)/;

const withPlainDigits = (text: string): string => text.replace(/[༠-༩]/g, (digit) => `${digit.charCodeAt(0) - 0xf20}`);

/** When a page says that it was published: in its metadata, or on a short line near the top of its text. */
export function dateOf(page: Page, body: string, now: Date): string | null {
  const times = page.named('time').flatMap(({ attribs }) => attribs.datetime || []);
  const lines = body.slice(0, HEAD_LENGTH).split('\n');
  const datelines = lines.filter((line) => line.length <= MAX_DATELINE_LENGTH);
  for (const text of [...page.meta(...DATE_TAGS), ...times.slice(0, 1), ...datelines]) {
    const plain = withPlainDigits(text.slice(0, HEAD_LENGTH)).replace(TIBETAN_DATE, ' $1-$2-$3 ');
    const found = findDates(plain, { now }).find((date) => /\d{4}/.test(date.text));
    if (found) return found.iso;
  }
  return null;
}
