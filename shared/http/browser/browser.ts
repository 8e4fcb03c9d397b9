// What the engine needs of a browser. It has no network of its own: its caller answers every request that a page makes.

export interface BrowserRequest {
  url: string;
  /** Its own headers, without cookies and those that only describe the connection. */
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  /** `navigation` is where the page would have gone next. It is reported, and never answered. */
  type: 'script' | 'data' | 'navigation';
  /** How often the pager had been pressed by then. */
  presses: number;
}

const NOT_ITS_OWN =
  /^(cookie|host|connection|keep-alive|content-length|transfer-encoding|te|expect|user-agent|accept-encoding|(sec|proxy|if)-.*|upgrade.*)$/;

/** Whether a header, named in lower case, belongs in a `BrowserRequest`. */
export const isOwnHeader = (name: string): boolean => !NOT_ITS_OWN.test(name);

export interface BrowserResponse {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array;
}

/** Returns undefined to refuse the request, which the page then sees fail. If it throws, so does `show`. */
export type Answerer = (request: BrowserRequest) => Promise<BrowserResponse | undefined>;

export interface BrowserTask {
  /** Only tasks of one owner may share a tab, and so what a site stores in it. */
  owner: string;
  url: string;
  html: string;
  /** The page's Referrer-Policy header. */
  referrerPolicy?: string;
  userAgent: string;
  /** Those that the page's scripts may read. */
  cookies: { name: string; value: string }[];
  /** The most times to press the pager. It stops sooner once that shows no new link. */
  presses: number;
  /** How long the page's scripts may take, apart from the time in which they wait for answers. */
  limitMs: number;
  maxLength: number;
}

export interface Shown {
  /** Where the page's scripts have left its address. */
  url: string;
  /** The page before any press, without its scripts. */
  html: string;
  /** For each press, the markup of the links that it brought. */
  pressed: string[];
  /** The pager could be pressed again. */
  hasMore: boolean;
  navigation?: BrowserRequest;
}

/** Its faults are `WorkError`s: `no-browser`, `render-timeout`, `render-crashed`, `render-dialogs` and `too-large`. */
export interface Browser {
  show(task: BrowserTask, answer: Answerer, signal: AbortSignal): Promise<Shown>;
  close(): Promise<void>;
}
