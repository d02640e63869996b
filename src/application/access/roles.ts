import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { roleNamed, type Access } from '../../domain/access/access.js';
import * as decide from '../../domain/access/role-decisions.js';
import { found, newId } from '../effects.js';
import { listPage, type UseCase } from '../use-case.js';
import { roleView } from './views.js';

const viewOf = (name: string) => (access: Access) => pipe(found(roleNamed(access, name), 'role'), TE.map(roleView));

export const listRoles: UseCase<'listRoles'> =
  () =>
  ({ tenant }, { query }) =>
    listPage(tenant.access.roles, query, { view: roleView });

export const createRole: UseCase<'createRole', 'journals'> =
  ({ journals }) =>
  (caller, { body: { name, permissions } }) =>
    pipe(
      journals.access.execute(caller.tenant.id, caller, decide.createRole(caller.actor.id, newId(), name, permissions)),
      TE.flatMap(viewOf(name)),
    );

export const changeRole: UseCase<'changeRole', 'journals'> =
  ({ journals }) =>
  (caller, { params: { roleName }, body: { permissions } }) =>
    pipe(
      journals.access.execute(caller.tenant.id, caller, decide.changeRole(caller.actor.id, roleName, permissions)),
      TE.flatMap(viewOf(roleName)),
    );

export const deleteRole: UseCase<'deleteRole', 'journals'> =
  ({ journals }) =>
  (caller, { params: { roleName } }) =>
    pipe(journals.access.execute(caller.tenant.id, caller, decide.deleteRole(roleName)), TE.as(undefined));
