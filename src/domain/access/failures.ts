import type { Permission } from './permissions.js';

/** What may be missing, or have its name taken. */
export type AccessThing =
  | 'folder'
  | 'user'
  | 'application'
  | 'user or application'
  | 'token'
  | 'client secret'
  | 'role'
  | 'member'
  | 'group mapping';

export type AccessFailure =
  // Who is asking
  | { readonly type: 'TokenMissing' }
  | { readonly type: 'TokenInvalid' }
  | { readonly type: 'TokenExpired' }
  | { readonly type: 'TokenForOtherTenant' }
  | { readonly type: 'IdentityDisabled' }
  // Signed tokens. The fields hold what the operator's settings ask for, never what a token said.
  | { readonly type: 'TokenUnsigned' }
  | { readonly type: 'TokenFromUnknownIssuer' }
  | { readonly type: 'TokenAlgorithmRefused'; readonly allowed: string }
  | { readonly type: 'TokenSignatureInvalid' }
  | { readonly type: 'TokenForOtherAudience'; readonly audience: string }
  | { readonly type: 'TokenNotYetValid' }
  | { readonly type: 'TokenIsNoAccessToken' }
  | { readonly type: 'TokenClaimUnusable'; readonly claim: string; readonly expected: string }
  | { readonly type: 'TokenOmitsGroups' }
  | { readonly type: 'IssuerUnavailable' }
  // What they may do
  | { readonly type: 'NoFolderAccess' }
  | { readonly type: 'PermissionMissing'; readonly permission: Permission }
  | { readonly type: 'GrantExceedsOwn'; readonly what: string }
  | { readonly type: 'TokenNotIssuable'; readonly reason: string }
  // Changes
  | { readonly type: 'LastAdministrator' }
  | { readonly type: 'RoleIsBuiltIn' }
  | { readonly type: 'RoleInUse' };
