import type { Failure } from '../../domain/failure.js';

/** For someone who manages the credential, and has no trace to look the cause up in. */
export const inDetail = (failure: Failure): Failure =>
  failure.type === 'ConnectionUnavailable' || failure.type === 'AssetUnavailable'
    ? { ...failure, problem: failure.detail }
    : failure;
