import { flatMap, left, map, right, type Either } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision } from '../aggregate.js';
import type { Failure } from '../failure.js';
import type { IdentityId, Name, RoleId } from '../names.js';
import { grantsIn, roleNamed, scopesOf, type Access, type AccessEvent } from './access.js';
import { mayGrant } from './authorization.js';
import { PERMISSIONS, type Permission } from './permissions.js';
import type { Role } from './roles.js';

const inOrder = (permissions: readonly Permission[]) => PERMISSIONS.filter((each) => permissions.includes(each));

function customRole(access: Access, name: string): Either<Failure, Role> {
  const role = roleNamed(access, name);
  if (!role) return left({ type: 'NotFound', what: 'role' });
  return role.builtIn ? left({ type: 'RoleIsBuiltIn' }) : right(role);
}

export const createRole =
  (by: IdentityId, id: RoleId, name: Name, permissions: readonly Permission[]): Decision<Access, AccessEvent> =>
  (access) => {
    if (roleNamed(access, name)) return left({ type: 'NameTaken', what: 'role' });
    return pipe(
      mayGrant(access, by, 'tenant', permissions),
      map(() => [{ type: 'RoleCreated', subject: id, name, permissions: inOrder(permissions) }]),
    );
  };

/** A role may be assigned anywhere, so whoever adds a permission to it must hold that for the whole tenant. */
export const changeRole =
  (by: IdentityId, name: string, wanted: readonly Permission[]): Decision<Access, AccessEvent> =>
  (access) =>
    pipe(
      customRole(access, name),
      flatMap((role) => {
        const permissions = inOrder(wanted);
        const added = permissions.filter((permission) => !role.permissions.has(permission));
        if (added.length === 0 && permissions.length === role.permissions.size) return right([]);
        return pipe(
          mayGrant(access, by, 'tenant', added),
          map((): AccessEvent[] => [{ type: 'RoleChanged', subject: role.id, name: role.name, permissions }]),
        );
      }),
    );

export const deleteRole =
  (name: string): Decision<Access, AccessEvent> =>
  (access) =>
    pipe(
      customRole(access, name),
      flatMap(({ id }) => {
        const holders = scopesOf(access)
          .flatMap((scope) => grantsIn(access, scope) ?? [])
          .flatMap(({ members, mappings }) => [...members.values(), ...mappings.values()]);
        return holders.some(({ roleIds }) => roleIds.includes(id))
          ? left<Failure>({ type: 'RoleInUse' })
          : right<Failure, AccessEvent[]>([{ type: 'RoleDeleted', subject: id }]);
      }),
    );
