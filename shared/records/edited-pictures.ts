// A picture that a person has taken out or uploaded is in the dataset only while an article shows it. So are the
// pictures and attachments of a deleted article.

import { concurrently } from '../concurrently.ts';
import { unsignedUrl } from '../http/signed-urls.ts';
import { KeySet } from '../key-set.ts';
import { Collection } from '../platform/collection.ts';
import type { Ports } from '../platform/ports.ts';
import { filesIn, isVisible, picturesOf, recordIdOf, type StoredRecord, viewOf } from './record.ts';
import { RecordStore } from './store.ts';
import { isUpload } from './uploads.ts';

/** The files that edits and deletions have added or removed, by the ids of their addresses. */
export const editedPicturesOf = ({ table }: Ports, project: string): Collection<true> =>
  new Collection(table, `edited-pictures#${project}`);

const idOf = (url: string): string => recordIdOf(unsignedUrl(url));

export const noteEditedPicture = (ports: Ports, project: string, url: string): Promise<boolean> =>
  editedPicturesOf(ports, project).put(idOf(url), true);

const attachmentsOf = (record: StoredRecord): string[] => filesIn(viewOf(record).attachments).map(({ url }) => url);

/** Call before a record is deleted. */
export const noteFilesOf = (ports: Ports, project: string, record: StoredRecord): Promise<void> =>
  concurrently([...picturesOf(viewOf(record)), ...attachmentsOf(record)], (url) =>
    noteEditedPicture(ports, project, url),
  );

/**
 * Gives the function that withdraws unused pictures. It reads all records, but only where a picture has been edited.
 * In a project of more than `maxRecords` it gives up, and withdraws nothing.
 */
export async function unusedPictureJudge(
  ports: Ports,
  project: string,
  maxRecords = Infinity,
): Promise<(record: StoredRecord) => StoredRecord> {
  const edited = new Set(await Array.fromAsync(editedPicturesOf(ports, project).scan(), ({ id }) => id));
  if (edited.size === 0) return (record) => record;
  const used = new KeySet();
  let count = 0;
  for await (const record of new RecordStore(ports, project).scan()) {
    if (++count > maxRecords) return (each) => each;
    const collected = picturesOf(viewOf({ ...record, edits: undefined }));
    const listed = record.edits?.images ? picturesOf(record.edits) : undefined;
    // A picture that the site has added since is not in an edited list either.
    if (listed && !record.deleted) for (const url of collected) edited.add(idOf(url));
    // `prune` removes the file of an unused picture, and an upload cannot be fetched again if its article comes back.
    for (const url of listed ?? collected)
      if (isVisible(record) || (isUpload(url) && !record.deleted)) used.add(idOf(url));
    for (const url of isVisible(record) ? attachmentsOf(record) : []) used.add(idOf(url));
  }
  const isUnused = (id: string): boolean => edited.has(id) && !used.has(id);
  return (record) =>
    (record.order ?? record.file) && isUnused(idOf(record.extracted.url)) ? { ...record, withdrawn: true } : record;
}
