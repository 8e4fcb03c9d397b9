import { type DateOptions, type FoundDate, findDates, showsDayFirst } from '../../../html/dates/find.ts';
import { lineage } from '../../../html/outline.ts';
import { type MeasuredBox, type Measures, namesAround } from './measures.ts';
import { LABELS, NAMES } from './vocabulary.ts';

/** Longer text is prose, and a date in it is not the date of anything on the page. */
const LONGEST_LINE = 140;
const MAY_HOLD_DATE = /\d|\bago\b|day\b|\bnow\b|gestern|heute|hier|aujourd|\bvor\b|il y a|[前昨今刚]/i;
const EXACT_ATTRIBUTES = [
  'datetime',
  'title',
  'content',
  'data-datetime',
  'data-date',
  'data-time',
  'data-timestamp',
  'data-xutime',
];
/** As in "Local time: ". */
const LEADING_LABEL = /^\D{0,20}(?:time|date|sent|posted):\s/i;
const DAY_FIRST_LANGUAGE = /^(?!en$|en-us|zh|ja|ko)[a-z]{2}\b/i;

/** A date that a page prints beside something. */
export interface DateStamp extends Pick<FoundDate, 'iso' | 'text' | 'basis'> {
  box: MeasuredBox;
  /** The text that leads up to it. */
  label: string;
  /** It tells when somebody joined or edited, rather than when they wrote. */
  isOther: boolean;
}

function exactDateOf({ element: { name, attribs } }: MeasuredBox, options: DateOptions): FoundDate | undefined {
  for (const attribute of EXACT_ATTRIBUTES) {
    let value = attribs[attribute];
    if (!value || value.length > 70 || !/\d\d/.test(value) || name === 'img') continue;
    if (attribute !== 'title' && /^1\d{9}(\d{3})?$/.test(value))
      value = new Date(Number(value.padEnd(13, '0'))).toISOString();
    const [found] = findDates(value, options);
    const unlabelled = value.replace(LEADING_LABEL, '');
    if (found?.basis === 'full' && found.text.length * 2.5 > unlabelled.length) return found;
  }
  return undefined;
}

/** An attribute is often in UTC, so a printed day that differs is the page's own. */
function better(printed: FoundDate | undefined, exact: FoundDate | undefined): FoundDate | undefined {
  if (!printed || !exact) return printed ?? exact;
  const isSameDay = exact.iso.startsWith(printed.iso.slice(0, 10));
  const isNear = Math.abs(Date.parse(exact.iso.slice(0, 10)) - Date.parse(printed.iso.slice(0, 10))) <= 86_400_000;
  const isPrintedBetter = printed.basis === 'full' && (isSameDay ? printed.iso.length > exact.iso.length : isNear);
  return isPrintedBetter ? printed : { ...exact, text: printed.text };
}

function labelOf(measures: Measures, box: MeasuredBox, text: string): string {
  for (const holder of lineage(box, 3)) {
    if (holder.length > LONGEST_LINE * 2) break;
    const line = measures.lineOf(holder);
    const label = line.slice(0, Math.max(0, line.indexOf(text))).trim();
    if (label) return label;
  }
  return '';
}

/** The dates that start in a box's own text. They may end in a child, as a time of day often does. */
function printedIn(measures: Measures, box: MeasuredBox, options: DateOptions): FoundDate[] {
  if (!box.own || !MAY_HOLD_DATE.test(box.own)) return [];
  if (box.own.length > LONGEST_LINE) return [];
  if (box.children.length === 0 || box.length > LONGEST_LINE) return findDates(box.own, options);
  return findDates(measures.lineOf(box), options).filter(
    ({ text }) =>
      box.own.includes(text) ||
      (box.own.includes(text.split(' ', 1)[0] ?? '') &&
        !box.children.some((child) => measures.lineOf(child).includes(text))),
  );
}

/** Every date of a page that stands apart from prose, in document order. */
export function stampsOf(measures: Measures, now: Date, isDayFirst?: boolean): DateStamp[] {
  const { boxes, page } = measures;
  const language = page.named('html')[0]?.attribs.lang ?? '';
  const dayFirst =
    isDayFirst ?? showsDayFirst(boxes.map(({ own }) => own).join('\n')) ?? DAY_FIRST_LANGUAGE.test(language);
  const options = { now, dayFirst };
  const stamps: DateStamp[] = [];
  const add = (box: MeasuredBox, { iso, text, basis }: FoundDate): void => {
    const label = labelOf(measures, box, text);
    const isOther = LABELS.otherDate.test(label.slice(-40)) || NAMES.otherDate.test(namesAround(box, 2));
    stamps.push({ box, iso, text, basis, label, isOther });
  };
  for (let index = 0; index < boxes.length; index++) {
    const box = boxes[index] as MeasuredBox;
    const exact = box.length <= LONGEST_LINE / 2 ? exactDateOf(box, options) : undefined;
    if (!exact) {
      for (const found of printedIn(measures, box, options)) add(box, found);
      continue;
    }
    const line = measures.lineOf(box);
    const inner = boxes.slice(index + 1, box.last + 1).find(({ element }) => element.name === 'time');
    if (inner) continue;
    add(box, better(findDates(line, options)[0], { ...exact, text: line || exact.text }) ?? exact);
    index = box.last;
  }
  return stamps;
}
