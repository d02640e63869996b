import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import { mayUseRelay } from '../../domain/relay/relay.js';
import { keepingUnique, onAgent } from '../../domain/remote-agent/folder-agents.js';
import { endpointsOf, type RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import { Restoration } from '../../domain/remote-agent/restoration.js';
import { rollBack } from '../../domain/remote-agent/roll-back.js';
import { attachmentsOf } from '../../domain/remote-agent/user-connections.js';
import { ifRevisionIs, unlessChangedSince } from '../../domain/revisions.js';
import { agentAt } from '../audit/time-travel.js';
import { editorOf } from '../credentials/editor.js';
import { requireSharedConnection } from '../credentials/locate-connection.js';
import type { Services } from '../services.js';
import type { Caller, UseCase } from '../use-case.js';
import { refuseOwnAddress } from './fetch-card.js';
import { locate } from './locate.js';
import { agentView, type ViewNeeds } from './views.js';

/** It may bring back only what this editor could have chosen today. */
function restorationOf(
  services: Pick<Services, 'credentialIndex' | 'publicUrl'>,
  caller: Caller,
  { folderKey, agent, past }: { folderKey: FolderKey; agent: RemoteAgent; past: RemoteAgent },
) {
  const id = past.connection?.id;
  const isGone = id !== undefined && !services.credentialIndex.connection(id);
  const mayUse: E.Either<Failure, unknown> =
    id && !isGone && id !== agent.connection?.id ? requireSharedConnection(services, caller, id) : E.right(undefined);
  const endpoints = endpointsOf(past).map(({ address }) => new URL(address.url));
  return pipe(
    mayUse,
    E.tap(() => mayUseRelay(caller.tenant.relays, past.relayId === agent.relayId ? null : past.relayId, folderKey)),
    E.tap(() => refuseOwnAddress(services.publicUrl(), endpoints)),
    E.map(() => new Restoration(agent, past, isGone)),
  );
}

export const rollBackAgent: UseCase<'rollBackAgent', ViewNeeds | 'archive' | 'publicUrl'> =
  (services) =>
  (caller, { params, body: { revision, confirmOrigin }, ifMatch }) =>
    pipe(
      locate(services.journals, caller, params),
      TE.bind('past', ({ agent }) => agentAt(services, params.folderKey, agent.id, revision)),
      TE.bind('restoration', (found) => TE.fromEither(restorationOf(services, caller, found))),
      TE.tap(({ agent, restoration: { edit } }) => {
        const editor = editorOf(services, caller, params.folderKey);
        const decision = keepingUnique((folder) => {
          const back = rollBack(revision, edit, editor, confirmOrigin, attachmentsOf(folder, agent.id).length > 0);
          return onAgent(agent.id, ifRevisionIs(ifMatch, unlessChangedSince(agent, back)))(folder);
        });
        return services.journals.agents.execute(params.folderKey, caller, decision);
      }),
      TE.bind('view', () => agentView(services, caller, params)),
      TE.map(({ view, restoration }) => ({ ...view, warnings: [...restoration.notes, ...view.warnings] })),
    );
