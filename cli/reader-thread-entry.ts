import { parentPort, workerData } from 'node:worker_threads';
import { type Reading, read } from '../shared/contract/extract.ts';
import type { Extractor } from '../shared/contract/extractor.ts';
import type { PlainBody } from '../shared/engine/engine.ts';
import { articleExtractor } from '../shared/kinds/article/extract/extractor.ts';
import { pageExtractor } from '../shared/kinds/page/extract/extractor.ts';
import { packedAtOnce } from '../shared/platform/packed-blobs.ts';

/** Loading every plug-in would double the thread's memory, so the caller parses the pages of any other kind. */
const PLAIN_KINDS: Record<string, Extractor> = { page: pageExtractor, article: articleExtractor };

const backlog: Int32Array = workerData;

async function readPlainly({ bytes, source, reader, isToBePacked }: PlainBody): Promise<Reading | undefined> {
  const extractor = PLAIN_KINDS[reader.kind];
  if (!extractor) return undefined;
  const url = new URL(source.url);
  const { page, links, ...rest } = await read(bytes, { ...source, url }, { ...reader, extractor });
  // Plug-ins look at the parse of a page that gave no record, or a doubtful one.
  if (page && (rest.drafts.length === 0 || rest.warning || rest.asksToSignIn)) return undefined;
  // A copy, since a view of zlib's buffer would send all of that.
  const packed = isToBePacked ? new Uint8Array(packedAtOnce(bytes)) : undefined;
  return { ...rest, packed, links: links.map(({ element: _, ...link }) => link) };
}

let line: Promise<unknown> = Promise.resolve();
parentPort?.on('message', (body: PlainBody) => {
  line = line.then(async () => {
    // An error loses its class on the way back, so the caller parses that page again, and gets the error itself.
    parentPort?.postMessage(await readPlainly(body).catch(() => undefined));
    Atomics.sub(backlog, 0, body.bytes.length);
  });
});
