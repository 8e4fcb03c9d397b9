import type { Outcome, Quota } from '../../contract/requests.ts';
import type { Task } from '../../engine/settle.ts';
import type { UrlHandler } from '../../engine/stages.ts';
import type { Turn } from '../../engine/turn.ts';
import { WorkError } from '../../errors.ts';
import { discardBody } from '../../http/body.ts';
import { PASSING } from '../../http/faults.ts';
import { canonicalUrl } from '../../http/urls.ts';
import { conditionalHeaders } from '../../http/validators.ts';
import { textIn } from '../../json.ts';
import { say } from '../../messages/crawling.ts';
import { PortError, type Ports } from '../../platform/ports.ts';
import { scopeOf } from '../../projects/scope.ts';
import { isAttached, type StoredRecord, viewOf } from '../../records/record.ts';
import { fileMetadataOf } from '../../records/stored-files.ts';
import { BlockWatch } from '../requests/blocks.ts';
import { isWithinQuotas, quotasOf, spend } from '../requests/quota.ts';
import { Session } from '../requests/session.ts';
import { Visitor } from '../requests/visit.ts';
import { mayBeDocument, readAttachment } from './document-text.ts';
import { fileTypeOf, measure, WrongFile } from './inspect.ts';
import { placeOf, refile } from './placement.ts';
import { swept } from './sweep.ts';
import { Transfer } from './transfer.ts';

/** What all the downloads of one turn share. */
interface Downloads {
  turn: Turn;
  visitor: Visitor;
  watch: BlockWatch;
  quotas: Quota[];
}

/** Whether a record's file is really in the store. */
export const hasFile = async ({ blobs }: Ports, { file }: StoredRecord): Promise<boolean> =>
  typeof file === 'object' && blobs.has(file.file);

/** Publishes a finished transfer, unless the same bytes are stored already, and notes the file on its record. */
async function storeFile(turn: Turn, stored: StoredRecord, transfer: Transfer): Promise<Outcome> {
  const { engine, records } = turn;
  const { writer, heading } = transfer;
  const measures = await measure(() => swept(writer.read()), transfer.type, transfer.extension);
  if (measures.bytes !== writer.size) {
    await transfer.discard();
    throw new WorkError('wrong-length', say('parts-removed'), PASSING);
  }

  const file = await placeOf(turn, stored, { ...measures, fileName: transfer.givenName });
  if (!(await engine.blobs.has(file)))
    await writer.publish(file, fileMetadataOf(viewOf(stored), turn.kind.indexedFields));

  let status: 'stored' | 'unchanged' = 'stored';
  await records.change(stored.extracted.id, (record) => {
    status = typeof record?.file === 'object' && record.file.file === file ? 'unchanged' : 'stored';
    return record && status === 'stored'
      ? { ...record, file: { file, ...measures, fileName: heading.fileName } }
      : undefined;
  });
  await transfer.discard();
  return { status, memory: { etag: heading.etag, lastModified: heading.lastModified } };
}

/** The page or feed that named a record's file, in the site's own spelling where the record has that. */
function pageOf({ origin, extracted }: StoredRecord): string {
  const written = textIn(extracted.pageUrl);
  return URL.canParse(written) && canonicalUrl(written) === origin.page ? written : origin.page;
}

/** Without validators, only a new download shows a change. Offices often replace a document, but seldom a picture or a sound. */
const isWorthComparing = ({ run }: Turn, { file }: StoredRecord): boolean =>
  !run.purpose && (run.isFull === true || (typeof file === 'object' && mayBeDocument(file.format)));

