import type { EventStore } from '../../application/ports/event-store.js';
import type { KeyRing } from '../../application/ports/key-ring.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';
import { StartupError } from '../startup-error.js';
import { decrypt, encrypt } from './cipher.js';
import { keyRingOf } from './key-ring.js';
import type { MasterKeySource } from './master-key.js';
import { newRing, type RingContents } from './ring-contents.js';

const SLOT = 'key-ring';

/** Unwraps the installation's keys, or makes them on a first start. The master key is used for nothing else. */
export async function openKeyRing(
  sealed: SealedStore,
  events: EventStore,
  masterKey: MasterKeySource,
): Promise<KeyRing> {
  const stored = await sealed.readSlot(SLOT);
  if (!stored) {
    if ((await events.head()) !== undefined) throw new StartupError('The store holds events but not the keys to them');
    // If another start gets there first, its ring is the one that counts.
    await sealed.swapSlot(SLOT, undefined, encrypt(masterKey(true), JSON.stringify(newRing()), SLOT));
    return openKeyRing(sealed, events, masterKey);
  }
  const contents = decrypt(masterKey(false), stored, SLOT);
  if (contents === undefined) throw new StartupError('The master key is wrong: it does not open this store');
  return keyRingOf(JSON.parse(contents) as RingContents);
}
