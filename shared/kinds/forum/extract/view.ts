import type { Context } from '../../../contract/extractor.ts';
import { type BoxRange, encloses } from '../../../html/outline.ts';
import type { Page } from '../../../html/page.ts';
import type { ListedFields } from '../state.ts';
import { anchorsOf, type PageExpectation, type SiteAnchor, type SiteKnowledge, withLearnedUrls } from './anchors.ts';
import { type ArchivePage, archivePageOf } from './archives.ts';
import { boardBesideHeading, parentOf } from './breadcrumbs.ts';
import type { PostSlot } from './layouts.ts';
import { inOrder, type LinkGroup, type Listing, listingOf, titleOf } from './listing.ts';
import { namesAround, pathOf, within } from './measures.ts';
import { innerListsOf } from './overviews.ts';
import { analysePage, type PageAnalysis } from './page-analysis.ts';
import { type PageType, pageTypeOf } from './page-type.ts';
import { type CurrentPage, type Pager, pagerOf, repliesLinkOf } from './pager.ts';
import { type Post, postsOf } from './posts.ts';
import { figuresAbove, linkOf, listedOf } from './rows.ts';
import { awaitsReplies, scriptlessLinkOf } from './scripted.ts';
import { type LinkTarget, type ListedThread, targetOf } from './targets.ts';
import { boardAt, titleAt } from './templated.ts';
import { LABELS, NAMES } from './vocabulary.ts';

/** What a page of a forum is, and the posts, lists and links on it. */
export interface ForumView {
  type: PageType;
  here: CurrentPage;
  title: string;
  posts: Post[];
  /** Its board's name, where a thread's page shows it. */
  board?: string;
  /** Which of the two come from the site's template. */
  placed: { title: boolean; board: boolean };
  /** The page's measured boxes, and those of its posts. */
  analysis: PageAnalysis;
  slots: PostSlot[];
  knowledge: SiteKnowledge;
  /** What a thread's own page says of it. */
  figures: Pick<ListedFields, 'views' | 'replies'>;
  /** The page's own lists. */
  threads: ListedThread[];
  boards: LinkTarget[];
  /** It is part of a mailing list's archive. */
  isArchive?: boolean;
  /** In a list whose pages may end in the middle of a thread: the replies that belong to the last one before. */
  continued?: string[];
  /** The links between its heading and its first thread, where boards list those inside them. */
  aboveThreads: LinkTarget[];
  pager: Pager;
  replies?: URL;
  /** It shows one post, and signs of replies that a script is to add. */
  isUnfilled: boolean;
  /** Its breadcrumbs, and the board that they end in. */
  crumbs: LinkTarget[];
  parent?: LinkTarget;
  /** Links elsewhere on the page: to boards and threads by their URLs, to "the forum", to a board's own lists, and the rest by their group. */
  elsewhere: {
    boards: LinkTarget[];
    threads: ListedThread[];
    entrances: LinkTarget[];
    innerLists: LinkTarget[];
    groups: Map<string, LinkTarget[]>;
  };
}

function hereOf(page: Page, { knowledge, number }: PageExpectation): CurrentPage {
  const address = knowledge.addressOf(page.url);
  const href = page.named('link').find(({ attribs }) => attribs.rel === 'canonical')?.attribs.href;
  const canonical = href ? page.resolve(href) : undefined;
  const declared = canonical && !address.isNumbered ? knowledge.addressOf(canonical) : undefined;
  return { ...(declared?.isNumbered ? declared : address), url: page.url, number };
}

const once = <T extends LinkTarget>(targets: T[]): T[] =>
  [...Map.groupBy(targets, ({ key }) => key).values()].map(([first]) => first as T);

const threadsOf = (analysis: PageAnalysis, groups: LinkGroup[]): ListedThread[] =>
  once(
    inOrder(groups).map((row) => ({
      ...targetOf(linkOf(row)),
      label: row.anchor.label,
      isNumbered: linkOf(row).isNumbered,
      element: row.frame.element,
      listed: listedOf(analysis, row, titleOf(analysis, row)),
    })),
  );

/** Whether a list is one of the latest threads of several boards, so that its own name is that of no board. */
export function isMixed({ threads }: ForumView): boolean {
  const boards = threads.flatMap(({ listed }) => listed.board ?? []);
  return boards.length * 2 > threads.length && new Set(boards).size > 1;
}

function elsewhereOf(
  anchors: SiteAnchor[],
  { others, nested, boards }: Listing,
  here: CurrentPage,
): ForumView['elsewhere'] {
  // The same number in another folder is this page again, as a version for phones or in plain text.
  const numberOf = (key: string): string => / .*/.exec(key)?.[0] ?? key;
  const isHere = (key: string): boolean =>
    key === here.key || (here.isNumbered && numberOf(key) === numberOf(here.key));
  const open = anchors.filter(({ isAction, key, label }) => !isAction && !isHere(key) && !LABELS.action.test(label));
  const isEntrance = ({ label, url, role }: SiteAnchor): boolean =>
    !role &&
    url.host + url.pathname !== here.url.host + here.url.pathname &&
    ((label.length < 25 && LABELS.forum.test(label)) ||
      (/^(forums?|bbs|community|boards)\.|\/(forums?|bbs|community|boards)(\.\w+|\/)?$/.test(
        url.host + url.pathname.replace(/^\/.*(?=\/.)/, ''),
      ) &&
        url.pathname.length < 16));
  const unknown = others.filter(({ isKnown }) => !isKnown).map(({ rows }) => rows.map(({ anchor }) => anchor));
  return {
    boards: once(
      [
        ...inOrder(nested).map(({ anchor }) => anchor),
        ...open.filter(({ role, label, paging }) => role === 'board' && label && (paging ?? 0) <= 1),
      ].map(targetOf),
    ),
    threads: once(
      // A board's row links to its latest post, and its list to that thread's start.
      without(
        open,
        inOrder(boards).flatMap(({ span, stamps }) => (stamps.length > 0 ? span : [])),
      )
        .filter(({ role, paging }) => role === 'thread' && (paging ?? 0) <= 1)
        .map((anchor) => ({ ...targetOf(anchor), isNumbered: anchor.isNumbered, listed: {} })),
    ),
    entrances: once(open.filter(isEntrance).map(targetOf)),
    innerLists: once(innerListsOf(here, open).map(targetOf)),
    groups: new Map(unknown.map((group, at) => [`${at} ${pathOf((group[0] as SiteAnchor).box)}`, group.map(targetOf)])),
  };
}

