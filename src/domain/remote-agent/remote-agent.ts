import type { Version } from '../a2a/version.js';
import type { Stamp } from '../aggregate.js';
import type { ConnectionUse } from '../credentials/connection.js';
import type { Guardrail } from '../guardrail/guardrail.js';
import type { Timeouts } from '../limits.js';
import type { AgentId, IdentityId, Instant, Name, RelayId, Slug } from '../names.js';
import { originOf, type Address } from '../network/address.js';
import { destinationOf, type Destination } from '../network/destination.js';
import type { Sealed } from '../secret.js';
import type { Header } from './headers.js';
import type { RateLimits } from './rate-limits.js';

export interface Endpoint {
  readonly version: Version;
  readonly address: Address;
}

export interface StoredCard {
  /** The card as the agent published it, less the query values of its URLs, which may be secrets. */
  readonly document: Sealed;
  /** The card with those values, if it has any. */
  readonly unmasked?: Sealed;
  readonly endpoints: readonly Endpoint[];
}

export type TaskPrivacy = 'private' | 'shared';

/** All that an editor can change. */
export interface Configuration {
  readonly name: Name;
  readonly description: string;
  readonly card: StoredCard;
  /** Null for a pasted card. */
  readonly cardUrl: Address | null;
  /** Replaces the address of each of the card's endpoints. */
  readonly endpointUrl: Address | null;
  /** The relay through which its card and endpoints are reached. Null where they are dialled directly. */
  readonly relayId: RelayId | null;
  readonly headers: readonly Header[];
  /** For callers who have none of their own. */
  readonly connection: ConnectionUse | null;
  readonly isActive: boolean;
  readonly tasks: TaskPrivacy;
  readonly pushNotifications: boolean;
  /** Methods outside the protocol that may pass although tasks are private, or there are guardrails. */
  readonly extraMethods: readonly string[];
  readonly timeouts: Partial<Timeouts>;
  readonly guardrails: readonly Guardrail[];
  readonly rateLimits: RateLimits;
}

export interface RemoteAgent extends Configuration {
  readonly id: AgentId;
  readonly slug: Slug;
  /** Who last gave the card or its URL. Nobody did, once someone else has put that behind another relay. */
  readonly cardChosenBy: IdentityId | undefined;
  readonly revision: number;
  readonly createdAt: Instant;
  readonly updatedAt: Instant;
}

/** An event that gives some fields of the configuration their new values. */
type Sets<Type extends string, Field extends keyof Configuration> = {
  readonly type: Type;
  readonly subject: AgentId;
} & Pick<Configuration, Field>;

/** It holds the addresses that changed with it, so that no revision pairs one network with another's address. */
type RelayChanged = Sets<'RelayChanged', 'relayId'> & Partial<Location>;

export type AgentChanged =
  | RelayChanged
  | Sets<'AgentRenamed', 'name'>
  | Sets<'DescriptionChanged', 'description'>
  | Sets<'CardReplaced', 'card' | 'cardUrl'>
  | Sets<'CardRefreshed', 'card'>
  | Sets<'EndpointOverridden', 'endpointUrl'>
  | Sets<'HeadersChanged', 'headers'>
  | Sets<'DefaultConnectionChanged', 'connection'>
  | Sets<'AgentSwitchedOn' | 'AgentSwitchedOff', 'isActive'>
  | Sets<'TaskPrivacyChanged', 'tasks'>
  | Sets<'PushNotificationsChanged', 'pushNotifications'>
  | Sets<'ExtraMethodsChanged', 'extraMethods'>
  | Sets<'TimeoutsChanged', 'timeouts'>
  | Sets<'GuardrailsChanged', 'guardrails'>
  | Sets<'RateLimitsChanged', 'rateLimits'>;

type AgentRegistered = Sets<'AgentRegistered', Exclude<keyof Configuration, 'connection'>> &
  Partial<Pick<Configuration, 'connection'>> & { readonly slug: Slug };

/** Follows the changes that a rollback made, to say that they were one. */
type AgentRolledBack = Sets<'AgentRolledBack', never> & { readonly toRevision: number };

export type AgentEvent = AgentRegistered | AgentChanged | AgentRolledBack | Sets<'AgentRemoved', never>;

export function evolveAgent(agent: RemoteAgent | undefined, event: AgentEvent, stamp: Stamp): RemoteAgent | undefined {
  const { at, revision, actor } = stamp;
  const cardChosenBy = 'id' in actor ? actor.id : undefined;
  if (event.type === 'AgentRegistered') {
    const { type, subject, ...registration } = event;
    return { id: subject, revision, createdAt: at, updatedAt: at, cardChosenBy, connection: null, ...registration };
  }
  if (agent === undefined || event.type === 'AgentRemoved') return undefined;
  if (event.type === 'AgentRolledBack') return { ...agent, revision, updatedAt: at };
  const { type, subject, ...change } = event;
  const changed = { ...agent, ...change, revision, updatedAt: at };
  if ('cardUrl' in change) return { ...changed, cardChosenBy };
  return 'relayId' in change && agent.cardChosenBy !== cardChosenBy ? { ...changed, cardChosenBy: undefined } : changed;
}

export type Location = Pick<Configuration, 'card' | 'cardUrl' | 'endpointUrl' | 'relayId'>;

export const endpointsOf = ({ card, endpointUrl }: Location): readonly Endpoint[] =>
  card.endpoints.map(({ version, address }) => ({ version, address: endpointUrl ?? address }));

/** The origins that calls are sent to. */
export const callOrigins = (agent: Location): string[] => [
  ...new Set(endpointsOf(agent).map(({ address }) => originOf(address))),
];

/** The origins that receive the agent's credentials: those of its calls, and that of its card. */
export const credentialOrigins = (agent: Location): string[] => [
  ...new Set([...callOrigins(agent), ...(agent.cardUrl ? [originOf(agent.cardUrl)] : [])]),
];

const destinationsAt =
  (originsOf: (agent: Location) => string[]) =>
  (agent: Location): Destination[] =>
    originsOf(agent).map((origin) => destinationOf(origin, agent.relayId));

export const callDestinations = destinationsAt(callOrigins);
export const credentialDestinations = destinationsAt(credentialOrigins);
export const cardDestinations = destinationsAt(({ cardUrl }) => (cardUrl ? [originOf(cardUrl)] : []));
