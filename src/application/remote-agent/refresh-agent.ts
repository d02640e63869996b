import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { refreshCard } from '../../domain/remote-agent/decisions.js';
import { onAgent, type FolderAgents } from '../../domain/remote-agent/folder-agents.js';
import { attachmentsOf } from '../../domain/remote-agent/user-connections.js';
import { ifRevisionIs, unlessChangedSince } from '../../domain/revisions.js';
import { editorOf } from '../credentials/editor.js';
import { openAddress } from '../credentials/new-values.js';
import { recipientOf } from '../credentials/recipient.js';
import { fail } from '../effects.js';
import { timeoutsOf } from '../projections/prepared-agents.js';
import type { UseCase } from '../use-case.js';
import { AgentValues } from './agent-values.js';
import { fetchCard, refuseOwnAddress } from './fetch-card.js';
import { locate } from './locate.js';
import type { EditNeeds } from './prepare-edit.js';
import { agentView, type ViewNeeds } from './views.js';

/** The URL is not this request's input, so its refusal is a failed fetch and not a bad request. */
const asFetchFailure = (failure: Failure): Failure =>
  failure.type === 'AddressGuarded' ? { type: 'CardFetchFailed', problem: failure.problem } : failure;

export const refreshAgent: UseCase<'refreshAgent', EditNeeds | ViewNeeds> =
  (services) =>
  (caller, { params, body, ifMatch }) => {
    const { journals, sealed, limits, publicUrl } = services;
    return pipe(
      locate(journals, caller, params),
      TE.bind('url', ({ agent }) =>
        agent.cardUrl ? openAddress(sealed, agent.cardUrl) : fail({ type: 'CardHasNoUrl' }),
      ),
      TE.bind('fetched', ({ url, ...placed }) => {
        const request = { url, timeouts: timeoutsOf(placed.agent, limits) };
        return TE.mapError(
          fetchCard(services, caller, recipientOf(placed, url.origin, sealed), request),
          asFetchFailure,
        );
      }),
      TE.tapEither(({ agent, fetched }) =>
        refuseOwnAddress(publicUrl(), agent.endpointUrl ? [] : fetched.endpoints.map(({ url }) => url)),
      ),
      TE.let('values', ({ agent }) => new AgentValues(sealed, agent.id)),
      TE.bind('card', ({ agent, fetched, values }) => values.card(fetched, agent.card)),
      TE.flatMap(({ agent, card, values }) => {
        const editor = editorOf(services, caller, params.folderKey);
        const decision = (folder: FolderAgents) => {
          const refresh = refreshCard(card, editor, body.confirmOrigin, attachmentsOf(folder, agent.id).length > 0);
          return onAgent(agent.id, ifRevisionIs(ifMatch, unlessChangedSince(agent, refresh)))(folder);
        };
        return journals.agents.execute(params.folderKey, caller, decision, values.added);
      }),
      TE.flatMap(() => agentView(services, caller, params)),
    );
  };
