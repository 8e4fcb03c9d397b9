import { buffer } from 'node:stream/consumers';
import { tooManyBytes } from '../../documents/faults.ts';
import { LIMITS } from '../../documents/limits.ts';
import { readDocument } from '../../documents/read.ts';
import { containerOf, DOCUMENT_NAME } from '../../documents/signature.ts';
import { misreadingIn } from '../../documents/wrong-maps.ts';
import type { Turn } from '../../engine/turn.ts';
import type { Failure } from '../../errors.ts';
import { decode } from '../../html/decode.ts';
import { textOfLines } from '../../html/main-text/main-text.ts';
import { outlineOf } from '../../html/outline.ts';
import { DOCUMENT_ELEMENTS, Page } from '../../html/page.ts';
import { say } from '../../messages/crawling.ts';
import { projectsOf } from '../../projects/registry.ts';
import type { FileFacts } from '../../records/record.ts';
import { isMarkup } from './inspect.ts';

type DocumentText = Pick<FileFacts, 'body' | 'unread' | 'warning'>;

const NO_FORMAT: Failure = {
  reason: 'document-unsupported',
  message: say('document-format-unknown'),
};

const faultOf = (failure: Failure | undefined): DocumentText =>
  failure ? { unread: failure.reason, warning: failure.message } : {};

/** A ZIP archive may be a document whose first bytes did not show it. */
export const mayBeDocument = (format: string): boolean => format === 'zip' || DOCUMENT_NAME.test(`.${format}`);

function textOfMarkup(markup: string, url: string): string {
  return textOfLines(outlineOf(new Page(markup, new URL(url), 'utf-8', 'html', DOCUMENT_ELEMENTS)).lines);
}

async function textOfFile({ engine, signal }: Turn, url: string, facts: FileFacts): Promise<DocumentText> {
  const isArchive = facts.format === 'zip';
  if (facts.bytes > LIMITS.bytes) return isArchive ? {} : faultOf(tooManyBytes());
  const stream = await engine.blobs.get(facts.file);
  if (!stream) return {};
  const bytes = await buffer(stream);
  // Offices publish the web pages that Word and Excel save under those programs' extensions.
  if (!containerOf(bytes) && isMarkup(bytes)) return { body: textOfMarkup(decode(bytes, {}).text, url) };
  const reading = await readDocument(bytes, { signal });
  if (reading.status === 'read') {
    const body = textOfMarkup(reading.markup, url);
    return { body, ...faultOf(reading.warning ?? misreadingIn(body, reading.format)) };
  }
  return isArchive ? {} : faultOf(reading.status === 'other' ? NO_FORMAT : reading.failure);
}

/** A first run skips its closing jobs. They are what judges an article by its attachment, and translates the new text. */
async function closeAgain({ engine, project, run }: Turn): Promise<void> {
  if (!run.closed) return;
  await projectsOf(engine).change(project.name, (entry) =>
    entry?.run?.closed ? { ...entry, run: { ...entry.run, closed: undefined } } : undefined,
  );
}

/**
 * Gives a stored attachment its text, or the reason why it has none. It goes by the record's state, so it is safe to
 * repeat. An archive is looked into only when it `isNew`, since that leaves no mark.
 */
export async function readAttachment(turn: Turn, id: string, isNew: boolean): Promise<void> {
  const { extracted, file: facts } = (await turn.records.get(id)) ?? {};
  if (!extracted || typeof facts !== 'object' || !mayBeDocument(facts.format)) return;
  const isSettled = facts.body !== undefined || (facts.unread !== undefined && facts.unread !== 'document-too-slow');
  if (isSettled || (facts.format === 'zip' && !isNew)) return;
  const text = await textOfFile(turn, extracted.url, facts);
  if (Object.keys(text).length === 0) return;
  await closeAgain(turn);
  const { unread: _, warning: __, ...file } = facts;
  await turn.records.change(id, (record) =>
    typeof record?.file === 'object' && record.file.sha256 === facts.sha256
      ? { ...record, file: { ...file, ...text } }
      : undefined,
  );
}
