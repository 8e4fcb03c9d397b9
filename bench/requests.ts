// How soon a first crawl of each recorded site has its articles: node bench/requests.ts [recording...]
// The counts include robots.txt, sitemaps, feeds and redirects. SHOW=1 lists the requests, with + before each article.
import '../test/support/loopback-only.ts';
import { ARTICLE_SITES, recording, requestsUntil } from '../test/support/recordings.ts';
import { crawler } from '../test/support/workspace.ts';

/** Long enough for a page to be read before the next request, as at the default delay of a second. */
const DELAY_MS = 100;
/** Links of equal rank go by the digest of their URLs. Each crawl has another port, and so another order. */
const CRAWLS = 5;

async function measure(name) {
  using site = await recording(name);
  using nuthatch = await crawler();
  await nuthatch.crawl({ ...site.settings, politeness: { delayMs: DELAY_MS } });
  const records = await nuthatch.records();
  const { requests, articles, paths } = requestsUntil(0.95, site, records);
  const { log } = site.replay;
  if (process.env.SHOW) console.log(log.map(({ url }) => (paths.has(url) ? '+' : '') + url).join(' '));
  return {
    size: paths.size,
    early: requests / articles,
    all: log.length / paths.size,
    score: site.score(records).score,
  };
}

console.log('| Site | Articles | Until 95%, median | Worst | To the end | Lowest score |\n|---|--:|--:|--:|--:|--:|');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ARTICLE_SITES) {
  const crawls = await Promise.all(Array.from({ length: CRAWLS }, () => measure(name)));
  crawls.sort((a, b) => a.early - b.early);
  const [median, worst] = [crawls[Math.floor(CRAWLS / 2)], crawls[CRAWLS - 1]];
  const figures = [median.early, worst.early, median.all, Math.min(...crawls.map(({ score }) => score))];
  console.log(`| ${[name, median.size, ...figures.map((figure) => figure.toFixed(2))].join(' | ')} |`);
}
