import { type Element, isText } from 'domhandler';
import { encloses, lineage } from '../../../html/outline.ts';
import { authorsOf, datesOf } from './bylines.ts';
import { repeatsHeading } from './heading.ts';
import type { PostLayout, PostSlot } from './layouts.ts';
import { type MeasuredBox, type Measures, within } from './measures.ts';
import type { PageAnalysis } from './page-analysis.ts';
import type { NameMention } from './people.ts';
import { type Attachment, attachmentsIn, bodyOf, type Quotation, quotationsIn } from './post-text.ts';
import { detailsOf } from './poster.ts';
import type { DateStamp } from './stamps.ts';
import { LABELS } from './vocabulary.ts';

const LONGEST_BYLINE = 200;
const NUMBER = /^(?:(?:post\s?|reply\s?)?#\s?([\d,]{1,7})|(\d{1,6})\s?(?:#|楼|樓|F)|第\s?(\d{1,6})\s?[楼樓])$/i;
/** The names that Chinese forums give to their first floors. */
const FLOORS = ['楼主', '沙发', '板凳', '地板'];
const ANCHOR = /^[a-z_-]{0,24}(\d{1,15})$/i;
const EDITED_FROM = /\b(?:edited|revised) from\s*$/i;

/** A post as one page shows it. */
export interface Post {
  /** The id that the page gives it, if every post has its own. */
  anchor?: string;
  /** Its place in the thread, where the page prints that. */
  number?: number;
  author?: string;
  authorUrl?: string;
  authorDetails?: Record<string, string>;
  date?: Pick<DateStamp, 'iso' | 'text' | 'basis'>;
  /** Where an edit gives a post a new address, anchor and date: the address of the version before. */
  earlierUrl?: URL;
  /** Its date is that of an edit, and so says nothing of its place in the thread. */
  isDatedByEdit?: boolean;
  body: string;
  element?: Element;
  quotes: Quotation[];
  attachments: Attachment[];
}

const outside = ({ boxes }: Measures, { span, body }: PostSlot): MeasuredBox[] => [
  ...boxes.slice(span.index, body.index + 1),
  ...boxes.slice(body.last + 1, span.last + 1),
];

function anchorOf(boxes: MeasuredBox[]): string | undefined {
  for (const { element } of boxes) {
    const { id, name, 'data-post-id': postId } = element.attribs;
    const anchor = [id, element.name === 'a' ? name : undefined, postId].find((value) => value && ANCHOR.test(value));
    if (anchor) return anchor;
  }
  return undefined;
}

function earlierUrlOf({ page }: Measures, boxes: MeasuredBox[]): URL | undefined {
  const link = boxes.find(
    ({ element: { name, prev } }) => name === 'a' && prev && isText(prev) && EDITED_FROM.test(prev.data),
  );
  const href = link?.element.attribs.href;
  return href ? page.resolve(href) : undefined;
}

function numberOf(measures: Measures, boxes: MeasuredBox[]): number | undefined {
  let floor: number | undefined;
  for (const box of boxes) {
    const line = box.length > 0 && box.length < 16 ? measures.lineOf(box) : '';
    const match = NUMBER.exec(line);
    if (match) return Number((match[1] ?? match[2] ?? match[3])?.replaceAll(',', '')) + Number(/^reply/i.test(line));
    floor = FLOORS.indexOf(line) + 1 || floor;
  }
  return floor;
}

/** Where a post has no box for its text alone, the boxes in it that hold its date, author, subject and controls. */
function bylineIn(
  { measures, heading }: PageAnalysis,
  body: MeasuredBox,
  marks: (DateStamp | NameMention | undefined)[],
): MeasuredBox[] {
  const isLine = (box: MeasuredBox): boolean =>
    box !== body && encloses(body, box) && box.length <= LONGEST_BYLINE && box.length < body.length;
  const lines = marks.flatMap((mark) => lineage(mark?.box, 6).findLast(isLine) ?? []);
  const isSubject = (box: MeasuredBox): boolean =>
    (/^h\d$/.test(box.element.name) || /subject|title/.test(box.names)) &&
    repeatsHeading(measures.lineOf(box), heading);
  const isControl = (box: MeasuredBox): boolean =>
    box.linked > 0 && box.prose < 4 && LABELS.action.test(measures.lineOf(box.children[0] ?? box));
  const subjects = measures.boxes.slice(body.index + 1, Math.min(body.index + 8, body.last + 1)).filter(isSubject);
  return [...lines, ...subjects, ...(lines.length > 0 ? body.children.filter(isControl) : [])];
}

/** A post may name its author several times: in its byline, over the panel of their details, and on their picture. */
const mentionsOfAuthor = (
  { mentions }: PageAnalysis,
  author: NameMention | undefined,
  { span }: PostSlot,
): NameMention[] =>
  author ? [author, ...within(mentions, span).filter(({ name, box }) => name === author.name && !box.isQuoted)] : [];

/** A word that stands in a post whose author is known to be another is a label, and no guest's name. */
function withoutLabels(analysis: PageAnalysis, slots: PostSlot[]): PageAnalysis {
  const labels = new Set(
    slots.flatMap(({ placed, span, body }) =>
      within(placed?.author ? analysis.mentions : [], span).flatMap(({ name, box }) =>
        encloses(body, box) ? [] : name,
      ),
    ),
  );
  for (const { placed } of slots) labels.delete(placed?.author?.name ?? '');
  return { ...analysis, mentions: analysis.mentions.filter(({ name }) => !labels.has(name)) };
}

export function postsOf(analysis: PageAnalysis, { slots }: PostLayout): Post[] {
  const { measures } = analysis;
  const dates = slots.every(({ placed }) => placed?.date) ? [] : datesOf(analysis, slots);
  const authors = slots.every(({ placed }) => placed?.author) ? [] : authorsOf(withoutLabels(analysis, slots), slots);
  const posts = slots.map((slot, at): Post => {
    const { date = dates[at], author = authors[at], removed = [] } = slot.placed ?? {};
    const around = outside(measures, slot);
    const earlierUrl = earlierUrlOf(measures, around);
    const named = mentionsOfAuthor(analysis, author, slot);
    return {
      element: lineage(slot.body, 30).findLast(({ index, last }) => index >= slot.span.index && last <= slot.span.last)
        ?.element,
      anchor: anchorOf(around),
      number: numberOf(
        measures,
        around.filter((box) => box !== slot.body),
      ),
      author: author?.name,
      authorUrl: named.find(({ url }) => url)?.url,
      authorDetails: named.map((name) => detailsOf(measures, slot, name, date)).find(Boolean),
      date: date && { iso: date.iso, text: date.text, basis: date.basis },
      earlierUrl,
      isDatedByEdit: earlierUrl !== undefined || LABELS.editDate.test(date?.label ?? ''),
      body: bodyOf(measures, slot.body, [...removed, ...bylineIn(analysis, slot.body, [date, author])], slot.placed),
      quotes: quotationsIn(measures, slot.body),
      attachments: attachmentsIn(measures, slot.span, slot.body),
    };
  });
  // Some themes show the opening post above the thread as well as in it.
  const [first, second] = posts;
  if (first && first.body === second?.body && first.author === second.author && !first.date && second.date)
    posts.shift();
  const uses = Map.groupBy(posts, ({ anchor }) => anchor);
  return posts.map((post) => (uses.get(post.anchor)?.length === 1 ? post : { ...post, anchor: undefined }));
}
