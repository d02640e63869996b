import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import type { IdentityId, RoleId } from '../names.js';
import { grantsIn, scopesOf, type Access, type Grants, type GroupMapping, type Scope } from './access.js';
import type { External } from './identities.js';
import { isTenantWide, PERMISSIONS, type Permission } from './permissions.js';

const ALLOWED: Either<Failure, void> = right(undefined);

/** The mappings of the groups that an issuer's identity is in. */
export function mappingsOf(place: Grants, { issuer, groups }: External): GroupMapping[] {
  const [mapped, found] = [place.mapped.get(issuer), new Array<GroupMapping>()];
  if (!mapped) return found;
  // Either can be long, and this is on the path of every call.
  for (const group of (mapped.size < groups.size ? mapped : groups).keys()) {
    const mapping = groups.has(group) ? mapped.get(group) : undefined;
    if (mapping) found.push(mapping);
  }
  return found;
}

/** The roles that are held in exactly this scope, directly or through groups. Undefined for one who is no member. */
export function rolesIn(access: Access, who: IdentityId, scope: Scope): readonly RoleId[] | undefined {
  const place = grantsIn(access, scope);
  let roleIds = place?.members.get(who)?.roleIds;
  const external = access.users.get(who)?.external;
  if (!place || !external) return roleIds;
  for (const mapping of mappingsOf(place, external))
    roleIds = roleIds ? [...roleIds, ...mapping.roleIds] : mapping.roleIds;
  return roleIds;
}

const grants = (access: Access, roleIds: readonly RoleId[] | undefined, permission: Permission): boolean =>
  roleIds !== undefined && roleIds.some((id) => access.roles.get(id)?.permissions.has(permission));

/**
 * A role held for the tenant applies in each of its folders. One held in a folder gives no tenant-wide permission,
 * though an edit may have added one to it since it was assigned.
 */
export const holds = (access: Access, who: IdentityId, scope: Scope, permission: Permission): boolean =>
  (grants(access, rolesIn(access, who, scope), permission) && !isTenantWide(permission)) ||
  grants(access, rolesIn(access, who, 'tenant'), permission);

export const permissionsOf = (access: Access, who: IdentityId, scope: Scope): Permission[] =>
  PERMISSIONS.filter((permission) => holds(access, who, scope, permission));

/** False alike for a folder that is hidden and one that does not exist. */
export function canEnter(access: Access, who: IdentityId, scope: Scope): boolean {
  if (scope === 'tenant') return true;
  if (!access.folders.get(scope)) return false;
  return rolesIn(access, who, scope) !== undefined || (rolesIn(access, who, 'tenant')?.length ?? 0) > 0;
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
    if (!rolesIn(access, identity, scope)) continue;
    const verdict = mayGrant(access, granter, scope, permissionsOf(access, identity, scope));
    if (verdict._tag === 'Left') return verdict;
  }
  return ALLOWED;
}
