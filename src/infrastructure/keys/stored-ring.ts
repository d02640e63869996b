import type { SealedStore } from '../../application/ports/sealed-store.js';
import { StartupError } from '../startup-error.js';
import { decrypt, encrypt } from './cipher.js';
import type { RingContents } from './ring-contents.js';

export const RING_SLOT = 'key-ring';

/** The master key is used for nothing but this. */
export const wrap = (ring: RingContents, masterKey: Buffer): Buffer =>
  encrypt(masterKey, JSON.stringify(ring), RING_SLOT);

export function unwrap(stored: Uint8Array, masterKey: Buffer): RingContents | undefined {
  const contents = decrypt(masterKey, stored, RING_SLOT);
  return contents === undefined ? undefined : (JSON.parse(contents) as RingContents);
}

export async function replaceRing(store: SealedStore, stored: Uint8Array | undefined, next: Uint8Array): Promise<void> {
  if ((await store.swapSlot(RING_SLOT, stored, next)) === 'conflict') {
    throw new StartupError('Another process has changed the keys meanwhile');
  }
}
