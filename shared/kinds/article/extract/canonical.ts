import type { Page } from '../../../html/page.ts';
import { canonicalUrl } from '../../../http/urls.ts';
import type { PageMetadata } from './declared.ts';

/** The first label of a host that serves another edition of the same site. */
const EDITION = /^(?:www\d?|m|mobile?|wap|3g|touch|amp|print)\./;

/** The address that a page names as its canonical one, on whatever site. */
export function canonicalOf(page: Page): URL | undefined {
  const link = page.named('link').find(({ attribs }) => /\bcanonical\b/i.test(attribs.rel ?? ''));
  return link?.attribs.href ? page.resolve(link.attribs.href) : undefined;
}

/** What a page's site may be called: by its tags, and by its hosts with and without their endings. */
export function siteNamesOf(page: Page, declared: PageMetadata): string[] {
  const hosts = [page.url, canonicalOf(page) ?? page.url].map(({ hostname }) => hostname.replace(EDITION, ''));
  return [
    ...declared.meta('og:site_name SiteName application-name'),
    ...declared.linked('publisher'),
    ...hosts.flatMap((host) => [host, ...host.split('.', 1)]),
  ];
}

/** The other page of its site of which a page says that it is an edition, such as the one for phones or for print. */
export function mainEditionOf(page: Page): string | undefined {
  const named = canonicalOf(page);
  if (named?.host.replace(EDITION, '') !== page.url.host.replace(EDITION, '')) return undefined;
  const url = new URL(named);
  // Templates go on naming http addresses long after their site has begun to redirect them.
  if (page.url.protocol === 'https:') url.protocol = 'https:';
  return canonicalUrl(url) === canonicalUrl(page.url) ? undefined : url.href;
}
