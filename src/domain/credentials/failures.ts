import type { SecretRef } from './approval.js';

export type CredentialThing = 'asset' | 'connection';

/** `problem` is for callers. `detail` may name a host, so it is for traces and for those who manage the credential. */
export type CredentialFailure =
  | { readonly type: 'SecretLost' }
  | ({ readonly type: 'SecretWouldMove'; readonly destination: string } & (
      SecretRef | { readonly header: string } | { readonly guardrail: string } | { readonly clientSecretOf: string }
    ))
  | ({ readonly type: 'SecretNotApproved' } & SecretRef)
  | { readonly type: 'ApprovalIncomplete'; readonly destinations: readonly string[] }
  | { readonly type: 'AssetForbidden'; readonly asset: string }
  | { readonly type: 'AssetUnavailable'; readonly asset: string; readonly problem: string; readonly detail: string }
  | { readonly type: 'ConnectionUnavailable'; readonly problem: string; readonly detail: string }
  | { readonly type: 'ConnectionNeedsAuthorization' }
  | { readonly type: 'ConnectionIsPersonal' }
  | { readonly type: 'AuthorizationInvalid' };

export const assetUnavailable = (asset: string, problem: string, detail = problem): CredentialFailure => ({
  type: 'AssetUnavailable',
  asset,
  problem,
  detail,
});

export const connectionUnavailable = (problem: string, detail = problem): CredentialFailure => ({
  type: 'ConnectionUnavailable',
  problem,
  detail,
});
