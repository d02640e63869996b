import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Permission } from '../../domain/access/permissions.js';
import { DISABLED } from '../../domain/credentials/connection.js';
import type { Failure } from '../../domain/failure.js';
import type { IdentityId } from '../../domain/names.js';
import { onAgent, type FolderAgents } from '../../domain/remote-agent/folder-agents.js';
import { callOrigins } from '../../domain/remote-agent/remote-agent.js';
import { attachConnection, detachConnection } from '../../domain/remote-agent/user-connections.js';
import { ifRevisionIs } from '../../domain/revisions.js';
import { describeFailure } from '../api/errors.js';
import type { ReplyOf, RequestOf } from '../api/routes.js';
import { MAY_SEE_OTHERS } from '../api/user-configuration-routes.js';
import { fail, found, newId, type Attempt } from '../effects.js';
import type { Placed } from '../projections/prepared-agents.js';
import { locate } from '../remote-agent/locate.js';
import type { Services } from '../services.js';
import { listPage, sequencePage, type Caller, type UseCase } from '../use-case.js';
import { troubleWith, type HealthNeeds } from './connection-views.js';
import { editorOf, type EditorNeeds } from './editor.js';
import { findConnection } from './locate-connection.js';
import { recipientOf } from './recipient.js';

type Needs = HealthNeeds | EditorNeeds | 'credentials';
type Parts = Pick<Services, Needs>;
type View = ReplyOf<'getUserConfiguration'>;
type Params = RequestOf<'getUserConfiguration'>['params'];

function stateOf({ agent }: Placed, source: View['source'], trouble: Failure | undefined): View['state'] {
  if (!agent.isActive) return 'Inactive';
  if (source === null) return 'RequiresAuthentication';
  if (trouble === undefined) return 'Active';
  if (source === 'default') return 'Unavailable';
  return trouble === DISABLED ? 'Inactive' : 'RequiresAuthentication';
}

function viewOf(services: Parts, caller: Caller, placed: Placed, identityId: IdentityId): Attempt<View> {
  const { credentials, sealed } = services;
  const recipient = recipientOf(placed, callOrigins(placed.agent)[0] ?? '', sealed);
  const own = credentials.ownConnection(identityId, recipient);
  const use = own ?? recipient.connection;
  const source = own ? 'own' : use && 'default';
  const chosen = use && credentials.sendable(use, recipient, own && identityId);
  const seen = use && findConnection(services, caller, { connectionId: use.id });
  const connection = seen && E.isRight(seen) ? seen.right.connection : undefined;
  return pipe(
    chosen && E.isRight(chosen) ? troubleWith(services, chosen.right) : TE.right(chosen?.left),
    TE.map((trouble) => ({
      identityId,
      identityName: placed.tenant.access.users.get(identityId)?.name ?? null,
      source,
      connectionId: connection?.id ?? null,
      connectionName: connection?.name ?? null,
      state: stateOf(placed, source, trouble),
      problem: trouble ? describeFailure(trouble).message : null,
    })),
  );
}

/** Finds the agent. Another identity's configuration takes one of these permissions. */
const locateFor = (services: Parts, caller: Caller, params: Params, forOthers: readonly Permission[]) => {
  const { access } = caller.tenant;
  const needs = params.identityId === caller.actor.id ? [] : forOthers;
  return pipe(
    TE.fromEither(authorize(access, caller.actor.id, params.folderKey, needs)),
    TE.flatMap(() => found(access.users.get(params.identityId), 'user')),
    TE.flatMap(() => locate(services.journals, caller, params)),
  );
};

const show = (services: Parts, caller: Caller, params: Params): Attempt<View> =>
  TE.flatMap(locateFor(services, caller, params, MAY_SEE_OTHERS), (placed) =>
    viewOf(services, caller, placed, params.identityId),
  );

export const getUserConfiguration: UseCase<'getUserConfiguration', Needs> =
  (services) =>
  (caller, { params }) =>
    show(services, caller, params);

export const listUserConfigurations: UseCase<'listUserConfigurations', Needs> =
  (services) =>
  (caller, { params, query }) =>
    pipe(
      locate(services.journals, caller, params),
      TE.flatMap((placed) =>
        listPage(services.journals.agents.state(params.folderKey).attachments.get(placed.agent.id), query, {
          view: ({ identityId }) => viewOf(services, caller, placed, identityId),
        }),
      ),
      TE.flatMap(sequencePage),
    );

export const attachUserConnection: UseCase<'attachUserConnection', Needs> =
  (services) =>
  (caller, { params, body: { connectionId }, ifMatch }) => {
    if (params.identityId !== caller.actor.id) return fail({ type: 'ConnectionIsPersonal' });
    const editor = editorOf(services, caller, params.folderKey);
    return pipe(
      locate(services.journals, caller, params),
      TE.tapEither(() => findConnection(services, caller, { connectionId })),
      TE.flatMap(({ agent }) => {
        const decision = (folder: FolderAgents) =>
          onAgent(agent.id, ifRevisionIs(ifMatch, attachConnection(folder, newId(), connectionId, editor)))(folder);
        return services.journals.agents.execute(params.folderKey, caller, decision);
      }),
      TE.flatMap(() => show(services, caller, params)),
    );
  };

export const detachUserConnection: UseCase<'detachUserConnection', Needs> =
  (services) =>
  (caller, { params }) =>
    pipe(
      locateFor(services, caller, params, ['Connections.Manage']),
      TE.flatMap(({ agent }) =>
        services.journals.agents.execute(params.folderKey, caller, (folder) =>
          onAgent(agent.id, detachConnection(folder, params.identityId))(folder),
        ),
      ),
      TE.as(undefined),
    );
