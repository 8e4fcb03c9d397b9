// What a thread's page offers when a script loads its replies.
import { isText } from 'domhandler';
import { lineage } from '../../../html/outline.ts';
import type { SiteAnchor } from './anchors.ts';
import { countsIn } from './counts.ts';
import type { MeasuredBox, Measures } from './measures.ts';
import type { CurrentPage } from './pager.ts';
import { NAMES } from './vocabulary.ts';

/** A box with more text than this holds more than "Loading…". */
const LONGEST_PLACEHOLDER = 40;
const DECLARED_COUNT = /"(?:comment|answer)Count"\s*:\s*"?(\d+)/g;
const COUNT_PROPERTY = /^(?:comment|answer)Count$/;

/** The link to a version of this page for readers who run no scripts. */
export function scriptlessLinkOf(here: CurrentPage, anchors: SiteAnchor[]): URL | undefined {
  const isOwn = ({ key, url }: SiteAnchor): boolean =>
    url.href !== here.url.href && (key === here.key || ['/', '?', '&'].some((mark) => key.startsWith(here.key + mark)));
  return anchors.find(
    (anchor) =>
      !anchor.isAction && isOwn(anchor) && lineage(anchor.box, 4).some(({ element }) => element.name === 'noscript'),
  )?.url;
}

/** The boxes for replies, below a post's text, that are too small to hold one. */
const emptyReplyBoxes = ({ boxes }: Measures, body: MeasuredBox): MeasuredBox[] =>
  boxes
    .slice(body.last + 1)
    .filter((box) => !box.isAside && box.length <= LONGEST_PLACEHOLDER && NAMES.replies.test(box.names));

/** The counts of replies that a page gives in schema.org's terms. */
function declaredCountsOf({ page }: Measures): number[] {
  return page.elements.flatMap(({ name, attribs, children: [text] }) => {
    if (COUNT_PROPERTY.test(attribs.itemprop ?? ''))
      return Number(attribs.content ?? (text && isText(text) && text.data));
    const isData = name === 'script' && attribs.type === 'application/ld+json' && text && isText(text);
    return isData ? [...text.data.matchAll(DECLARED_COUNT)].map(([, count]) => Number(count)) : [];
  });
}

/** Whether a page of one post shows that it has replies: they are being loaded, or it counts them. */
export function awaitsReplies(measures: Measures, body: MeasuredBox, counted = 0): boolean {
  const isLoading = ({ names, own, element }: MeasuredBox): boolean =>
    NAMES.loading.test(`${names} ${own} ${element.attribs.alt ?? ''}`.toLowerCase());
  const holders = emptyReplyBoxes(measures, body);
  if (holders.some((box) => measures.boxes.slice(box.index, box.last + 1).some(isLoading))) return true;
  // Where there are several counts, they are those of other threads.
  const [declared = 0, another] = declaredCountsOf(measures);
  const shown = holders
    .filter(({ element }) => !/^(a|td|dd|li|span)$/.test(element.name))
    .map((box) => countsIn(measures, box, ({ own }) => own).replies ?? 0);
  // Some forums count the opening post among the replies.
  return Math.max(counted, another === undefined ? declared : 0, ...(shown.length === 1 ? shown : [])) > 1;
}
