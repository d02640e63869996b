import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { withQueriesMasked } from '../../domain/a2a/card.js';
import { servedCard } from '../../domain/a2a/served-card.js';
import { guardAdvice, hostPortOf } from '../../domain/network/guard.js';
import { callDestinations, endpointsOf, type Configuration } from '../../domain/remote-agent/remote-agent.js';
import { MASK } from '../../domain/secret.js';
import { CARD_PATH } from '../api/agent-urls.js';
import type { ReplyOf } from '../api/routes.js';
import type { Attempt } from '../effects.js';
import type { Principal } from '../projections/directory.js';
import type { Placed, PreparedAgents } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { locate, seesUpstream, type AgentRef } from './locate.js';

export const maskedHeaders = (headers: Configuration['headers']) => headers.map(({ name }) => ({ name, value: MASK }));

export const shownEndpoints = (endpoints: Configuration['card']['endpoints']) =>
  endpoints.map(({ version, address }) => ({ version, url: address.url }));

export function agentSummary(prepared: PreparedAgents, caller: Principal, placed: Placed) {
  const { card, cardUrl, endpointUrl, headers, ...plain } = placed.agent;
  const a2aUrl = prepared.urlOf(placed);
  return {
    ...plain,
    a2aUrl,
    a2aCardUrl: a2aUrl + CARD_PATH,
    versions: card.endpoints.map(({ version }) => version),
    connectionType: 'standard' as const,
    ...(seesUpstream(caller, placed.folderKey) && {
      agentCardUrl: cardUrl?.url ?? null,
      endpointUrl: endpointUrl?.url ?? null,
      endpoints: shownEndpoints(endpointsOf(placed.agent)),
      headers: maskedHeaders(headers),
    }),
  };
}

export type ViewNeeds = 'journals' | 'prepared' | 'guardOf';

/** An agent as it now is, with as much as this caller may see. */
export const agentView = (
  { journals, prepared, guardOf }: Pick<Services, ViewNeeds>,
  caller: Principal,
  ref: AgentRef,
  isRegistrant = false,
): Attempt<ReplyOf<'getAgent'>> =>
  pipe(
    locate(journals, caller, ref),
    TE.bindTo('placed'),
    TE.bind('card', ({ placed }) => prepared.published(placed.agent)),
    TE.map(({ placed, card }) => {
      const isTrusted = seesUpstream(caller, placed.folderKey);
      const origins = isTrusted || isRegistrant ? callDestinations(placed.agent).map((origin) => new URL(origin)) : [];
      return {
        ...agentSummary(prepared, caller, placed),
        card: servedCard(card.published, prepared.presentation(placed, card), card.endpoints[0]?.version ?? '1.0'),
        ...(isTrusted && { publishedCard: withQueriesMasked(card) }),
        warnings: origins
          .filter((url) => guardOf(caller.tenant.path).plainlyRefuses(url))
          .map(
            (url) =>
              `The agent's endpoint looks private, so expect calls to be refused: ${guardAdvice(hostPortOf(url))}`,
          ),
      };
    }),
  );
