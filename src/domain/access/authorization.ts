import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import type { IdentityId, RoleId } from '../names.js';
import { membersOf, scopesOf, type Access, type Scope } from './access.js';
import { isTenantWide, PERMISSIONS, type Permission } from './permissions.js';

const ALLOWED: Either<Failure, void> = right(undefined);

const grants = (access: Access, roleIds: readonly RoleId[] | undefined, permission: Permission): boolean =>
  roleIds !== undefined && roleIds.some((id) => access.roles.get(id)?.permissions.has(permission));

/**
 * A role held for the tenant applies in each of its folders. One held in a folder gives no tenant-wide permission,
 * though an edit may have added one to it since it was assigned.
 */
export const holds = (access: Access, who: IdentityId, scope: Scope, permission: Permission): boolean =>
  (grants(access, membersOf(access, scope)?.get(who)?.roleIds, permission) && !isTenantWide(permission)) ||
  grants(access, access.members.get(who)?.roleIds, permission);

export const permissionsOf = (access: Access, who: IdentityId, scope: Scope): Permission[] =>
  PERMISSIONS.filter((permission) => holds(access, who, scope, permission));

/** False alike for a folder that is hidden and one that does not exist. */
export function canEnter(access: Access, who: IdentityId, scope: Scope): boolean {
  if (scope === 'tenant') return true;
  const folder = access.folders.get(scope);
  if (!folder) return false;
  return folder.members.get(who) !== undefined || (access.members.get(who)?.roleIds.length ?? 0) > 0;
}

/** Requires access to the scope and, if any are given, one of the permissions. A refusal names the first. */
export function authorize(access: Access, who: IdentityId, scope: Scope, anyOf: readonly Permission[]) {
  if (!canEnter(access, who, scope)) return left<Failure>({ type: 'NoFolderAccess' });
  const permission = anyOf[0];
  if (permission === undefined || anyOf.some((each) => holds(access, who, scope, each))) return ALLOWED;
  return left<Failure>({ type: 'PermissionMissing', permission });
}

/** Nobody grants what they do not hold. */
export function mayGrant(access: Access, granter: IdentityId, scope: Scope, permissions: readonly Permission[]) {
  if (!canEnter(access, granter, scope)) return left<Failure>({ type: 'GrantExceedsOwn', what: 'access to a folder' });
  const lacking = permissions.find((permission) => !holds(access, granter, scope, permission));
  return lacking ? left<Failure>({ type: 'GrantExceedsOwn', what: lacking }) : ALLOWED;
}

/** Whoever can act as an identity, or bring it back, is granted all that it holds. */
export function mayGrantAllOf(access: Access, granter: IdentityId, identity: IdentityId): Either<Failure, void> {
  for (const scope of scopesOf(access)) {
    if (!membersOf(access, scope)?.get(identity)) continue;
    const verdict = mayGrant(access, granter, scope, permissionsOf(access, identity, scope));
    if (verdict._tag === 'Left') return verdict;
  }
  return ALLOWED;
}
