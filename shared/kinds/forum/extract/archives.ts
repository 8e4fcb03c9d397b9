// A mailing list's archive gives each message a page, and lists the messages of a folder several times: by thread, by
// date and so on. The programs that write such archives have copied each other's names for these files.
import { lineage } from '../../../html/outline.ts';
import type { SiteAnchor } from './anchors.ts';
import { MAX_REPLY_PAGES } from './rows.ts';
import type { LinkTarget, ListedThread } from './targets.ts';
import { listDepthOf, subjectOf } from './trees.ts';

const MESSAGE = /^(?:msg)?\d{4,}\.html?$/;
const BY_THREAD = /^threads?\.html?$/;
const BY_THREAD_LATER = /^thrd(\d+)\.html?$/;
const SORTED = /^(?:date|subject|author|maillist|mail\d+)\.html?$/;
const FOLDER_INDEX = /^(?:index\.html?)?$/;
const PIPERMAIL_MESSAGE = /^\d{6,}\.html$/;
/** Such as 2024-May, 2024/05, 2024q2 or Week-of-Mon-20240506. */
const PERIOD = /^(.*?\D)((?:19|20)\d\d)[-/_]?([a-z]*[\d-]*)\/[^/]*$/i;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** The list's name, which stands before or after a "Re:". */
const LIST_TAG = /^\[[^\]]*\]\s*/;

export type ArchivePage =
  | { type: 'message' }
  /** It only leads to the lists by thread. */
  | { type: 'contents'; lists: LinkTarget[] }
  /** `continued` are the messages at its top that belong to the last thread of the page before. */
  | { type: 'threads'; threads: ListedThread[]; continued: string[]; number: number; next?: URL };

const fileOf = ({ pathname }: URL): string => pathname.slice(pathname.lastIndexOf('/') + 1);
const folderOf = (url: URL): string => new URL('.', url).href;
const named = (links: SiteAnchor[], name: RegExp): SiteAnchor[] => links.filter(({ url }) => name.test(fileOf(url)));

/** Messages are numbered as they arrive, so in this order a new one comes last. */
export const withReplies = (row: ListedThread, urls: string[]): ListedThread => {
  const replyUrls = [...new Set([...(row.listed.replyUrls ?? []), ...urls])].sort((a, b) =>
    a.localeCompare(b, 'en', { numeric: true }),
  );
  const listed = { ...row.listed, replies: replyUrls.length, replyUrls: replyUrls.slice(0, MAX_REPLY_PAGES) };
  return { ...row, listed };
};

function threadsOf(
  messages: SiteAnchor[],
  number: number,
): Pick<ArchivePage & { type: 'threads' }, 'threads' | 'continued'> {
  const top = Math.min(...messages.map(listDepthOf));
  const [continued, trees]: [string[], [SiteAnchor, string[]][]] = [[], []];
  for (const link of messages) {
    const isCutOff = number > 1 && trees.length === 0 && subjectOf(link.label) !== link.label;
    const isReply = listDepthOf(link) > top && (number > 1 || trees.length > 0);
    if (isReply || isCutOff) (trees.at(-1)?.[1] ?? continued).push(link.url.href);
    else trees.push([link, []]);
  }
  const threads = trees.map(([{ url, key, label }, replies]) =>
    withReplies({ url, key, label, isNumbered: true, listed: { title: label } }, replies),
  );
  return { threads, continued };
}

/** A folder's list by thread has that name, or is the folder's own page beside the lists in other orders. */
function listsAmong(anchors: SiteAnchor[]): SiteAnchor[] {
  const folders = [...Map.groupBy(anchors, ({ url }) => folderOf(url)).values()];
  const byThread = folders.flatMap((links) => named(links, BY_THREAD).slice(0, 1));
  const beside = folders
    .filter((links) => named(links, SORTED).length > 0)
    .flatMap((links) => named(links, BY_THREAD)[0] ?? named(links, FOLDER_INDEX)[0] ?? []);
  const isArchive =
    beside.some(({ url }) => BY_THREAD.test(fileOf(url))) || Math.max(beside.length, byThread.length) > 1;
  return isArchive ? [...new Set([...beside, ...byThread])] : [];
}

/** A folder's place in time, as text that sorts, and what the folders of one archive share. */
function periodOf({ origin, pathname }: URL): { archive: string; order: string } | undefined {
  const [, before, year, rest = ''] = PERIOD.exec(pathname) ?? [];
  const month = MONTHS.indexOf(rest.slice(0, 3).toLowerCase()) + 1;
  return year ? { archive: origin + before, order: `${year} ${month || rest}` } : undefined;
}

/** For the list of each period of an archive, by its key: the key of the list before it, if there is one. */
export function periodsAmong(lists: LinkTarget[]): Map<string, { earlier?: string }> {
  const dated = lists
    .flatMap(({ url, key }) => {
      const period = periodOf(url);
      return period ? { key, ...period } : [];
    })
    .sort((a, b) => a.order.localeCompare(b.order, 'en', { numeric: true }));
  const archives = [...Map.groupBy(dated, ({ archive }) => archive).values()];
  return new Map(archives.flatMap((own) => own.map(({ key }, at) => [key, { earlier: own[at - 1]?.key }] as const)));
}

/** What the subjects of a thread's messages share. It is empty for a message without one. */
export function topicOf(subject: string): string {
  const tag = LIST_TAG.exec(subject)?.[0] ?? '';
  const rest = subject.slice(tag.length);
  if (subjectOf(rest) !== rest) return topicOf(tag + subjectOf(rest).replace(tag, ''));
  return /^\(?(no subject)?\)?$/i.test(rest) ? '' : subject.toLowerCase();
}

/** Whether the first message of a tree may answer one in another folder. Pipermail takes the "Re:" off every subject. */
export function mayBeReply({ url, label }: ListedThread): boolean {
  const untagged = label.replace(LIST_TAG, '');
  return PIPERMAIL_MESSAGE.test(fileOf(url)) || subjectOf(untagged) !== untagged;
}

/** Their links all say "by thread", so each list is named by its own heading. */
const contentsOf = (lists: SiteAnchor[]): ArchivePage | undefined =>
  lists.length > 0 ? { type: 'contents', lists: lists.map(({ url, key }) => ({ url, key, label: '' })) } : undefined;

/** What a page is in a mailing list's archive. Returns undefined if it is no part of one. */
export function archivePageOf(here: URL, anchors: SiteAnchor[]): ArchivePage | undefined {
  const file = fileOf(here);
  const beside = anchors.filter(({ url }) => folderOf(url) === folderOf(here) && fileOf(url) !== file);
  const [byThread, sorted] = [named(beside, BY_THREAD).slice(0, 1), named(beside, SORTED)];
  if (byThread.length + sorted.length > 0 && MESSAGE.test(file)) return { type: 'message' };
  const messages = named(beside, MESSAGE).filter(({ box }) =>
    lineage(box, 4).some(({ element }) => element.name === 'li'),
  );
  if (messages.length === 0 || byThread.length + sorted.length === 0) return contentsOf(listsAmong(anchors));
  const number = Number(BY_THREAD_LATER.exec(file)?.[1] ?? 1);
  if (number === 1 && (byThread.length > 0 || SORTED.test(file)))
    return contentsOf(byThread.length > 0 ? byThread : named(beside, FOLDER_INDEX).slice(0, 1));
  const next = beside.find(({ url }) => Number(BY_THREAD_LATER.exec(fileOf(url))?.[1]) === number + 1)?.url;
  const once = [...new Map(messages.map((link) => [link.key, link])).values()];
  return { type: 'threads', ...threadsOf(once, number), number, next };
}
