// Each page of a listing has an address of its own in the ledger, though its request may differ only in its body.
import { digest } from '../../../digest.ts';
import type { BrowserRequest } from '../../../http/browser/browser.ts';
import type { Listing } from '../settings.ts';
import { PLACEHOLDER } from './placeholder.ts';

const MARK = /[?&]nuthatch_listing=([\w-]+)\.(\d+)$/;

/** The request for a listing's page. `index` counts from 0. */
export function requestOf(listing: Listing, index: number): BrowserRequest {
  const { form, json, from, start = 1, step = 1, method = form || json !== undefined ? 'POST' : 'GET' } = listing;
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (_, more = '0') => String(start + index * step + Number(more)));
  const url = new URL(fill(listing.url));
  url.hash = '';
  const fields = new URLSearchParams(
    Object.entries(form ?? {}).flatMap(([name, values]) => [values].flat().map((value) => [name, fill(String(value))])),
  );
  const headers: Record<string, string> = { accept: '*/*', referer: from?.split('#')[0] ?? `${url.origin}/` };
  let body: string | undefined;
  if (json !== undefined) {
    const isNumber = (value: string): boolean => value !== '' && value.replace(PLACEHOLDER, '') === '';
    body = JSON.stringify(json, (_, value: unknown) =>
      typeof value !== 'string' ? value : isNumber(value) ? Number(fill(value)) : fill(value),
    );
    headers['content-type'] = 'application/json';
  } else if (method === 'POST') {
    body = fields.toString();
    headers['content-type'] = 'application/x-www-form-urlencoded; charset=UTF-8';
  } else if (fields.size > 0) url.search += `${url.search && '&'}${fields}`;
  for (const [name, value] of Object.entries(listing.headers ?? {})) headers[name.toLowerCase()] = value;
  if (!headers.referer) delete headers.referer;
  return { url: url.href, headers, body, type: 'data', presses: 0 };
}

export function addressOf(listing: Listing, id: string, index: number): string {
  const { url } = requestOf(listing, index);
  return `${url}${url.includes('?') ? '&' : '?'}nuthatch_listing=${id}.${index + 1}`;
}

/** Which listing's page an address is, if any. */
export function placeIn(address: string): { id: string; index: number } | undefined {
  const [, id, number] = address.includes('nuthatch_') ? (MARK.exec(address) ?? []) : [];
  return id ? { id, index: Number(number) - 1 } : undefined;
}

/** How its rows are read is left out, so that raw copies can be read again another way. */
export const idOfWritten = (listing: Listing): string =>
  digest(JSON.stringify([requestOf(listing, 0), requestOf(listing, 1)].map(({ url, body }) => [url, body]))).slice(
    0,
    8,
  );
