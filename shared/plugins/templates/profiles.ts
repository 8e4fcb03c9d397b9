// What is known of programs by name. A profile only saves requests and settles what a small site could not teach.
import type { PageHooks } from '../../contract/page-hooks.ts';
import type { Plugin } from '../../contract/plugin.ts';
import type { TemplatesProject } from './settings.ts';

interface Profile {
  /** Matches its pages' `generator`. */
  generator: RegExp;
  /** Matches the path and query of links that only show its content again, or its workings. */
  workings: RegExp;
  /** Matches the classes of the `body` of its pages that are no documents. */
  listings?: RegExp;
}

const PROFILES: Record<string, Profile> = {
  DokuWiki: {
    generator: /^DokuWiki/,
    workings: /[?&](?:do=(?!index|show|&|$)|rev=)|\/lib\/exe\/|\/_(?:detail|export)\//,
  },
  MediaWiki: {
    generator: /^MediaWiki/,
    workings:
      /[?&](?:action=(?!view)|title=$|oldid=|diff=|printable=|redirect=no)|[/=]Special:(?!AllPages|Categories|PrefixIndex|NewPages|SpecialPages)|\/(?:api|load|rest)\.php/,
    listings: /\b(?:ns-special|ns-14)\b/,
  },
  WordPress: {
    generator: /^WordPress/,
    workings: /\/wp-(?:json|admin)\/|\/(?:wp-login|xmlrpc)\.php|[?&]rest_route=|\/(?:embed|trackback)\/$/,
    listings: /(?<![\w-])(?:archive|search|blog)(?![\w-])/,
  },
  'Z-BlogPHP': { generator: /^Z-BlogPHP/, workings: /\/zb_system\// },
};

/** Both tags stand near the top of a page. */
const HEAD_BYTES = 65_536;
const GENERATOR = /<meta name=["']generator["'] content=["']([^"']{1,80})/i;
/** How far that tag reaches on either side of the start of its name. */
const TAG = { before: 12, after: 100 };
const BODY_CLASSES = /<body[^<>]{0,200}? class=["']([^"']{0,1000})/i;

/** What the profile of a page's program says of it. */
interface PageProfile {
  isListing: boolean;
  isWorkings(url: URL): boolean;
}

/** It is read from the bytes, so that it needs no parse. */
function profileOf(bytes: Uint8Array): PageProfile | undefined {
  const head = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, HEAD_BYTES));
  const named: string[] = [];
  for (let at = head.indexOf('generator'); at >= 0; at = head.indexOf('generator', at + 1))
    named.push(GENERATOR.exec(head.toString('latin1', Math.max(0, at - TAG.before), at + TAG.after))?.[1] ?? '');
  const profile = Object.values(PROFILES).find(({ generator }) => named.some((name) => generator.test(name)));
  return (
    profile && {
      isListing: profile.listings?.test(BODY_CLASSES.exec(head.toString('latin1'))?.[1] ?? '') ?? false,
      isWorkings: ({ pathname, search }) => profile.workings.test((pathname + search).replaceAll('%3A', ':')),
    }
  );
}

const profiles = new WeakMap<Uint8Array, PageProfile | undefined>();

const hooks = (): PageHooks => ({
  needsNoParse: true,
  prepare({ bytes }) {
    const profile = profileOf(bytes);
    profiles.set(bytes, profile);
    return { isListing: profile?.isListing };
  },
  async refine({ bytes, url }, reading) {
    const profile = reading.isPage ? profiles.get(bytes) : undefined;
    if (!profile) return reading;
    const links = reading.links.map((link) => {
      const to = new URL(link.url);
      return to.host === url.host && profile.isWorkings(to) ? { ...link, skip: link.skip ?? 'workings' } : link;
    });
    return { ...reading, links };
  },
});

export const profilesPlugin: Plugin = {
  name: 'profiles',
  appliesTo: ({ profiles }: TemplatesProject) => profiles !== false,
  open: hooks,
  prepareAlone: async (_, { bytes }) => ({ isListing: profileOf(bytes)?.isListing }),
  reasons: { workings: ['A page for editing or administration', '编辑或管理页面', 'profiles'] },
};
