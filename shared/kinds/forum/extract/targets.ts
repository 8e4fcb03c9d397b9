import type { Element } from 'domhandler';
import type { ListedFields } from '../state.ts';
import type { SiteAnchor } from './anchors.ts';
import { unwrapped } from './templated.ts';

/** A link to a board or a thread. `key` is the same for all the URLs of one. */
export interface LinkTarget {
  url: URL;
  key: string;
  label: string;
  /** How many threads a board's row counts. */
  threads?: number;
}

export interface ListedThread extends LinkTarget {
  isNumbered: boolean;
  listed: ListedFields;
  element?: Element;
  /** In an archive by months: it may be the rest of a thread of the month before. */
  mayContinue?: boolean;
}

/** A link to a board may have the count of its threads in a box of its own, or its name in brackets. */
export function targetOf({ url, key, label, box }: SiteAnchor): LinkTarget {
  const hasCount = box.own && box.children.length > 0 && /^[\d\s,.()]+$/.test(label.replace(box.own, ''));
  return { url, key, label: unwrapped(hasCount ? box.own : label) };
}
