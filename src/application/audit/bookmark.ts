import { createHmac, timingSafeEqual } from 'node:crypto';
import type { KeyRing } from '../ports/key-ring.js';
import type { LedgerState } from './ledger.js';

/** How far the follower has come. It goes on from here, so nobody without the newest keys may be able to write one. */
export interface Bookmark {
  readonly ledger: LedgerState;
  /** The newest checkpoint, and how many events it covers. */
  readonly signed?: { readonly checkpoint: string; readonly events: number } | undefined;
}

const macOf = (keys: KeyRing, json: string): Buffer =>
  createHmac('sha256', keys.derive('bookmark')).update(json).digest();

/** During a rotation it is written for both rings, since either may be the one that a crash leaves. */
export function writeBookmark(bookmark: Bookmark, rings: readonly KeyRing[]): string {
  const json = JSON.stringify(bookmark);
  return `${rings.map((keys) => macOf(keys, json).toString('hex')).join(' ')}\n${json}`;
}

export function readBookmark(keys: KeyRing, text: string): Bookmark | undefined {
  const [macs = '', json = ''] = text.split('\n');
  const expected = macOf(keys, json);
  const isOurs = (mac: Buffer) => mac.length === expected.length && timingSafeEqual(mac, expected);
  return macs.split(' ').some((mac) => isOurs(Buffer.from(mac, 'hex'))) ? (JSON.parse(json) as Bookmark) : undefined;
}
