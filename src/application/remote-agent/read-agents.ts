import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { servedCard } from '../../domain/a2a/served-card.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import { isAsOf } from '../api/as-of.js';
import type { ReplyOf } from '../api/routes.js';
import { pastAgent } from '../audit/time-travel.js';
import type { Attempt } from '../effects.js';
import type { Principal } from '../projections/directory.js';
import type { Placed } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { listPage, type UseCase } from '../use-case.js';
import { seesUpstream } from './locate.js';
import { agentSummary, agentView, type ViewNeeds } from './views.js';

export const searchableText = ({ slug, name, description }: RemoteAgent): string => `${slug}\0${name}\0${description}`;

export const listAgents: UseCase<'listAgents', 'journals' | 'prepared' | 'sealed'> =
  (services) =>
  (caller, { params: { folderKey }, query }) =>
    listPage(services.journals.agents.state(folderKey).byId, query, {
      view: (agent) => agentSummary(services, caller, { tenant: caller.tenant, folderKey, agent }),
      text: searchableText,
    });

/** With its queries masked. Unlike the card that has them, it outlives its agent. */
export const cardOnRecord = ({ prepared }: Pick<Services, 'prepared'>, agent: RemoteAgent) =>
  prepared.published({ ...agent, card: { ...agent.card, unmasked: undefined } });

/** It has no warnings, since those are about the present. */
function pastAgentView(
  services: Pick<Services, ViewNeeds>,
  caller: Principal,
  placed: Placed,
): Attempt<ReplyOf<'getAgent'>> {
  const { prepared } = services;
  return pipe(
    cardOnRecord(services, placed.agent),
    TE.map((card) => ({
      ...agentSummary(services, caller, placed),
      card: servedCard(card.published, prepared.presentation(placed, card), card.endpoints[0]?.version ?? '1.0'),
      ...(seesUpstream(caller, placed.folderKey) && { publishedCard: card.published }),
      warnings: [],
    })),
  );
}

export const getAgent: UseCase<'getAgent', ViewNeeds | 'archive' | 'agentIndex'> =
  (services) =>
  (caller, { params, query }) =>
    isAsOf(query)
      ? TE.flatMap(pastAgent(services, caller, params, query), (agent) =>
          pastAgentView(services, caller, { tenant: caller.tenant, folderKey: params.folderKey, agent }),
        )
      : agentView(services, caller, params);
