import { digest } from '../digest.ts';
import { canonicalUrl, readablePath } from '../http/urls.ts';
import { remembering } from '../remembering.ts';

/** Leaves room for a hash and an extension under the common limit of 255 bytes. */
const MAX_NAME_BYTES = 120;

/** Crawled text as one file name that is safe on Linux, macOS, Windows and S3. */
export function safeName(text: string, fallback: string, unsafe = /[^\p{L}\p{M}\p{N}_.()-]+/gu): string {
  const cleaned = text.normalize().replace(unsafe, '_');
  const cut = Buffer.from(cleaned)
    .subarray(0, MAX_NAME_BYTES)
    .toString()
    .replace(/\ufffd$/, '');
  const name = cut.replace(/^[-_. ]+|[_. ]+$/g, '');
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name) ? `_${name}` : name || fallback;
}

/** The same for a name that people read, such as a species: it keeps inner spaces and apostrophes. */
export const safeLabel = (text: string, fallback: string): string =>
  safeName(text.replace(/\s+/g, ' '), fallback, /[^\p{L}\p{M}\p{N}_.()' -]+/gu);

const hostFolderOf = remembering((host) => safeName(host, 'host'));

const root = (project: string): string => `projects/${project}/`;

/** Where things are in the data folder and in the bucket. */
export const layout = {
  root,
  report: (project: string): string => `${root(project)}report.html`,
  runReports: (project: string): string => `${root(project)}reports/`,
  runReport: (project: string, run: string): string => `${layout.runReports(project)}${run}.html`,
  /** The page that describes a folder. */
  index: (folder: string): string => `${folder}index.html`,
  export: (project: string, path: string): string => `${root(project)}exports/${path}`,

  /** The folder of the project that holds this key. */
  folderOf: (key: string): string => `${key.split('/', 3).join('/')}/`,
  /** A downloaded file. `typeFolder` is the folder of its file type. */
  file: (project: string, typeFolder: string, folder: string, name: string): string =>
    `${root(project)}${typeFolder}/${safeLabel(folder, 'unknown')}/${name}`,
  rawFolder: (project: string): string => `${root(project)}raw/`,
  isRaw: (project: string, key: string): boolean =>
    key.startsWith(layout.rawFolder(project)) && /-[\da-f]{16}\.\w+\.gz$/.test(key),
  raw(project: string, url: URL, contentHash: string, extension: string): string {
    const canonical = canonicalUrl(url);
    const { pathname, search, hash } = new URL(canonical);
    const name = safeName(readablePath(pathname.replace(/\.(html?|xml|txt)$/, '') + search + hash), 'index');
    return `${layout.rawFolder(project)}${hostFolderOf(url.host)}/${name}-${digest(canonical + contentHash).slice(0, 16)}.${extension}.gz`;
  },
  segment: (project: string, { host }: URL, run: string, token: string): string =>
    `${layout.rawFolder(project)}${hostFolderOf(host)}/${run}-${digest(token).slice(0, 16)}.warc.gz`,
  release: (project: string, tag: string): string => `${root(project)}releases/${tag}/`,
  /** The engine's own files, which are of no use to a reader. */
  internal: (project: string): string => `${root(project)}.internal/`,
  definition: (project: string, hash: string): string => `${layout.internal(project)}definitions/${hash}.json.gz`,
  largeRecord: (project: string, name: string): string => `${layout.internal(project)}records/${name}.json.gz`,
  robots: (project: string, hash: string): string => `${layout.internal(project)}robots/${hash}.json.gz`,
  metUrls: (project: string, hash: string): string => `${layout.internal(project)}met/${hash}.txt.gz`,
  derivedFolder: (project: string): string => `${layout.internal(project)}derived/`,
  /** What was made of a stored file, such as its clips. `recipe` stands for the way in which it was made. */
  derived: (project: string, sha256: string, recipe: string): string =>
    `${layout.derivedFolder(project)}${sha256}-${recipe}/`,
  parts: (project: string, owner: string): string => `${layout.internal(project)}parts/${owner}/`,
};
