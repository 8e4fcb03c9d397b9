import type { Link } from '../../../html/links.ts';
import { TRAIL, type Trail } from '../state.ts';

/** Breadth-first: all boards, then the threads on their first pages, then their second pages, and so on. */
export const priorityOf = {
  list: (page: number): number => (page === 1 ? 1 : page * 3),
  /** Threads with replies go first: they show where the site has the texts of posts, which a lone post does not. */
  thread: (listPage: number, replies = 0): number => listPage * 3 + (replies > 1 ? 1 : 2),
  /** In an archive by months, threads wait for every page of every list, which show where each began. */
  threadOfPeriod: 10_000,
  laterPage: 4,
  /** Behind the first pages of all boards and their threads, which may show that it is needless. */
  lastResort: 6,
};

/** A link to follow. Pages cost no depth: a list ends when its rows do, and a thread when its posts do. */
export function linkTo(url: URL | string, trail: Trail, priority: number): Link {
  const isPage = trail.to === 'thread' ? !trail.isEntry : (trail.number ?? 1) > 1;
  const role = isPage ? 'page' : trail.to === 'list' ? 'board' : 'thread';
  const link: Link = {
    url: String(url),
    role,
    priority,
    isFree: isPage || undefined,
    via: trail.api ? 'data' : undefined,
  };
  return TRAIL.set(link, trail);
}
