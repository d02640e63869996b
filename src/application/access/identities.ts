import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { scopesOf, type Access } from '../../domain/access/access.js';
import { holds } from '../../domain/access/authorization.js';
import * as decide from '../../domain/access/identity-decisions.js';
import type { IdentityKind } from '../../domain/aggregate.js';
import type { IdentityId, Name } from '../../domain/names.js';
import { fail, found, newId } from '../effects.js';
import { listPage, type UseCase } from '../use-case.js';
import { issue, permit } from './tokens.js';
import { identityView } from './views.js';

// Each of the first two serves two routes: one for users, and one for applications.
export const listIdentities =
  (kind: IdentityKind): UseCase<'listUsers' | 'listApplications'> =>
  () =>
  ({ tenant: { access }, actor }, { query }) => {
    // A folder's administrator has to find the people to add.
    const mayList =
      holds(access, actor.id, 'tenant', 'Tenant.Manage') ||
      scopesOf(access).some((scope) => holds(access, actor.id, scope, 'Members.View'));
    if (!mayList) return fail({ type: 'PermissionMissing', permission: 'Members.View' });
    return listPage(access.users, query, {
      view: identityView,
      visible: (identity) => identity.kind === kind,
      text: ({ name }) => name,
    });
  };

export const switchIdentity =
  (kind: IdentityKind): UseCase<'switchUser' | 'switchApplication', 'journals'> =>
  ({ journals }) =>
  (caller, { params: { identityId }, body: { isActive } }) =>
    pipe(
      journals.access.execute(
        caller.tenant.id,
        caller,
        decide.switchIdentity(caller.actor.id, kind, identityId, isActive),
      ),
      TE.flatMap(({ users }) => found(users.get(identityId), kind)),
      TE.map(identityView),
    );

export const createUser: UseCase<'createUser', 'journals'> =
  ({ journals }) =>
  (caller, { body: { name } }) => {
    const id = newId<IdentityId>();
    return pipe(
      journals.access.execute(caller.tenant.id, caller, decide.createIdentity('user', id, name)),
      TE.as({ id, name, isActive: true }),
    );
  };

export const createApplication: UseCase<'createApplication', 'journals' | 'now'> =
  (services) =>
  (caller, { body: { name, expiresAt } }) => {
    const id = newId<IdentityId>();
    // The secret goes in another stream. Asking first keeps a refusal there from leaving an application behind.
    const decision = (access: Access) =>
      E.flatMap(permit(caller, id, expiresAt, services.now()), () =>
        decide.createIdentity('application', id, name)(access),
      );
    return pipe(
      services.journals.access.execute(caller.tenant.id, caller, decision),
      TE.flatMap(() => issue(services, caller, 'client secret', id, { name: 'first secret' as Name, expiresAt })),
      TE.map(({ view, value }) => ({
        id,
        name,
        isActive: true,
        clientId: id,
        clientSecret: value.reveal(),
        secretId: view.id,
      })),
    );
  };
