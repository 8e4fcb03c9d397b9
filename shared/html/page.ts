import { type Document, Element, Text } from 'domhandler';
import { Parser } from 'htmlparser2';
import { resolveBase, resolveUrl } from '../http/urls.ts';
import { elementsIn } from './copy.ts';
import { simplify } from './plain-forms/simplify.ts';
import { assembleStreamed } from './streamed.ts';
import { clip, oneLine, rawTextOf, textOf } from './text.ts';
import { LeapingTokenizer } from './tokenizer.ts';
import { MAX_ELEMENTS, TreeBuilder } from './tree-builder.ts';

const MAX_TITLE_LENGTH = 1000;

export const RENDERED_MARK = '<!doctype html><!-- as a browser showed it -->';

const DOCUMENT_MARK = /^<!doctype html><!-- read from (\w+) -->/;
/** A document has an element for each change of font and each cell, and little else, so it may have more than a page. */
export const DOCUMENT_ELEMENTS = 500_000;

/** A whole page for the markup that a document gave. All of it is main text. */
export const sourceOfDocument = (format: string, markup: string): string =>
  `<!doctype html><!-- read from ${format} --><html><body><main>${markup}</main></body></html>`;

/** One parsed page. Every kind of dataset, and the search for links, reads this single parse. */
export class Page {
  readonly url: URL;
  readonly source: string;
  readonly syntax: 'html' | 'xhtml' | 'text';
  readonly root: Document;
  /** Every element, in document order. */
  readonly elements: Element[];
  readonly maxElements: number;
  /** It has more elements than that, and of the rest only the text and the links are in its tree. */
  readonly hasOverflowed: boolean;
  readonly #byName: Map<string, Element[]>;
  readonly #base: URL;
  readonly encoding: string;
  readonly #derived = new Map<unknown, unknown>();
  #text: string | undefined;

  constructor(source: string, url: URL, encoding: string, syntax: Page['syntax'], maxElements = MAX_ELEMENTS) {
    const handler = new TreeBuilder(maxElements);
    if (syntax === 'text') handler.root.children.push(new Element('pre', {}, [new Text(source)]));
    else if (syntax === 'xhtml')
      new Parser(handler, { Tokenizer: LeapingTokenizer, recognizeSelfClosing: true }).end(source);
    // In HTML this opens a comment that ends at the next ">". The parser waits for "]]>", but only after capitals.
    else new Parser(handler, { Tokenizer: LeapingTokenizer }).end(source.replaceAll('<![CDATA[', '<![cdata['));
    this.url = url;
    this.source = source;
    this.syntax = syntax;
    this.root = handler.root;
    const elements = handler.hasOverflowed ? handler.elements : assembleStreamed(handler.root, handler.elements);
    this.elements = simplify(elements) ? elementsIn(this.root.children) : elements;
    this.#byName = Map.groupBy(this.elements, ({ name }) => name);
    this.maxElements = maxElements;
    this.hasOverflowed = handler.hasOverflowed;
    this.encoding = encoding;
    const base = this.named('base').find(({ attribs }) => attribs.href !== undefined);
    this.#base = resolveBase(base?.attribs.href, url, encoding);
  }

  /** It is what a browser made of a page. Only there is a link's hash the address of another page. */
  get isRendered(): boolean {
    return this.source.startsWith(RENDERED_MARK);
  }

  /** The format of the document that it was made of, such as `pdf`. */
  get documentFormat(): string | undefined {
    return DOCUMENT_MARK.exec(this.source)?.[1];
  }

  /** The elements with this tag, in document order. */
  named(name: string): readonly Element[] {
    return this.#byName.get(name) ?? [];
  }

  resolve(href: string): URL | undefined {
    return resolveUrl(href, this.#base, this.encoding, this.isRendered);
  }

  /** Works something out once for this page. A WeakMap would keep the whole parse alive until a full collection. */
  derive<T>(from: (page: Page) => T): T {
    if (!this.#derived.has(from)) this.#derived.set(from, from(this));
    return this.#derived.get(from) as T;
  }

  get text(): string {
    this.#text ??= textOf(this.root.children);
    return this.#text;
  }

  get title(): string {
    const title = this.named('title').find(({ parent }) => (parent as Element).name !== 'svg');
    const given = title && oneLine(rawTextOf(title));
    const headings = given ? [] : this.named('h1').slice(0, 1);
    return clip(given || oneLine(textOf(headings, MAX_TITLE_LENGTH)), MAX_TITLE_LENGTH);
  }

  /** The contents of the meta tags with one of these names, as `name`, `property` or `http-equiv`. */
  meta(...names: string[]): string[] {
    return this.named('meta')
      .filter(({ attribs }) =>
        names.includes((attribs.name ?? attribs.property ?? attribs['http-equiv'] ?? '').toLowerCase()),
      )
      .map(({ attribs }) => attribs.content ?? '');
  }
}
