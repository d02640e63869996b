import type { Permission } from './permissions.js';

/** What may be missing, or have its name taken. */
export type AccessThing = 'folder' | 'user' | 'token' | 'role' | 'member';

export type AccessFailure =
  // Who is asking
  | { readonly type: 'TokenMissing' }
  | { readonly type: 'TokenInvalid' }
  | { readonly type: 'TokenExpired' }
  | { readonly type: 'TokenForOtherTenant' }
  | { readonly type: 'IdentityDisabled' }
  // What they may do
  | { readonly type: 'NoFolderAccess' }
  | { readonly type: 'PermissionMissing'; readonly permission: Permission }
  | { readonly type: 'GrantExceedsOwn'; readonly what: string }
  // Changes
  | { readonly type: 'LastAdministrator' }
  | { readonly type: 'RoleIsBuiltIn' }
  | { readonly type: 'RoleInUse' };
