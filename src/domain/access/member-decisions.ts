import { left, map, right } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision } from '../aggregate.js';
import { invalidInput } from '../failure.js';
import type { IdentityId } from '../names.js';
import { membersOf, roleNamed, type Access, type AccessEvent, type Scope } from './access.js';
import { isLastAdministrator } from './administrators.js';
import { holds, mayGrant } from './authorization.js';
import { isTenantWide } from './permissions.js';
import { ADMINISTRATOR, type Role } from './roles.js';

const isForTenant = (role: Role) => [...role.permissions].some(isTenantWide);

export const assignRoles =
  (by: IdentityId, scope: Scope, subject: IdentityId, roleNames: readonly string[]): Decision<Access, AccessEvent> =>
  (access) => {
    if (!access.users.get(subject)) return left({ type: 'NotFound', what: 'user' });

    const roles = new Set<Role>();
    for (const [index, name] of roleNames.entries()) {
      const role = roleNamed(access, name);
      if (!role) return left(invalidInput(`roles[${index}] is not a role of this tenant; GET /roles lists them`));
      roles.add(role);
    }

    const held = membersOf(access, scope)?.get(subject)?.roleIds;
    const permission = held ? 'Members.Edit' : 'Members.Create';
    if (scope !== 'tenant' && !holds(access, by, scope, permission))
      return left({ type: 'PermissionMissing', permission });

    const added = [...roles].filter(({ id }) => !held?.includes(id));
    if (added.length === 0 && held?.length === roles.size) return right([]);

    const granted = mayGrant(
      access,
      by,
      scope,
      added.flatMap(({ permissions }) => [...permissions]),
    );
    const misplaced = scope === 'tenant' ? undefined : added.find(isForTenant);
    if (misplaced && granted._tag === 'Right') {
      return left(invalidInput(`the role ${misplaced.name} can be assigned only for the whole tenant`));
    }
    if (scope === 'tenant' && !roles.has(ADMINISTRATOR) && isLastAdministrator(access, subject)) {
      return left({ type: 'LastAdministrator' });
    }
    return pipe(
      granted,
      map(() => [{ type: 'RolesAssigned', subject, scope, roleIds: [...roles].map(({ id }) => id) }]),
    );
  };

export const removeMember =
  (scope: Scope, subject: IdentityId): Decision<Access, AccessEvent> =>
  (access) => {
    if (!membersOf(access, scope)?.get(subject)) return left({ type: 'NotFound', what: 'member' });
    if (scope === 'tenant' && isLastAdministrator(access, subject)) return left({ type: 'LastAdministrator' });
    return right([{ type: 'MemberRemoved', subject, scope }]);
  };
