import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Editor } from '../credentials/approval.js';
import { hidesNothing } from '../credentials/references.js';
import type { Failure } from '../failure.js';
import type { Header } from './headers.js';
import { callDestinations, credentialDestinations, type Location } from './remote-agent.js';

export function newDestinations(before: Location | undefined, destinations: readonly string[]): string[] {
  const known = before ? credentialDestinations(before) : [];
  return destinations.filter((destination) => !known.includes(destination));
}

/** The origins that calls go to now and did not before, though the card may have come from one of them. */
export const newCallDestinations = (before: Location, after: Location): string[] =>
  callDestinations(after).filter((destination) => !callDestinations(before).includes(destination));

/** Whoever picks a destination can read what is sent there, so they must know each stored value already. */
export function maySend(editor: Editor, stored: readonly Header[], to: readonly string[]): Either<Failure, void> {
  const [destination] = to;
  const isUnknown = ({ setBy, references }: Header) => setBy !== editor.id && !hidesNothing(references);
  const unknown = editor.maySendSecrets ? undefined : stored.find(isUnknown);
  return destination !== undefined && unknown
    ? left({ type: 'SecretWouldMove', header: unknown.name, destination })
    : right(undefined);
}

/** The plain http origins that a card read over https has newly sent the agent's calls to. */
export function downgrades(before: Location | undefined, after: Location): string[] {
  if (!after.cardUrl?.url.startsWith('https:') || after.endpointUrl) return [];
  const called = before ? callDestinations(before) : [];
  return callDestinations(after).filter((origin) => origin.startsWith('http:') && !called.includes(origin));
}
