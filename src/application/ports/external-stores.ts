import type { FolderKey } from '../../domain/names.js';
import { Secret } from '../../domain/secret.js';

/**
 * A store of the operator's, reached with the operator's credential. The caller's permission is checked before it is
 * asked. Its methods never reject, cache no answer, and put no secret in a `problem`.
 */
interface ExternalStore {
  /** For messages, such as `Vault`. */
  readonly name: string;
  /** Whether the operator has mapped the folder to a place in the store. */
  serves(folderKey: FolderKey): boolean;
}

/** The store is down or slow, answered nonsense, or refused the operator's own credential. */
export interface Unavailable {
  readonly outcome: 'unavailable';
  readonly problem: string;
}

export type AssetResult =
  /** As a header would carry it: for a credential, its password. */
  | { readonly outcome: 'found'; readonly value: Secret }
  | { readonly outcome: 'missing' | 'forbidden' }
  /** It holds no single value, as a key-value list does not. `type` follows "it is a" in a message. */
  | { readonly outcome: 'unusable'; readonly type: string }
  | Unavailable;

export interface AssetStore extends ExternalStore {
  /** No name leads out of the folder's own place. */
  read(folderKey: FolderKey, name: string): Promise<AssetResult>;
}

export type ConnectionResult =
  | { readonly outcome: 'found'; readonly token: Secret; readonly expiresInSeconds: number | undefined }
  /** `missing` is also the answer for a connection in any other folder than the mapped one. */
  | { readonly outcome: 'missing' | 'forbidden' | 'disabled' | 'expired' | 'failed' | 'yieldsNoToken' }
  | Unavailable;

export interface ConnectionStore extends ExternalStore {
  token(folderKey: FolderKey, connectionId: string): Promise<ConnectionResult>;
}

export interface ExternalStores {
  /** At most one serves any folder. */
  readonly assets: readonly AssetStore[];
  readonly connections: ConnectionStore | undefined;
}

/** The operator's map from our folders to places in one store. */
export type FolderMap = ReadonlyMap<FolderKey, string>;

export const unavailable = (problem: string): Unavailable => ({ outcome: 'unavailable', problem });

/** The answer for an asset that holds this JSON value. Any number but a safe integer may have lost digits on the way. */
export function assetHolding(value: unknown): AssetResult {
  if (value === undefined || value === null || value === '') return { outcome: 'unusable', type: 'blank entry' };
  if (typeof value === 'string') return { outcome: 'found', value: new Secret(value) };
  if (typeof value === 'boolean' || Number.isSafeInteger(value)) return assetHolding(JSON.stringify(value));
  return { outcome: 'unusable', type: typeof value === 'number' ? 'rounded number' : 'KeyValueList' };
}
