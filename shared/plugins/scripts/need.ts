// Whether a page, as it arrived, may need a browser.
import type { Reading } from '../../contract/extract.ts';
import type { Kind } from '../../contract/kind.ts';
import { scriptOnlyWarning } from '../../html/main-text/script-only.ts';
import { gapsOf } from './gaps.ts';

/**
 * `shell` is empty without its scripts, and `cut` is known to lack rows or pages. `blank` plainly waits for a script to
 * give it rows, and `gap` only has an empty place for some.
 */
export type Need = 'shell' | 'cut' | 'blank' | 'gap';

/** A page with this many links to records is a listing that works. */
const WORKING_LINKS = 3;

/** `role` is that of the link which led to the page. */
export function needOf(kind: Kind, reading: Reading, role?: string): Need | undefined {
  const { page, warning, drafts, links, isPage } = reading;
  if (!isPage) return undefined;
  if (warning?.reason === 'needs-javascript') return 'shell';
  if (warning?.reason === 'listing-cut' || warning?.reason === 'listing-without-links') return 'cut';
  if (reading.isUnfilled) return 'gap';
  // A kind that has found data for itself knows its way.
  if (!page || links.some(({ via }) => via === 'data')) return undefined;
  const { itemRole, usualFields, onwardRoles = [] } = kind.rules ?? {};
  if (drafts.length === 0 && !usualFields && scriptOnlyWarning(page, page.text)) return 'shell';
  if (!usualFields || (drafts.length > 0 && warning?.reason !== 'no-body')) return undefined;
  const gaps = gapsOf(page);
  if (!gaps) return undefined;
  if (gaps.isBare && gaps.hasEmptyTitle && (drafts.length > 0 || role === itemRole)) return 'gap';
  if (drafts.length > 0) return gaps.isBare && (gaps.isFilledHere || gaps.hasNamedHolder) ? 'gap' : undefined;
  const itemLinks = links.filter((link) => link.role === itemRole).length;
  const hasPager = links.some((link) => link.via === 'next' || (link.role && link.role === onwardRoles[0]));
  const signs = [
    gaps.hasEmptyPager,
    gaps.isFilledHere,
    gaps.hasRowTemplate,
    gaps.asksForPages && !hasPager,
    gaps.isBare && ((gaps.hasHolder && itemLinks < WORKING_LINKS) || (gaps.endsInBlank && itemLinks === 0)),
  ].filter(Boolean).length;
  return signs > 1 ? 'blank' : signs > 0 ? 'gap' : undefined;
}
