import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { scopesOf } from '../../domain/access/access.js';
import { holds } from '../../domain/access/authorization.js';
import * as decide from '../../domain/access/user-decisions.js';
import type { IdentityId } from '../../domain/names.js';
import { fail, found, newId } from '../effects.js';
import { listPage, type UseCase } from '../use-case.js';

export const listUsers: UseCase<'listUsers'> =
  () =>
  ({ tenant: { access }, actor }, { query }) => {
    // A folder's administrator has to find the people to add.
    const mayList =
      holds(access, actor.id, 'tenant', 'Tenant.Manage') ||
      scopesOf(access).some((scope) => holds(access, actor.id, scope, 'Members.View'));
    if (!mayList) return fail({ type: 'PermissionMissing', permission: 'Members.View' });
    return listPage(access.users, query, { view: (user) => user, text: ({ name }) => name });
  };

export const createUser: UseCase<'createUser', 'journals'> =
  ({ journals }) =>
  (caller, { body: { name } }) => {
    const id = newId<IdentityId>();
    return pipe(
      journals.access.execute(caller.tenant.id, caller, decide.createUser(id, name)),
      TE.as({ id, name, isActive: true }),
    );
  };

export const switchUser: UseCase<'switchUser', 'journals'> =
  ({ journals }) =>
  (caller, { params: { identityId }, body: { isActive } }) =>
    pipe(
      journals.access.execute(caller.tenant.id, caller, decide.switchUser(caller.actor.id, identityId, isActive)),
      TE.flatMap(({ users }) => found(users.get(identityId), 'user')),
    );