async function fetchFile(
  { turn, visitor, watch, quotas }: Downloads,
  { work, entry }: Task,
  record: StoredRecord,
  transfer: Transfer,
): Promise<Outcome> {
  if (transfer.isComplete) return storeFile(turn, record, transfer);
  const memory = entry?.memory ?? {};
  // A damaged document may have been cut short on its way, or mended since.
  const isDamaged = typeof record.file === 'object' && record.file.unread === 'document-damaged';
  const isHeld = !isDamaged && (await hasFile(turn.engine, record));
  const condition = transfer.rangeHeaders ?? (isHeld ? conditionalHeaders(memory) : {});
  // A file that its source has given an id never changes.
  const isFixed = record.order?.name !== undefined;
  if (isHeld && (isFixed || (Object.keys(condition).length === 0 && !isWorthComparing(turn, record))))
    return { status: 'unchanged', memory };
  if (!(await isWithinQuotas(turn, quotas))) return { status: 'postponed' };

  const answer = await visitor.visit(
    { ...work, referrerPolicy: record.order?.referrerPolicy },
    {
      refuse: (target) =>
        scopeOf(turn.project).isExcluded(target)
          ? {
              status: 'skipped',
              reason: 'redirect-excluded',
              message: say('leads-out-of-scope', { url: target.href }),
            }
          : undefined,
      prepare: async () => ({
        status: 'ready',
        headers: { accept: transfer.type.accept, 'accept-encoding': 'identity', ...condition },
      }),
      changes: async () => ({ explain: (response) => watch.explain(response) }),
      expected: transfer.rangeHeaders ? [416] : [],
      endless: true,
    },
    pageOf(record),
  );
  if (answer.status !== 'answered') return answer;
  watch.passed();
  if (answer.response.status === 304 && isHeld) {
    await discardBody(answer.response);
    return { status: 'unchanged', memory };
  }
  await transfer.receive(answer.response, watch).finally(() => answer.response.body.destroy());
  return storeFile(turn, record, transfer);
}

async function download(downloads: Downloads, task: Task): Promise<Outcome> {
  const { turn, quotas } = downloads;
  const id = task.work.record ?? '';
  const record = await turn.records.get(id);
  if (!record) return { status: 'skipped', reason: 'no-record', message: say('record-removed') };
  if (canonicalUrl(record.extracted.url) !== canonicalUrl(task.work.url))
    return { status: 'skipped', reason: 'superseded', message: say('record-moved', { url: record.extracted.url }) };
  const transfer = await Transfer.open(turn, new URL(task.work.url), fileTypeOf(turn.kind, record));
  try {
    const outcome = await fetchFile(downloads, task, record, transfer);
    if (outcome.status === 'unchanged') await refile(turn, record);
    const isHeld = outcome.status === 'stored' || outcome.status === 'unchanged';
    if (isHeld && isAttached(record, turn.project.kind)) await readAttachment(turn, id, outcome.status === 'stored');
    return outcome;
  } catch (error) {
    if (error instanceof PortError) {
      // The parts of a file that can never fit would keep the disk full for everything else.
      if (error.diskFull) await transfer.discard();
      throw error;
    }
    const isFinal = !turn.signal.aborted && !(error instanceof WorkError && error.retries > 0);
    if (isFinal) await transfer.discard();
    const progressed = await transfer.suspend();
    if (!(error instanceof WorkError)) throw error;
    if (error instanceof WrongFile) {
      await turn.records.change(id, (current) =>
        current?.file === 'pending' ? { ...current, file: 'rejected' } : undefined,
      );
    }
    // A file that cannot be resumed must not meet one deadline after another for ever.
    const isCutShort = error === turn.signal.reason && !progressed;
    return turn.signal.aborted && !isCutShort
      ? { status: 'postponed' }
      : { status: 'faulted', fault: error, progressed };
  } finally {
    await spend(turn, quotas, 'bytes', transfer.received);
  }
}

export async function openDownloadStage(turn: Turn): Promise<UrlHandler> {
  const session = await Session.open(turn);
  const watch = new BlockWatch({ host: turn.lane.id.host, stop: (failure) => turn.stop(failure) }, turn.project.name);
  const downloads = { turn, quotas: quotasOf(turn), visitor: new Visitor(turn, session), watch };
  return {
    stage: 'download',
    connections: session.connections,
    attempt: (task) => download(downloads, task),
    close: () => session.close(),
  };
}
