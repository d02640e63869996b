import { isRight } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Identity } from '../../domain/access/identities.js';
import type { Permission } from '../../domain/access/permissions.js';
import { groupWaysIn, waysIn } from '../../domain/access/ways-in.js';
import type { FolderKey } from '../../domain/names.js';
import type { Entry } from '../../domain/register.js';
import type { ReplyOf, RequestOf } from '../api/routes.js';
import { NEEDS } from '../call/reachable.js';
import { instantOf, type Attempt } from '../effects.js';
import type { Services } from '../services.js';
import { listPage, type Caller, type UseCase } from '../use-case.js';
import { accessAt, pastAgent, pastDeployment } from './time-travel.js';

type Needs = 'archive' | 'now';

/** Puts the question that a call does to the access of that time. A revision stands for the time when it began. */
function listCallers(
  services: Pick<Services, Needs>,
  { tenant }: Caller,
  { params: { folderKey }, query }: { params: { folderKey: FolderKey }; query: RequestOf<'listAgentCallers'>['query'] },
  { revision, updatedAt, isActive = true }: Entry & { readonly isActive?: boolean },
  needs: readonly Permission[],
): Attempt<ReplyOf<'listAgentCallers'>> {
  const at = query.revision === undefined ? query.at : updatedAt;
  return TE.flatMap(accessAt(services, tenant.id, folderKey, at), (access) => {
    const groups = isActive && query.cursor === undefined ? groupWaysIn(access, folderKey, needs) : [];
    const mayCall = ({ id }: Identity) => isRight(authorize(access, id, folderKey, needs));
    return pipe(
      listPage(access.users, query, {
        visible: (identity) => isActive && identity.isActive && mayCall(identity),
        view: (identity) => {
          const { id: identityId, kind, name } = identity;
          return { identityId, kind, name, through: waysIn(access, identity, folderKey, needs) };
        },
      }),
      TE.map((page) => ({ at: at ?? instantOf(services.now()), revision, isActive, groups, ...page })),
    );
  });
}

export const listAgentCallers: UseCase<'listAgentCallers', Needs | 'agentIndex'> = (services) => (caller, request) =>
  TE.flatMap(pastAgent(services, caller, request.params, request.query), (agent) =>
    listCallers(services, caller, request, agent, NEEDS.call),
  );

/** Talking to a deployed agent takes access to its folder, and nothing more. */
export const listDeploymentCallers: UseCase<'listDeploymentCallers', Needs> = (services) => (caller, request) =>
  TE.flatMap(pastDeployment(services, caller, request.params, request.query), (deployment) =>
    listCallers(services, caller, request, deployment, []),
  );
