import type { IdentityId } from '../../../domain/names.js';

export const KEY_LENGTH = 12;

export type OwnerRow = readonly [key: string, destination: string, owner: IdentityId];

export interface OwnerTable {
  /** Every row of these keys. */
  find(keys: readonly string[]): readonly OwnerRow[] | Promise<readonly OwnerRow[]>;
  /** Adds all, or none if another writer has meanwhile added one of these keys at the same destination. */
  add(rows: readonly OwnerRow[]): boolean | Promise<boolean>;
  close(): void;
}
