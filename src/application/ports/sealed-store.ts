import type { StoredValue } from './event-store.js';

/** What is kept beside the log because it must be erasable or replaceable. It holds only bytes that are sealed. */
export interface SealedStore {
  /** A value that was committed with an event. */
  read(id: string): Promise<StoredValue | undefined>;

  erase(owners: readonly string[]): Promise<void>;

  readSlot(name: string): Promise<Uint8Array | undefined>;

  /** Compare-and-set. `expected` is undefined for a slot that must not exist yet. */
  swapSlot(name: string, expected: Uint8Array | undefined, next: Uint8Array): Promise<'swapped' | 'conflict'>;
}
