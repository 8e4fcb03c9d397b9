import type { Element } from 'domhandler';
import { z } from 'zod';
import type { ReferrerPolicy } from '../http/referrer.ts';
import type { Fields, Slots } from '../json.ts';

/** What the download stage is to do with a record's URL. */
export interface FileOrder {
  /** The name of its kind's file type, or `any`. */
  accepts: string;
  /** The file's folder and its name without extension. By default its host, and the name that the server gives. */
  folder?: string;
  name?: string;
  /** That of the page which names it. */
  referrerPolicy?: ReferrerPolicy;
}

/** A record as extraction gives it, before it is stored. */
export interface Draft {
  url: string;
  /** By default the digest of the URL's canonical form. It starts with a hex digit. Records are kept in id order. */
  id?: string;
  /** Names by which its source knows a file at any address, such as a feed's guid. */
  aliases?: string[];
  /** The record's kind, where it is not the project's. */
  kind?: string;
  fields: Fields;
  /** On a page of several records, an element of this one's own row, card or post. Rules apply within that. */
  element?: Element;
  /** Kept with the record, and never shown. */
  notes?: Slots;
  /** Records with the same content are one record. Without it, a record is never taken for a duplicate. */
  content?: string;
  /** Text by which near duplicates are found, and what becomes of the later one. */
  similar?: { text: string; action: 'mark' | 'drop' };
  /** The URL of the page that this one names as its main edition. If that page gives the same record, it stands for both. */
  editionOf?: string;
  file?: FileOrder;
  /** It is not to be shown, downloaded or translated. One that is stored already keeps its other layers. */
  withheld?: boolean;
  /** A new record starts as left out, for this reason, until a review lets it in. */
  leftOut?: string;
  /** For one page of a record that is split over several: the address that they share, and this page's place. */
  part?: { stem: string; number: number; isLast: boolean };
  /** The id of the record that it is a picture or an attachment of. */
  owner?: string;
  /** When several pages give the same record, the draft with the lowest rank wins. */
  rank?: number;
  /**
   * For a record that several pages build together: what this draft and the stored record make. It must give the same
   * result in whatever order, and however often, the pages come.
   */
  merge?(stored: {
    fields: Fields;
    notes: Slots;
  }): Pick<Draft, 'fields' | 'notes' | 'content' | 'similar' | 'withheld'>;
}

/** Fields as a plug-in stores them. */
export const fieldsSchema = z.custom<Fields>((value) => typeof value === 'object' && value !== null);
