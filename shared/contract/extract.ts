import { readDocument } from '../documents/read.ts';
import { containerOf, type DocumentFormat } from '../documents/signature.ts';
import { misreadingIn } from '../documents/wrong-maps.ts';
import { type Failure, WorkError } from '../errors.ts';
import { copyOf } from '../html/copy.ts';
import { type Decoded, decode, garbledAdvice } from '../html/decode.ts';
import { asksToSignIn, errorPageOf } from '../html/error-pages.ts';
import { findLinks, type Link, refreshTarget } from '../html/links.ts';
import { mainTextOf } from '../html/main-text/main-text.ts';
import { DOCUMENT_ELEMENTS, Page, sourceOfDocument } from '../html/page.ts';
import { mimeTypeOf, OFFICE_TYPE, type Syntax, syntaxOf, VAGUE_TYPE } from '../html/syntax.ts';
import { readXml } from '../html/xml.ts';
import { type ReferrerPolicy, referrerPolicyOf } from '../http/referrer.ts';
import { ROBOTS_TOKEN } from '../http/robots-txt.ts';
import { escapeHeaderBytes, resolveUrl } from '../http/urls.ts';
import type { Fields, Slots } from '../json.ts';
import { say } from '../messages/crawling.ts';
import { messageLines } from '../messages/wording.ts';
import type { Project } from '../projects/schema.ts';
import { siteSettings } from '../projects/site-settings.ts';
import type { Draft } from '../records/draft.ts';
import type { Work } from '../records/ledger.ts';
import type { Context, Extractor, Finding, Preparation } from './extractor.ts';

/** As many as a sitemap may hold. */
const MAX_LINKS = 50_000;

/** A body, and what its response said about it. */
export interface Source {
  url: URL;
  contentType?: string;
  /** The X-Robots-Tag headers. */
  robots?: string[];
  /** The Refresh header. */
  refresh?: string;
  referrerPolicy?: ReferrerPolicy;
  /** How the URL was named. In a sitemap, plain text is a list of URLs. */
  via?: Link['via'];
  /** Nothing named the URL. A page at the place of a guessed sitemap is only the site's way to say 404. */
  guessed?: boolean;
  fetchedAt: string;
}

export interface Reader<Given = unknown, Facts = unknown> extends Preparation<Given> {
  extractor: Extractor<Given, Facts>;
  forcedCharset?: string;
  defaultCharset?: string;
  maxElements?: number;
  /** Somebody has handed the page over as one of this kind. */
  isNamed?: boolean;
  keepsErrorPages?: boolean;
  /** Ends the reading of a document. */
  signal?: AbortSignal;
}

/** The records and links of one body. */
export interface Reading<Facts = unknown> extends Finding<Facts> {
  syntax: Syntax | DocumentFormat | 'data';
  links: Link[];
  /** It was read as a page, and not as a feed or a sitemap. */
  isPage?: boolean;
  page?: Page;
  noindex?: boolean;
  referrerPolicy?: ReferrerPolicy;
  /** It shows a moving part of something larger, as feeds and data do. What it no longer shows is not gone. */
  isWindow?: boolean;
  /** Why the page is not the one that was asked for. It then has no drafts and no links. */
  errorPage?: Failure;
  /** Why a document gave no text. */
  unreadable?: Failure;
  /** It holds little but a form to sign in. */
  asksToSignIn?: boolean;
  /** Which of a plug-in's `basesAt` it was read by. */
  basis?: string;
  /** For a raw copy: a later page that was read by what this one used to give, as the work by which to read it again. */
  successor?: Work;
  /** The body as its raw copy's file holds it, where another thread has done that work. */
  packed?: Uint8Array;
  /** What plug-ins want to remember of the URL. It is saved when the URL is done. */
  note?: Slots;
}

/** How a project has the pages of a URL's host decoded and parsed. */
export const parsingOf = (
  project: Project,
  url: URL,
): Pick<Reader, 'forcedCharset' | 'defaultCharset' | 'maxElements' | 'keepsErrorPages'> => ({
  forcedCharset: siteSettings(project, url).charset,
  defaultCharset: project.charset,
  maxElements: project.limits.pageElements,
  keepsErrorPages: project.keepErrorPages,
});

