import { digest } from '../digest.ts';
import { perProject } from './per-project.ts';
import { modulesDigestOf } from './schema.ts';

/** Raise this when a release reads pages differently. Each project's next run then reads its raw copies again. */
const EDITION = 3;

/**
 * Settings that cannot change the records or the links that a raw copy gives. Any other is taken to do so. A kind that
 * puts sites' names on its records has them in its own basis.
 */
const BESIDE_THE_POINT = new Set(
  [
    '$schema siteName notes owner written schedule exports translate terms seeds plugins privateHosts certificates',
    'seedNames politeness headers cookies tls maxPages defer pageBytes fileBytes timeoutMs',
  ].flatMap((names) => names.split(' ')),
);

const pertinent = (settings: object): [string, unknown][] =>
  Object.entries(settings)
    .filter(([name, value]) => value !== undefined && !BESIDE_THE_POINT.has(name))
    .sort(([a], [b]) => a.localeCompare(b, 'en'));

/** The digest of the settings under which a project's pages are read. */
export const readingSettingsOf = perProject((project) => {
  const { scope, limits, download, sites, seedUrls } = project;
  const bySite = Object.entries(sites).map(([host, own]) => [host, ...pertinent(own)]);
  const settings = {
    ...project,
    scope: pertinent(scope),
    limits: pertinent(limits),
    download: pertinent(download),
    sites: bySite.filter(({ length }) => length > 1),
    seedUrls: [...new Set(seedUrls.map((url) => new URL(url).host))].sort(),
    modules: modulesDigestOf(project),
  };
  return digest(JSON.stringify([EDITION, pertinent(settings)]));
});
