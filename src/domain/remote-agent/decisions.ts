import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision } from '../aggregate.js';
import type { Editor } from '../credentials/approval.js';
import { confirmed, type Confirmation } from '../credentials/confirmation.js';
import type { Failure } from '../failure.js';
import { mayKeepKeys } from '../guardrail/service-keys.js';
import type { AgentId, Slug } from '../names.js';
import { thatChange } from '../revisions.js';
import { credentialsFor, type Credentials, type CredentialsEdit } from './agent-credentials.js';
import type { Header } from './headers.js';
import { downgrades, eventsOfMove, mayKeepQueries, newCallDestinations, newDestinations } from './moves.js';
import {
  callDestinations,
  cardDestinations,
  credentialDestinations,
  type AgentChanged,
  type AgentEvent,
  type Configuration,
  type Location,
  type RemoteAgent,
  type StoredCard,
} from './remote-agent.js';

/** Fields to change. Those left out keep their values. */
export type AgentEdit = Partial<Omit<Configuration, keyof Credentials>> & CredentialsEdit;

export type Registration = AgentEdit &
  Pick<Configuration, 'name' | 'description' | 'card'> & { readonly id: AgentId; readonly slug: Slug };

export const AGENT_DEFAULTS = {
  cardUrl: null,
  endpointUrl: null,
  relayId: null,
  isActive: true,
  tasks: 'private',
  pushNotifications: true,
  extraMethods: [],
  timeouts: {},
  guardrails: [],
  rateLimits: {},
} satisfies Partial<Configuration>;

/** An agent calls the webhooks that callers name, which behind a relay would let them aim requests into its network. */
const behindNewRelay = ({ relayId }: AgentEdit, before?: Location): Partial<Configuration> =>
  relayId && relayId !== before?.relayId ? { pushNotifications: false } : {};

const confirmedIfDowngraded = (before: Location | undefined, after: Location, confirmation: Confirmation) =>
  confirmed({ from: cardDestinations(after) }, downgrades(before, after), confirmation, after.relayId);

export function registerAgent(
  { id, headers, connectionId, approveSecrets, ...registration }: Registration,
  editor: Editor,
  confirmation: Confirmation,
): E.Either<Failure, readonly AgentEvent[]> {
  const agent = { ...AGENT_DEFAULTS, ...behindNewRelay(registration), ...registration };
  return pipe(
    credentialsFor(credentialDestinations(agent), undefined, { headers, connectionId }, editor),
    E.tap(() => confirmedIfDowngraded(undefined, agent, confirmation)),
    E.map((credentials) => [{ type: 'AgentRegistered', subject: id, ...agent, ...credentials }]),
  );
}

function changesBetween(before: RemoteAgent, after: Configuration): AgentChanged[] {
  const subject = before.id;
  const { name, description, headers, isActive, pushNotifications } = after;
  const push: AgentChanged = { type: 'PushNotificationsChanged', subject, pushNotifications };
  const move = eventsOfMove(before, after);
  return thatChange<AgentChanged>(before, [
    { type: 'AgentRenamed', subject, name },
    { type: 'DescriptionChanged', subject, description },
    // In this order, no revision in between allows push notifications where they were never meant to be.
    ...(pushNotifications ? [...move, push] : [push, ...move]),
    { type: 'HeadersChanged', subject, headers },
    { type: 'DefaultConnectionChanged', subject, connection: after.connection },
    { type: 'TaskPrivacyChanged', subject, tasks: after.tasks },
    { type: 'ExtraMethodsChanged', subject, extraMethods: after.extraMethods },
    { type: 'TimeoutsChanged', subject, timeouts: after.timeouts },
    { type: 'RateLimitsChanged', subject, rateLimits: after.rateLimits },
    { type: 'GuardrailsChanged', subject, guardrails: after.guardrails },
    { type: isActive ? 'AgentSwitchedOn' : 'AgentSwitchedOff', subject, isActive },
  ]);
}

/** A refresh sends an agent's credentials to its card's host, which someone who gives a secret for its endpoint may not expect. */
function unlookedFor(before: RemoteAgent, after: Configuration, editor: Editor): string[] {
  const isKnown = ({ value }: Header) => before.headers.some((header) => header.value.id === value.id);
  const addsSecret =
    !after.headers.every(isKnown) || (after.connection && after.connection.id !== before.connection?.id);
  if (!addsSecret || after.cardUrl !== before.cardUrl || before.cardChosenBy === editor.id) return [];
  const called = [before, after].flatMap(callDestinations);
  return cardDestinations(after).filter((destination) => !called.includes(destination));
}

export const editAgent =
  (edit: AgentEdit, editor: Editor, confirmation: Confirmation): Decision<RemoteAgent, AgentEvent> =>
  (agent) =>
    pipe(
      credentialsFor(credentialDestinations({ ...agent, ...edit }), agent, edit, editor),
      E.map((credentials) => ({ ...agent, ...behindNewRelay(edit, agent), ...edit, ...credentials })),
      E.tap((after) => mayKeepQueries(editor, agent, after)),
      E.tap((after) => mayKeepKeys(editor, agent.guardrails, after.guardrails)),
      E.tap((after) => confirmedIfDowngraded(agent, after, confirmation)),
      E.tap((after) =>
        confirmed({ chosenAs: "the card's address" }, unlookedFor(agent, after, editor), confirmation, after.relayId),
      ),
      E.map((after) => changesBetween(agent, after)),
    );

/** `isAttachedTo` says whether any caller has a connection of their own for the agent. */
export const refreshCard =
  (
    card: StoredCard,
    editor: Editor,
    confirmation: Confirmation,
    isAttachedTo = false,
  ): Decision<RemoteAgent, AgentEvent> =>
  (agent) => {
    if (agent.cardUrl === null) return E.left({ type: 'CardHasNoUrl' });
    if (card.document.id === agent.card.document.id) return E.right([]);

    const after = { ...agent, card };
    const hasCredentials = agent.headers.length > 0 || agent.connection !== null;
    const moves = hasCredentials ? newDestinations(agent, callDestinations(after)) : [];
    const detaching = isAttachedTo ? newCallDestinations(agent, after) : [];
    const doubtful = [...moves, ...detaching, ...downgrades(agent, after)];
    return pipe(
      confirmed({ from: callDestinations(agent) }, doubtful, confirmation, agent.relayId),
      E.flatMap(() => credentialsFor(credentialDestinations(after), agent, {}, editor)),
      E.map((credentials) => [
        { type: 'CardRefreshed', subject: agent.id, card },
        ...changesBetween(agent, { ...agent, ...credentials }),
      ]),
    );
  };

export const removeAgent: Decision<RemoteAgent, AgentEvent> = ({ id }) =>
  E.right([{ type: 'AgentRemoved', subject: id }]);