/** Directives for all robots or for this one. `googlebot: noindex` is for another. */
function directivesOf(values: string[]): string[] {
  return values.flatMap((value) => {
    const [, agent, rest = value] = /^\s*(?!unavailable_after|max-)([\w-]+)\s*:(.*)/i.exec(value) ?? [];
    return agent && agent.toLowerCase() !== ROBOTS_TOKEN ? [] : rest.toLowerCase().split(/[\s,]+/);
  });
}

function findAccepted<Given, Facts>(
  extractor: Extractor<Given, Facts>,
  page: Page,
  given: Context<Given>,
): Finding<Facts> {
  const context = { ...given, isNamed: true };
  const finding = extractor.fromPage(page, context);
  const [only, second] = finding.drafts;
  if (second || only?.fields.body !== '' || context.ruled?.body) return finding;
  const { nodes, omitted } = mainTextOf(page);
  return extractor.fromPage(page, { ...context, ruled: { ...context.ruled, body: copyOf(nodes, omitted) } });
}

function find<Given, Facts>(
  page: Page,
  plain: Context<Given>,
  { extractor, choose, isAccepted }: Reader<Given, Facts>,
): Finding<Facts> {
  const { amend, ...chosen } = choose?.(page, plain) ?? {};
  const context = { ...plain, ...chosen };
  const finding = isAccepted ? findAccepted(extractor, page, context) : extractor.fromPage(page, context);
  return amend?.(finding) ?? finding;
}

function readPage<Given, Facts>(
  page: Page,
  decoded: Decoded,
  source: Source,
  reader: Reader<Given, Facts>,
): Omit<Reading<Facts>, 'syntax'> {
  const { extractor, given, layout, isListing, isNamed = false } = reader;
  const transcript = extractor.transcribe?.(page, decoded, given);
  const { robots = [], refresh, fetchedAt } = source;
  const directives = directivesOf([...robots, ...page.meta('robots', ROBOTS_TOKEN)]);
  const forbids = (directive: string): boolean => directives.includes(directive) || directives.includes('none');
  const [noindex, nofollow] = [forbids('noindex'), forbids('nofollow')];
  const plainLinks = findLinks(page);
  const finding = find(
    page,
    { isNamed, given, layout, isListing, transcript, now: new Date(fetchedAt), links: plainLinks },
    reader,
  );
  // A post or an article may have any title.
  const isSigned = finding.drafts.some(({ fields, file }) => file || (fields.author && fields.date));
  const isTakenAsItIs = isNamed || reader.isAccepted || reader.keepsErrorPages || isSigned;
  const errorPage = isTakenAsItIs ? undefined : errorPageOf(page);
  if (errorPage) return { drafts: [], links: [], errorPage };
  const files = new Set(finding.drafts.filter(({ file }) => file).map(({ url }) => url));
  const found = nofollow && !isNamed ? [] : (finding.links ?? plainLinks).filter(({ url }) => !files.has(url));
  const target = refresh && refreshTarget(escapeHeaderBytes(refresh));
  const refreshed = target && resolveUrl(target, page.url);
  if (refreshed) found.push({ url: refreshed.href, via: 'refresh' });

  const referrerPolicy = referrerPolicyOf([source.referrerPolicy, ...page.meta('referrer')]);
  const describe = noindex ? undefined : extractor.files?.describer(page);
  const links = found.map((link) => {
    const ifFile = link.element && describe?.(link.element, link.url);
    return ifFile ? { ...link, ifFile, referrerPolicy } : link;
  });
  // Meta robots speaks to crawlers, not to somebody who hands over a page.
  const drafts = finding.drafts.filter(({ file }) => isNamed || !(noindex || (file && nofollow)));
  return {
    ...finding,
    drafts,
    links,
    isPage: true,
    page,
    noindex,
    referrerPolicy,
    asksToSignIn: !isTakenAsItIs && asksToSignIn(page),
  };
}

/** One link for each URL, keeping the most that any of its mentions says. */
function distinct(links: Link[]): Link[] {
  const byUrl = new Map<string, Link>();
  for (const link of links) {
    const earlier = byUrl.get(link.url);
    byUrl.set(link.url, earlier ? { ...link, ...earlier } : link);
  }
  if (byUrl.size > MAX_LINKS)
    throw new WorkError('too-many-links', say('too-many-links', { links: byUrl.size, limit: MAX_LINKS }));
  return [...byUrl.values()];
}

function overflowOf(page: Page | undefined): Failure | undefined {
  if (!page?.hasOverflowed) return undefined;
  const cause = say('too-many-elements', { limit: page.maxElements });
  return { reason: 'too-many-elements', message: say('read-in-part', { cause }) };
}

