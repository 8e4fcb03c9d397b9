// A raw page cannot be altered, so one that shows a deleted record must be left out whole.
import type { Dataset } from '../contract/exporter.ts';
import { decode } from '../html/decode.ts';
import { Page } from '../html/page.ts';
import { mimeTypeOf } from '../html/syntax.ts';
import { textIn } from '../json.ts';
import { KeySet } from '../key-set.ts';

/** A summary in a listing has at least this many of a text's first letters, and few other texts have the same. */
const OPENING_LETTERS = 30;

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

export interface Deletions {
  ids: KeySet;
  openings: Set<string>;
}

export async function deletionsOf(dataset: Dataset): Promise<Deletions> {
  const deletions: Deletions = { ids: new KeySet(), openings: new Set() };
  for await (const { id, body } of dataset.deletedRecords()) {
    deletions.ids.add(id);
    const opening = lettersOf(textIn(body)).slice(0, OPENING_LETTERS);
    if (opening.length === OPENING_LETTERS) deletions.openings.add(opening);
  }
  return deletions;
}

/** Whether a page has the opening words of a deleted record, as a listing, a feed or a duplicate may. */
export function repeatsDeleted({ openings }: Deletions, bytes: Uint8Array, url: URL, contentType?: string): boolean {
  if (openings.size === 0) return false;
  const { text, encoding } = decode(bytes, { declared: mimeTypeOf(contentType)?.params.get('charset') ?? undefined });
  const textOf = (markup: string): string => new Page(markup, url, encoding, 'html').text;
  // A feed has its markup in CDATA or escaped, so it is read twice.
  const letters = lettersOf(textOf(textOf(text.replaceAll('<![CDATA[', ''))));
  for (let at = 0; at + OPENING_LETTERS <= letters.length; at++)
    if (openings.has(letters.slice(at, at + OPENING_LETTERS))) return true;
  return false;
}
