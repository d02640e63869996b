import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { membersOf, type Scope } from '../../domain/access/access.js';
import * as decide from '../../domain/access/member-decisions.js';
import type { FolderKey, IdentityId } from '../../domain/names.js';
import type { RequestOf } from '../api/routes.js';
import { found } from '../effects.js';
import type { Services } from '../services.js';
import { listPage, type Caller } from '../use-case.js';
import { memberView } from './views.js';

// Each of these serves two routes: one for a folder, and one for the whole tenant.
type Needs = Pick<Services, 'journals'>;
export interface Where {
  readonly params: { readonly folderKey?: FolderKey };
}
type Who = Where & { readonly params: { readonly identityId: IdentityId } };

export const scopeOf = ({ params }: Where): Scope => params.folderKey ?? 'tenant';

export const listMembers =
  () =>
  ({ tenant: { access } }: Caller, request: Where & Pick<RequestOf<'listFolderMembers'>, 'query'>) =>
    listPage(membersOf(access, scopeOf(request)), request.query, { view: (member) => memberView(access, member) });

export const setMember =
  ({ journals }: Needs) =>
  (caller: Caller, request: Who & Pick<RequestOf<'setFolderMember'>, 'body'>) => {
    const [scope, { identityId }] = [scopeOf(request), request.params];
    const { id, access } = caller.tenant;
    return pipe(
      journals.access.execute(id, caller, decide.assignRoles(caller.actor.id, scope, identityId, request.body.roles)),
      TE.flatMap(() => found(membersOf(access, scope)?.get(identityId), 'member')),
      TE.map((member) => memberView(access, member)),
    );
  };

export const removeMember =
  ({ journals }: Needs) =>
  (caller: Caller, request: Who) =>
    pipe(
      journals.access.execute(
        caller.tenant.id,
        caller,
        decide.removeMember(scopeOf(request), request.params.identityId),
      ),
      TE.as(undefined),
    );