function without(anchors: SiteAnchor[], spans: BoxRange[]): SiteAnchor[] {
  const inside = new Set(spans.flatMap((span) => within(anchors, span)));
  return anchors.filter((anchor) => !inside.has(anchor));
}

/** An archive's other links lead to the same messages in other orders. */
function linksInArchive(archive: ArchivePage): Partial<ForumView> {
  const list = archive.type === 'threads' ? archive : undefined;
  return {
    isArchive: true,
    threads: list?.threads ?? [],
    continued: list?.continued,
    boards: archive.type === 'contents' ? archive.lists : [],
    pager: { number: list?.number ?? 1, next: list?.next, pages: new Map() },
    ...{ aboveThreads: [], crumbs: [], parent: undefined, replies: undefined },
    elsewhere: { boards: [], threads: [], entrances: [], innerLists: [], groups: new Map() },
  };
}

/** Works out what a page is, and what is on it. */
export function forumViewOf(page: Page, context: Context, given: PageExpectation): ForumView {
  const { links, now, layout: site } = context;
  const knowledge = withLearnedUrls(given.knowledge, site);
  const analysis = analysePage(page, now, site?.isDayFirst, given.furniture);
  const { measures } = analysis;
  const anchors = anchorsOf(measures, knowledge);
  const address = hereOf(page, { ...given, knowledge });
  const archive = given.knowledge.addressOf(page.url).role ? undefined : archivePageOf(page.url, anchors);
  const here: CurrentPage = archive?.type === 'message' ? { ...address, role: 'thread', isNumbered: true } : address;
  const listing = listingOf(analysis, anchors, here, knowledge, given.role === 'board');
  const { type, layout } = pageTypeOf({ analysis, anchors, here, listing, role: given.role, archive }, context);
  const slots = layout?.slots ?? [];
  const lists =
    type === 'list'
      ? listing
      : { threads: [], boards: [], nested: [], others: [...listing.others, ...listing.threads] };
  const rows = inOrder([...lists.threads, ...lists.boards]);
  const bodies = slots.map(({ body }) => body);
  const framed = without(anchors, [...(rows.length > 1 ? rows.map(({ frame }) => frame) : []), ...bodies]);
  const isBetween = ({ box, key, paging, label }: SiteAnchor): boolean =>
    slots.length > 2 &&
    !(key === here.key && label === String(paging)) &&
    box.index > (bodies[0]?.last ?? 0) &&
    box.index < (bodies.at(-1)?.index ?? 0) &&
    !NAMES.pager.test(namesAround(box, 4));
  const parent = parentOf(anchors, here, analysis.heading, bodies[0]?.index ?? rows[0]?.span.index ?? Infinity);
  const own = { ...here, role: type === 'thread' ? ('thread' as const) : here.role };
  const places = slots[0]?.placed ? site?.templates[0]?.places : undefined;
  const title = titleAt(measures, places?.title);
  const board = boardAt(measures, places?.board, title ?? analysis.heading.text, bodies[0]?.index ?? 0);
  const figures = slots[0] ? figuresAbove(analysis, slots[0].span) : {};
  return {
    type,
    here,
    analysis,
    slots,
    knowledge,
    title: title ?? analysis.heading.text,
    board: board ?? (parent && targetOf(parent).label) ?? boardBesideHeading(analysis),
    placed: { title: title !== undefined, board: board !== undefined },
    posts: layout ? postsOf(analysis, layout) : [],
    figures,
    threads: threadsOf(analysis, lists.threads),
    boards: once(inOrder(lists.boards).map(({ anchor, counts }) => ({ ...targetOf(anchor), threads: counts.threads }))),
    aboveThreads: within(anchors, {
      index: analysis.heading.box?.index ?? Infinity,
      last: (inOrder(lists.threads)[0]?.span.index ?? 0) - 1,
    })
      .filter(({ box, isCrumb, isAction }) => !box.isAside && !isCrumb && !isAction)
      .map(targetOf),
    pager: pagerOf(
      own,
      framed.filter((anchor) => !isBetween(anchor)),
      links,
      knowledge,
    ),
    replies:
      slots.length === 1
        ? (scriptlessLinkOf(here, anchors) ??
          repliesLinkOf(
            here,
            anchors.filter(
              ({ box }) => !box.isAside && !bodies.some((body) => encloses(body, box) && body.length > box.length * 50),
            ),
          ))
        : undefined,
    isUnfilled: bodies.length === 1 && bodies.every((body) => awaitsReplies(measures, body, figures.replies)),
    crumbs: once(
      anchors
        .filter(({ isCrumb, isAction, role, key }) => isCrumb && !isAction && role !== 'thread' && key !== here.key)
        .map(targetOf),
    ),
    parent: parent && targetOf(parent),
    elsewhere: elsewhereOf(without(anchors, bodies), lists, here),
    ...(archive && linksInArchive(archive)),
  };
}
