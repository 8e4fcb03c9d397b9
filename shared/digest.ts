import { hash, randomBytes } from 'node:crypto';

/** 96 bits of SHA-256: the odds of one collision among a billion URLs are under 1 in 10^11. */
export const digest = (data: string | Uint8Array): string => hash('sha256', data).slice(0, 24);

const TOKEN_LENGTH = 15;
/** Each write of the table takes a token, and asking for random bytes costs the same for many. */
let spare = '';

export function randomToken(): string {
  if (spare.length < TOKEN_LENGTH) spare = randomBytes(TOKEN_LENGTH * 64).toString('hex');
  const token = spare.slice(0, TOKEN_LENGTH);
  spare = spare.slice(TOKEN_LENGTH);
  return token;
}
