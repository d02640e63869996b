import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Editor } from '../credentials/approval.js';
import { hidesNothing } from '../credentials/references.js';
import { invalidInput, type Failure } from '../failure.js';
import type { Destination } from '../network/destination.js';
import { thatChange } from '../revisions.js';
import type { Header } from './headers.js';
import {
  callDestinations,
  credentialDestinations,
  type AgentChanged,
  type Location,
  type RemoteAgent,
} from './remote-agent.js';

export function newDestinations(before: Location | undefined, destinations: readonly Destination[]): Destination[] {
  const known = before ? credentialDestinations(before) : [];
  return destinations.filter((destination) => !known.includes(destination));
}

/** The destinations that calls go to now and did not before, though the card may have come from one of them. */
export const newCallDestinations = (before: Location, after: Location): Destination[] =>
  callDestinations(after).filter((destination) => !callDestinations(before).includes(destination));

/** Whoever picks a destination can read what is sent there, so they must know each stored value already. */
export function maySend(editor: Editor, stored: readonly Header[], to: readonly Destination[]): Either<Failure, void> {
  const [destination] = to;
  const isUnknown = ({ setBy, references }: Header) => setBy !== editor.id && !hidesNothing(references);
  const unknown = editor.maySendSecrets ? undefined : stored.find(isUnknown);
  return destination !== undefined && unknown
    ? left({ type: 'SecretWouldMove', header: unknown.name, destination })
    : right(undefined);
}

/** The card's endpoints count under an override too, since lifting that is no move. */
const queriesOf = ({ card, cardUrl, endpointUrl }: Location) =>
  [
    { field: 'agentCardUrl', query: cardUrl?.query },
    { field: 'endpointUrl', query: endpointUrl?.query },
    ...card.endpoints.map(({ address }) => ({ field: "the card's endpoint", query: address.query })),
  ].flatMap(({ field, query }) => (query ? [{ field, id: query.id }] : []));

/** A query may be a key. A new origin comes with its own, but a new relay would take the stored one elsewhere. */
export function mayKeepQueries(editor: Editor, before: Location, after: Location): Either<Failure, void> {
  if (after.relayId === before.relayId || editor.maySendSecrets) return right(undefined);
  const stored = queriesOf(before).map(({ id }) => id);
  const kept = queriesOf(after).find(({ id }) => stored.includes(id));
  if (!kept) return right(undefined);
  return left(
    invalidInput(
      `a change of relay would send the stored query of ${kept.field} somewhere new; give it again, or ask someone with Secrets.Send to make the change`,
    ),
  );
}

/** The plain http destinations that a card read over https has newly sent the agent's calls to. */
export function downgrades(before: Location | undefined, after: Location): Destination[] {
  if (!after.cardUrl?.url.startsWith('https:') || after.endpointUrl) return [];
  const called = before ? callDestinations(before) : [];
  return callDestinations(after).filter((each) => each.startsWith('http:') && !called.includes(each));
}

/** So that no revision in between points at a destination that the agent was never meant to have. */
export function eventsOfMove(before: RemoteAgent, { card, cardUrl, endpointUrl, relayId }: Location): AgentChanged[] {
  const subject = before.id;
  const override: AgentChanged = { type: 'EndpointOverridden', subject, endpointUrl };
  const replacement: AgentChanged = { type: 'CardReplaced', subject, card, cardUrl };
  const steps = thatChange(before, endpointUrl ? [override, replacement] : [replacement, override]);
  if (relayId === before.relayId) return steps;
  const addresses = steps.reduce<Partial<Location>>((all, step) => ({ ...all, ...step }), {});
  return [{ ...addresses, type: 'RelayChanged', subject, relayId }];
}
