import type { Instant } from '../../domain/names.js';
import { CHECKPOINT_TAG } from '../api/proof-routes.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { Tally } from './ledger.js';
import { isSignatureOf } from './signatures.js';

/** A signed statement of what the log held at one time. It is one line of words, so that it survives any log or mail. */
export interface Checkpoint extends Tally {
  readonly text: string;
  readonly installation: string;
  readonly at: Instant;
  readonly publicKey: string;
  readonly isSigned: () => boolean;
}

const WORDS = [
  '[\\da-f-]{36}',
  '[\\dT:.-]{23}Z',
  '\\d{1,15}',
  '[\\da-f]{64}',
  '[\\da-f]{64}',
  '[\\w-]{43}',
  '[\\w-]{86}',
];
const CHECKPOINT = new RegExp(`${CHECKPOINT_TAG}(?:${WORDS.map((word) => `\\s+(${word})`).join('')})?`, 'g');

export function signCheckpoint(keys: KeyRing, at: Instant, { events, hash, last }: Tally): string {
  const statement = [CHECKPOINT_TAG, keys.installationId, at, events, hash, last].join(' ');
  const { publicKey, signature } = keys.sign(statement);
  return `${statement} ${publicKey} ${signature}`;
}

/** Every checkpoint in the text, whatever stands around them. One that is cut short or garbled is undefined. */
export const checkpointsIn = (text: string): (Checkpoint | undefined)[] =>
  [...text.matchAll(CHECKPOINT)].map(
    ([, installation, at = '', events, hash = '', last = '', publicKey = '', signature = '']) => {
      if (installation === undefined) return undefined;
      const statement = [CHECKPOINT_TAG, installation, at, events, hash, last].join(' ');
      const isSigned = () => isSignatureOf(statement, { publicKey, signature });
      const text = `${statement} ${publicKey} ${signature}`;
      return { text, installation, at: at as Instant, events: Number(events), hash, last, publicKey, isSigned };
    },
  );

export const isSignedBy = (keys: KeyRing, checkpoint: Checkpoint): boolean =>
  checkpoint.installation === keys.installationId &&
  keys.publicKeys.includes(checkpoint.publicKey) &&
  checkpoint.isSigned();
