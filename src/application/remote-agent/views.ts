import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { withQueriesMasked } from '../../domain/a2a/card.js';
import { servedCard } from '../../domain/a2a/served-card.js';
import { isRemote } from '../../domain/guardrail/guardrail.js';
import { guardAdvice, hostPortOf } from '../../domain/network/guard.js';
import { refuseRelay } from '../../domain/relay/relay.js';
import type { Header } from '../../domain/remote-agent/headers.js';
import { callOrigins, endpointsOf, type Configuration } from '../../domain/remote-agent/remote-agent.js';
import { MASK } from '../../domain/secret.js';
import { CARD_PATH } from '../api/agent-urls.js';
import { describeFailure } from '../api/errors.js';
import type { ReplyOf } from '../api/routes.js';
import { credentialWarnings, lostSecretsOf, type WarningNeeds } from '../credentials/agent-warnings.js';
import { reentryOf } from '../credentials/new-values.js';
import type { Attempt } from '../effects.js';
import { guardrailOutline, sealedIn, shownGuardrail } from '../guardrail/views.js';
import { restingWith } from '../in-slices.js';
import type { Principal } from '../projections/directory.js';
import type { Placed } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { locate, seesUpstream, type AgentRef } from './locate.js';

const shownHeader = ({ name, references }: Header) => ({ name, value: references?.shown ?? MASK });

const shownEndpoints = (endpoints: Configuration['card']['endpoints']) =>
  endpoints.map(({ version, address }) => ({ version, url: address.url }));

export function agentSummary(
  { prepared, sealed }: Pick<Services, 'prepared' | 'sealed'>,
  caller: Principal,
  placed: Placed,
) {
  const { card, cardUrl, cardChosenBy, endpointUrl, headers, connection, guardrails, ...plain } = placed.agent;
  const a2aUrl = prepared.urlOf(placed);
  return {
    ...plain,
    a2aUrl,
    a2aCardUrl: a2aUrl + CARD_PATH,
    versions: card.endpoints.map(({ version }) => version),
    connectionType: plain.relayId ? ('relay' as const) : ('standard' as const),
    connectionId: connection?.id ?? null,
    guardrails: guardrails.map(guardrailOutline),
    ...(seesUpstream(caller, placed.folderKey) && {
      guardrails: guardrails.map((each) => ({ ...shownGuardrail(each), ...reentryOf(sealed, sealedIn(each)) })),
      agentCardUrl: cardUrl?.url ?? null,
      endpointUrl: endpointUrl?.url ?? null,
      endpoints: shownEndpoints(endpointsOf(placed.agent)),
      headers: headers.map((header) => ({ ...shownHeader(header), ...reentryOf(sealed, [header.value]) })),
      ...(lostSecretsOf(sealed, placed.agent).length > 0 && { needsReentry: true }),
    }),
  };
}

/** The addresses that the network guard will be asked about, and what comes of a refusal. */
const dialledBy = (agent: Configuration) => [
  ...(agent.relayId ? [] : callOrigins(agent)).map(
    (origin) => [new URL(origin), "The agent's endpoint", 'calls to be refused'] as const,
  ),
  ...agent.guardrails
    .filter(isRemote)
    .map(({ name, service }) => [new URL(service.address.url), `The guardrail "${name}"`, 'it to fail'] as const),
];

function relayWarnings({ tenant, folderKey, agent }: Placed): string[] {
  const refusal = refuseRelay(tenant.relays, agent.relayId, folderKey);
  return refusal ? [describeFailure(refusal).message] : [];
}

export type ViewNeeds = WarningNeeds | 'prepared' | 'guardOf';

/** An agent as it now is, with as much as this caller may see. */
export const agentView = (
  services: Pick<Services, ViewNeeds>,
  caller: Principal,
  ref: AgentRef,
  isRegistrant = false,
): Attempt<ReplyOf<'getAgent'>> =>
  pipe(
    locate(services.journals, caller, ref),
    TE.bindTo('placed'),
    TE.bind('card', ({ placed }) => services.prepared.published(placed.agent)),
    TE.bind('served', ({ placed, card }) => {
      const version = card.endpoints[0]?.version ?? '1.0';
      return restingWith(servedCard(card.published, services.prepared.presentation(placed, card), version));
    }),
    TE.map(({ placed, card, served }) => {
      const { guardOf } = services;
      const isTrusted = seesUpstream(caller, placed.folderKey);
      const dialled = isTrusted || isRegistrant ? dialledBy(placed.agent) : [];
      return {
        ...agentSummary(services, caller, placed),
        card: served,
        ...(isTrusted && { publishedCard: withQueriesMasked(card) }),
        warnings: dialled
          .filter(([url]) => guardOf(caller.tenant.path).plainlyRefuses(url))
          .map(([url, what, outcome]) => `${what} looks private, so expect ${outcome}: ${guardAdvice(hostPortOf(url))}`)
          .concat(isTrusted ? credentialWarnings(services, placed) : [], relayWarnings(placed)),
      };
    }),
  );