const warned = (drafts: Draft[], { message }: Failure, more?: Fields): Draft[] =>
  drafts.map((draft) => ({ ...draft, fields: { ...draft.fields, ...more, warning: message } }));

/** A document is read as a page that has no links, and to which its site's layout does not apply. */
async function readAsPage<Given, Facts>(
  bytes: Uint8Array,
  source: Source,
  reader: Reader<Given, Facts>,
): Promise<Reading<Facts>> {
  const document = await readDocument(bytes, { signal: reader.signal });
  const nothing: Reading<Facts> = { syntax: 'other', drafts: [], links: [] };
  if (document.status === 'other') return nothing;
  if (document.status === 'unreadable') return { ...nothing, unreadable: document.failure, warning: document.failure };
  const decoded = { text: sourceOfDocument(document.format, document.markup), encoding: 'utf-8' };
  const page = new Page(decoded.text, source.url, decoded.encoding, 'html', reader.maxElements ?? DOCUMENT_ELEMENTS);
  const content = readPage(page, decoded, source, {
    ...reader,
    layout: undefined,
    isListing: false,
    keepsErrorPages: true,
  });
  const unread =
    document.warning ?? (reader.extractor.transcribe ? undefined : misreadingIn(page.text, document.format));
  const all = [overflowOf(page), content.warning, unread].filter((each) => each !== undefined);
  const gravest = document.warning?.reason === 'document-damaged' ? document.warning : all[0];
  const warning = gravest && {
    reason: gravest.reason,
    message: messageLines(all.map(({ message }) => message)),
  };
  const drafts = warning ? warned(content.drafts, warning) : content.drafts;
  return { ...content, syntax: document.format, drafts, links: [], warning, asksToSignIn: false };
}

/** Bytes in, records and links out. */
export async function read<Given, Facts>(
  bytes: Uint8Array,
  source: Source,
  reader: Reader<Given, Facts>,
): Promise<Reading<Facts>> {
  const { url, via } = source;
  if (via === 'data') return { syntax: 'data', drafts: [], links: [] };
  if (containerOf(bytes)) return readAsPage(bytes, source, reader);
  const mime = mimeTypeOf(source.contentType);
  const declared = mime?.params.get('charset') ?? undefined;
  const charsets = { declared, forced: reader.forcedCharset, fallback: reader.defaultCharset };
  const decoded = reader.extractor.decode?.(bytes, charsets, reader.given) ?? decode(bytes, charsets);
  const { text, encoding } = decoded;
  const type = mime?.essence ?? '';
  const isLabelVoid =
    via === 'sitemap'
      ? !type.includes('html')
      : (decoded.isText && VAGUE_TYPE.test(type)) || (OFFICE_TYPE.test(type) && syntaxOf('', text) === 'html');
  const syntax = syntaxOf(isLabelVoid ? '' : type, text);

  let content: Omit<Reading<Facts>, 'syntax'> = { drafts: [], links: [] };
  if (syntax === 'other') return { syntax, ...content };
  if (syntax === 'xml') {
    const { links, enclosures } = readXml(text, url, encoding);
    content = { ...content, links, drafts: reader.extractor.files?.fromEnclosures(enclosures, url) ?? [] };
  } else if (via === 'sitemap' && (syntax !== 'html' || source.guessed)) {
    const listed = syntax === 'text' ? (text.match(/^https?:\/\/\S+/gm) ?? []) : [];
    content.links = listed.flatMap((href) => resolveUrl(href, url) ?? []).map(({ href }) => ({ url: href }));
  } else {
    const xhtml = syntax === 'html' && mime?.essence.includes('xml');
    content = readPage(
      new Page(text, url, encoding, xhtml ? 'xhtml' : syntax, reader.maxElements),
      decoded,
      source,
      reader,
    );
  }

  const links = distinct(content.links);
  // A feed is read for its addresses, which no charset changes while they are plain.
  const isUnharmed =
    syntax === 'xml' && content.drafts.length === 0 && !links.some((link) => /%[89a-f]/i.test(link.url));
  const warning: Failure | undefined =
    decoded.garbled && !isUnharmed
      ? { reason: 'garbled', message: garbledAdvice(bytes, decoded, url.hostname) }
      : overflowOf(content.page);
  if (!warning) return { syntax, ...content, links };
  const drafts = warned(content.drafts, warning, decoded.garbled && { garbled: true });
  return { syntax, ...content, drafts, links, warning };
}
