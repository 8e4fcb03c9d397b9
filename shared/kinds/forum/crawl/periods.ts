// An archive with a folder for each month shows a thread that goes on into the next month as a new one there. All its lists
// are read first, and note each subject. Such a stretch of messages is then read as later pages of the thread that it continues.
import { isDeepStrictEqual } from 'node:util';
import { concurrently } from '../../../concurrently.ts';
import type { UrlTask } from '../../../contract/page-hooks.ts';
import { digest } from '../../../digest.ts';
import { mayBeReply, topicOf, withReplies } from '../extract/archives.ts';
import { threadIdOf } from '../extract/drafts.ts';
import type { ListedThread } from '../extract/targets.ts';
import type { Continuation, ForumTables, ListTrail, Stretch, ThreadTrail } from '../state.ts';

const idOf = (list: string, subject: string): string => digest(`${list} ${topicOf(subject)}`);

/** The rows of a period's list. Replies to an earlier period that share a subject become one row, and are marked. */
export async function rowsOfPeriod(
  { threads, stretches }: ForumTables,
  { key: list, period }: ListTrail,
  rows: ListedThread[],
): Promise<ListedThread[]> {
  if (!period) return rows;
  const known = await threads.getMany(rows.map(({ key }) => threadIdOf(key)));
  // One that is stored as a thread of its own stays so, or its posts would be there twice.
  const mayContinue = (row: ListedThread): boolean =>
    period.earlier !== undefined && mayBeReply(row) && known.get(threadIdOf(row.key))?.id !== threadIdOf(row.key);
  const subjectOf = ({ listed }: ListedThread): string => listed.title ?? '';
  const replaced = new Map<ListedThread, ListedThread[]>();
  const named = rows.filter((row) => topicOf(subjectOf(row)));
  await concurrently(
    Map.groupBy(named, (row) => idOf(list, subjectOf(row))),
    async ([id, group]) => {
      const [first, ...others] = group as [ListedThread, ...ListedThread[]];
      const joined = others.filter((row) => mayBeReply(first) && mayBeReply(row) && !known.has(threadIdOf(row.key)));
      const row = withReplies(
        first,
        joined.flatMap(({ url, listed }) => [url.href, ...(listed.replyUrls ?? [])]),
      );
      const { key, url, listed } = row;
      const earlier = mayContinue(row) ? period.earlier : undefined;
      const own: Stretch = JSON.parse(
        JSON.stringify({
          key,
          url,
          title: subjectOf(row),
          board: listed.board,
          posts: 1 + (listed.replies ?? 0),
          earlier,
        }),
      );
      // Another page of the list may have had the subject first.
      let isFirst = true;
      await stretches.change(id, (held) => {
        isFirst = !held || held.key === key;
        return isFirst && !isDeepStrictEqual(held, own) ? own : undefined;
      });
      replaced.set(first, [{ ...row, mayContinue: isFirst && earlier !== undefined }]);
      for (const other of joined) replaced.set(other, []);
    },
  );
  return rows.flatMap((row) => replaced.get(row) ?? row);
}

/** The thread that a stretch of messages continues. Returns undefined if no earlier list has its subject. */
export async function continuationOf(
  { stretches }: ForumTables,
  { period, listed }: ThreadTrail,
  lock: UrlTask['lock'],
): Promise<Continuation | undefined> {
  let [first, offset]: [Stretch | undefined, number] = [undefined, 0];
  const passed = new Set<string>();
  for (let list = period?.earlier; list && !passed.has(list); list = first.earlier) {
    passed.add(list);
    // That list may still be on its way.
    await lock(list);
    const stretch = await stretches.get(idOf(list, listed?.title ?? ''));
    if (!stretch) break;
    [first, offset] = [stretch, offset + stretch.posts];
  }
  if (!first) return undefined;
  const { key, url, title, board } = first;
  return { id: threadIdOf(key), url, title, board, offset, inEarlierPeriods: offset };
}
