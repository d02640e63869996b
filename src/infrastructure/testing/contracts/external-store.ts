import { ok } from 'node:assert';
import { randomUUID } from 'node:crypto';
import type { AssetResult, ConnectionResult } from '../../../application/ports/external-stores.js';
import type { FolderKey } from '../../../domain/names.js';
import { same } from './suite.js';

/** Gives a new, empty store that serves these folders and no others. */
export type OpenFor<Bed> = (folderKeys: readonly FolderKey[]) => Bed | Promise<Bed>;

const folder = () => randomUUID() as FolderKey;
export const [MINE, OTHER, UNMAPPED] = [folder(), folder(), folder()];

export const MISSING = { outcome: 'missing' };

export const servesOnlyMapped = (store: { serves(folderKey: FolderKey): boolean }): void =>
  same([store.serves(MINE), store.serves(OTHER), store.serves(UNMAPPED)], [true, true, false]);

/** For the answer of a store whose wrong credential has MARKER in it. */
export function isUnavailable(result: AssetResult | ConnectionResult): void {
  same(result.outcome, 'unavailable');
  ok(!JSON.stringify(result).includes('MARKER'), "The problem quotes the operator's credential");
}
