import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { membersOf, type Access, type Scope } from '../../domain/access/access.js';
import * as decide from '../../domain/access/member-decisions.js';
import type { FolderKey, IdentityId } from '../../domain/names.js';
import { isAsOf, type AsOf } from '../api/as-of.js';
import type { RequestOf } from '../api/routes.js';
import { mayLookBack } from '../audit/auditors.js';
import { accessAt, momentOf } from '../audit/time-travel.js';
import { found, type Attempt } from '../effects.js';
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

/** The tenant's access as the request asks for it: as it is, or as it was. */
export function accessAsOf(
  services: Pick<Services, 'archive'>,
  caller: Caller,
  request: Where & { readonly query: AsOf },
): Attempt<Access> {
  if (!isAsOf(request.query)) return TE.right(caller.tenant.access);
  return pipe(
    TE.fromEither(mayLookBack(caller, scopeOf(request))),
    TE.flatMap(() => momentOf(request.query)),
    TE.flatMap((moment) => accessAt(services, caller.tenant.id, scopeOf(request), moment)),
  );
}

export const listMembers =
  (services: Pick<Services, 'archive'>) =>
  (caller: Caller, request: Where & Pick<RequestOf<'listFolderMembers'>, 'query'>) =>
    TE.flatMap(accessAsOf(services, caller, request), (access) =>
      listPage(membersOf(access, scopeOf(request)), request.query, { view: (member) => memberView(access, member) }),
    );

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
