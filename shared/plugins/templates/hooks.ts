import type { PageHooks } from '../../contract/page-hooks.ts';
import type { HostServices, Services } from '../../contract/services.ts';
import { digest } from '../../digest.ts';
import type { SiteLayout } from '../../html/templates/layout.ts';
import { entryIdOf } from '../../records/ledger.ts';
import { learnSite } from './learn-site.ts';
import { addCandidate, isSampled, noCandidates, pagesIn, sampleOf } from './sample.ts';
import { FIRST_PAGES, type LearnedSite, SITES } from './state.ts';

/** A new site is first learned once its lane has read this share of a sample, so that few of its pages are read twice. */
const EARLY_SHARE = 0.5;
const MAX_REMEMBERED = 2000;

interface KnownSite {
  isLearned: boolean;
  layout?: SiteLayout;
  /** For each template, the digest of it, of those before it and of the site's names. The last is that of the whole layout. */
  bases: string[];
}

function knownOf(site: LearnedSite | undefined): KnownSite {
  const layout = site?.lesson.layout;
  const isEmpty = Object.values(layout ?? {}).every((list) => !list?.length);
  if (!layout || isEmpty) return { isLearned: site !== undefined, bases: [] };
  const { templates, titleStarts, titleEnds } = layout;
  const parts = [...templates.map((_, at) => [templates.slice(0, at + 1), titleStarts, titleEnds]), layout];
  return { isLearned: true, layout, bases: parts.map((part) => digest(JSON.stringify(part)).slice(0, 6)) };
}

/** Hands each page's extractor the layout of its site. */
export function templatesHooks(services: Services, host?: HostServices): PageHooks {
  const { learner } = services.kind;
  const table = services.table(SITES);
  const sites = new Map<string, Promise<KnownSite>>();
  const readBy = new WeakMap<object, KnownSite>();
  const firstPages = host?.recall(FIRST_PAGES) ?? noCandidates();
  let isLearning = false;

  function siteAt({ host: name }: URL): Promise<KnownSite> {
    const site = sites.get(name) ?? table.get(name).then(knownOf);
    if (sites.size > MAX_REMEMBERED) sites.clear();
    sites.set(name, site);
    return site;
  }

  return {
    needsNoParse: true,
    basesAt: async (url) => (await siteAt(url)).bases,

    async prepare(fetched) {
      const site = await siteAt(fetched.url);
      readBy.set(fetched, site);
      return { layout: site.layout };
    },
    async refine(fetched, reading) {
      return { ...reading, basis: readBy.get(fetched)?.bases.at(reading.template ?? -1) };
    },
    async after({ work }, outcome) {
      const url = new URL(work.url);
      const isPage = outcome.status === 'stored' || outcome.status === 'unchanged';
      if (!learner || !isPage || url.host !== host?.host || (await siteAt(url)).isLearned) return outcome;
      if (isLearning) return outcome;
      addCandidate(firstPages, entryIdOf('crawl', url), url, learner.sampleSize);
      isLearning = pagesIn(firstPages) >= (learner.firstPages ?? learner.sampleSize * EARLY_SHARE);
      host.remember(FIRST_PAGES, isLearning ? noCandidates() : firstPages);
      if (!isLearning) return outcome;
      const entries = (await services.urls.byIds(sampleOf(firstPages, learner.sampleSize))).filter(isSampled);
      const learning = learnSite(services, learner, entries).then(async (learned) => {
        await table.change(url.host, (earlier) => (earlier ? undefined : learned));
        return knownOf(learned);
      });
      sites.set(url.host, learning);
      await learning;
      return outcome;
    },
  };
}
