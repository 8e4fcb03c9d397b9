// Where a URL holds no number, a thread may have several: some lists link to its latest post.
import { digest } from '../../../digest.ts';
import { type ThreadPage, threadIdOf } from '../extract/drafts.ts';
import { postDigestOf } from '../extract/positions.ts';
import type { Post } from '../extract/posts.ts';
import type { ForumView } from '../extract/view.ts';
import type { ThreadState } from '../state.ts';
import type { ForumPageContext } from './page-context.ts';

/** `label` tells threads apart whose posts are alike. */
const markOf = ({ here }: ForumView, label: string, post: Post): string =>
  digest(
    JSON.stringify([
      here.url.host,
      label,
      post.anchor,
      post.date?.basis === 'full' ? post.date.iso : '',
      postDigestOf(post),
    ]),
  );

/** The thread that was read at the address of an earlier version. The link to that may ask for the post's history. */
async function idAt({ state }: ForumPageContext, { knowledge }: ForumView, url: URL): Promise<string | undefined> {
  const ids = [url, new URL(url.pathname, url)].map((each) => threadIdOf(knowledge.addressOf(each).key));
  const [known] = (await state.threads.getMany([...new Set(ids)])).values();
  return known?.read && known.id;
}

/**
 * The id of the thread on a page. Without a number, it is known by its opening post. Once that has been revised, it is
 * known by its first reply, or by the address of the version before.
 */
export async function identify(
  context: ForumPageContext,
  view: ForumView,
  thread: ThreadPage,
  known?: ThreadState,
): Promise<string> {
  const { openings } = context.state;
  const [opening, reply] = thread.posts;
  if (view.here.isNumbered || opening?.position !== 1) return known?.id ?? thread.id;
  const byReply = reply?.anchor && reply.date?.basis === 'full' && markOf(view, `reply to ${opening.author}`, reply);
  const claim = async (mark: string, id: string): Promise<string> =>
    (await openings.change(mark, (held) => (held ? undefined : id))) ?? (await openings.get(mark)) ?? id;
  const revised =
    opening.earlierUrl &&
    ((byReply && (await openings.get(byReply))) || (await idAt(context, view, opening.earlierUrl)));
  const id = known?.id ?? (await claim(markOf(view, thread.title, opening), revised ?? thread.id));
  if (byReply) await claim(byReply, id);
  return id;
}
