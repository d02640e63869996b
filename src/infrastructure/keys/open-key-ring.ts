import type { EventStore } from '../../application/ports/event-store.js';
import type { KeyRing } from '../../application/ports/key-ring.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';
import { StartupError } from '../startup-error.js';
import { keyRingOf } from './key-ring.js';
import type { MasterKeySource } from './master-key.js';
import { newRing } from './ring-contents.js';
import { RING_SLOT, unwrap, wrap } from './stored-ring.js';

/** While a store is being copied into, this slot holds the id of the installation. */
export const COPY_SLOT = 'copy-under-way';

export const KEYS_ARE_ELSEWHERE =
  'The store holds events but not the keys to them. If they are in EventStoreDB, name the database that goes with it';

/** Unwraps the installation's keys, or makes them on a first start. */
export async function openKeyRing(
  { sealedStore, eventStore }: { readonly sealedStore: SealedStore; readonly eventStore: EventStore },
  masterKey: MasterKeySource,
  mayCreate: boolean,
): Promise<KeyRing> {
  if (await sealedStore.readSlot(COPY_SLOT)) {
    throw new StartupError('This store holds a copy that was not finished. Repeat gatehouse store copy');
  }
  // In this order, since a node that starts at the same time stores the keys and then the first events.
  const hasEvents = (await eventStore.head()) !== undefined;
  const stored = await sealedStore.readSlot(RING_SLOT);
  if (stored) {
    const ring = unwrap(stored, masterKey(false));
    if (ring) return keyRingOf(ring);
    throw new StartupError(
      'The master key is wrong: it does not open this store. If a rotation was cut short, repeat gatehouse key rotate',
    );
  }
  if (hasEvents) throw new StartupError(KEYS_ARE_ELSEWHERE);
  if (!mayCreate) throw new StartupError('The store holds no installation');
  const ring = newRing();
  const isFirst = (await sealedStore.swapSlot(RING_SLOT, undefined, wrap(ring, masterKey(true)))) === 'swapped';
  return isFirst ? keyRingOf(ring) : openKeyRing({ sealedStore, eventStore }, masterKey, false);
}
