import type { AnyNode, Element } from 'domhandler';
import type { Failure } from '../errors.ts';
import type { Charsets, Decoded } from '../html/decode.ts';
import type { Link } from '../html/links.ts';
import type { Page } from '../html/page.ts';
import type { SiteLayout } from '../html/templates/layout.ts';
import type { Enclosure } from '../html/xml.ts';
import type { Fields } from '../json.ts';
import type { Draft } from '../records/draft.ts';

/** What the project's rules have chosen. The kind builds its record from it, in place of what it would find. */
export interface Ruled {
  /** The body, whole: copies of the page's nodes, whose `parent`s lead up through copies of their ancestors. */
  body?: AnyNode[];
  /** The absolute URLs of the body's images. */
  images?: string[];
  /** For a kind with many records on a page: the element of this parse that holds the body of each. */
  bodies?: Element[];
}

/** What an extractor is told besides the page. */
export interface Context<Given = unknown, Transcript = unknown> {
  /** The caller says that the page is of this kind, so the extractor must not ask whether it is. */
  isNamed: boolean;
  /** When the page was fetched. Relative dates count from here. */
  now: Date;
  /** What the extractor's `transcribe` returned. */
  transcript?: Transcript;
  ruled?: Ruled;
  /** What has been learned of the page's site. */
  layout?: SiteLayout;
  /** The page's program marks it as a listing. */
  isListing?: boolean;
  /** The links that any page has. */
  links: Link[];
  /** What the kind's own `prepare` hook gave. There is none outside a crawl. */
  given?: Given;
}

/** What an extractor makes of a page. */
export interface Finding<Facts = unknown> {
  drafts: Draft[];
  /** Replaces the links of the context. */
  links?: Link[];
  /** Its site shows it to be a listing, however it was linked. */
  isListing?: boolean;
  /** It gives records, and there are signs that its scripts would add more. */
  isUnfilled?: boolean;
  /** The index of the layout's template that the page fits, where no later template bears on how it is read. */
  template?: number;
  /** What is wrong with a page that is kept all the same. */
  warning?: Failure;
  /** For the kind's own `refine` hook. */
  facts?: Facts;
}

/** How one kind of dataset reads pages. It does no I/O. */
export interface Extractor<Given = unknown, Facts = unknown, Transcript = unknown> {
  /** What it is given and what it finds is plain data, without `merge` or a draft's `element`. Another thread may run it. */
  isPlain?: boolean;
  /** For bytes that no browser decodes. Returns undefined if the page is to be decoded by the standard. */
  decode?(bytes: Uint8Array, charsets: Charsets, given?: Given): Decoded | undefined;
  /** The last step of parsing, for text in a private encoding: it may change the data of text nodes, and no more. */
  transcribe?(page: Page, decoded: Decoded, given?: Given): Transcript;
  fromPage(page: Page, context: Context<Given, Transcript>): Finding<Facts>;
  /** For kinds whose files may hide behind any link. */
  files?: {
    fromEnclosures(enclosures: Enclosure[], feed: URL): Draft[];
    /** The fields for a link that may prove to be a file once its first bytes are seen. */
    describer(page: Page): (link: Element, url: string) => Fields | undefined;
  };
}

/** What rules have picked on one page, and their changes to what the extractor then finds. */
export interface Choices extends Pick<Context, 'isNamed' | 'links' | 'ruled'> {
  amend<Facts>(finding: Finding<Facts>): Finding<Facts>;
}

/** What the extract phase is handed for one body. */
export interface Preparation<Given = unknown> {
  given?: Given;
  layout?: SiteLayout;
  isListing?: boolean;
  /** A person has said that the page is of this kind. Where the extractor finds no body, the main text is the body. */
  isAccepted?: boolean;
  choose?(page: Page, context: Context): Choices;
}
