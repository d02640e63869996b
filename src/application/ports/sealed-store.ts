import type { StoredValue } from './event-store.js';

/** What is kept beside the log because it must be erasable or replaceable. Secrets reach it only sealed. */
export interface SealedStore {
  /** Those of these values that exist, in any order. They were committed with events. */
  read(ids: readonly string[]): Promise<readonly StoredValue[]>;

  /**
   * For an event store that cannot keep values itself: they go in here first. The same may be put again, but if one
   * exists with other bytes, it stores none and rejects.
   */
  put(values: readonly StoredValue[]): Promise<void>;

  /** Erases the values of these owners, and the slots of these names. */
  erase(owners: readonly string[]): Promise<void>;

  readSlot(name: string): Promise<Uint8Array | undefined>;

  /** Compare-and-set. `expected` is undefined for a slot that must not exist yet. */
  swapSlot(name: string, expected: Uint8Array | undefined, next: Uint8Array): Promise<'swapped' | 'conflict'>;
}
