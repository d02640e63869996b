import { flatMap, isLeft, left, map, right, type Either } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision } from '../aggregate.js';
import { invalidInput, type Failure } from '../failure.js';
import type { IdentityId, MappingId, RoleId } from '../names.js';
import { grantsIn, membersOf, roleNamed } from './access.js';
import type { Access, AccessEvent, GroupMapping, Scope } from './access.js';
import { isLastAdministrator } from './administrators.js';
import { holds, mayGrant } from './authorization.js';
import { isTenantWide } from './permissions.js';
import { ADMINISTRATOR, type Role } from './roles.js';

const isForTenant = (role: Role) => [...role.permissions].some(isTenantWide);

/** The roles that a member or a group is to hold in place of `held`; undefined if they are the same. */
function replaceRoles(
  access: Access,
  by: IdentityId,
  scope: Scope,
  held: readonly RoleId[] | undefined,
  roleNames: readonly string[],
): Either<Failure, RoleId[] | undefined> {
  const roles = new Set<Role>();
  for (const [index, name] of roleNames.entries()) {
    const role = roleNamed(access, name);
    if (!role) return left(invalidInput(`roles[${index}] is not a role of this tenant; GET /roles lists them`));
    roles.add(role);
  }

  const permission = held ? 'Members.Edit' : 'Members.Create';
  if (scope !== 'tenant' && !holds(access, by, scope, permission))
    return left({ type: 'PermissionMissing', permission });

  const added = [...roles].filter(({ id }) => !held?.includes(id));
  if (added.length === 0 && held?.length === roles.size) return right(undefined);

  const granted = mayGrant(
    access,
    by,
    scope,
    added.flatMap(({ permissions }) => [...permissions]),
  );
  if (isLeft(granted)) return granted;
  const misplaced = scope === 'tenant' ? undefined : added.find(isForTenant);
  if (misplaced) return left(invalidInput(`the role ${misplaced.name} can be assigned only for the whole tenant`));
  return right([...roles].map(({ id }) => id));
}

export const assignRoles =
  (by: IdentityId, scope: Scope, subject: IdentityId, roleNames: readonly string[]): Decision<Access, AccessEvent> =>
  (access) => {
    if (!access.users.get(subject)) return left({ type: 'NotFound', what: 'user or application' });
    return pipe(
      replaceRoles(access, by, scope, membersOf(access, scope)?.get(subject)?.roleIds, roleNames),
      flatMap((roleIds): ReturnType<Decision<Access, AccessEvent>> => {
        if (!roleIds) return right([]);
        if (scope === 'tenant' && !roleIds.includes(ADMINISTRATOR.id) && isLastAdministrator(access, subject))
          return left({ type: 'LastAdministrator' });
        return right([{ type: 'RolesAssigned', subject, scope, roleIds }]);
      }),
    );
  };

export const removeMember =
  (scope: Scope, subject: IdentityId): Decision<Access, AccessEvent> =>
  (access) => {
    if (!membersOf(access, scope)?.get(subject)) return left({ type: 'NotFound', what: 'member' });
    if (scope === 'tenant' && isLastAdministrator(access, subject)) return left({ type: 'LastAdministrator' });
    return right([{ type: 'MemberRemoved', subject, scope }]);
  };

export const mapGroup =
  (
    by: IdentityId,
    scope: Scope,
    { id, issuer, group }: Omit<GroupMapping, 'roleIds'>,
    roleNames: readonly string[],
  ): Decision<Access, AccessEvent> =>
  (access) =>
    pipe(
      replaceRoles(access, by, scope, grantsIn(access, scope)?.mappings.get(id)?.roleIds, roleNames),
      map((roleIds) => (roleIds ? [{ type: 'GroupMapped', subject: id, scope, issuer, group, roleIds }] : [])),
    );

export const unmapGroup =
  (scope: Scope, id: MappingId): Decision<Access, AccessEvent> =>
  (access) =>
    grantsIn(access, scope)?.mappings.get(id)
      ? right([{ type: 'GroupUnmapped', subject: id, scope }])
      : left({ type: 'NotFound', what: 'group mapping' });
