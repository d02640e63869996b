import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Editor } from '../credentials/approval.js';
import { hidesNothing } from '../credentials/references.js';
import type { Failure } from '../failure.js';
import { parseHttpUrl } from '../network/address.js';
import type { Header } from './headers.js';
import { callDestinations, credentialDestinations, type Location } from './remote-agent.js';

/** `true` accepts whatever the card names; a comma list of origins accepts only those. */
export type Confirmation = boolean | string | undefined;

export function newDestinations(before: Location | undefined, destinations: readonly string[]): string[] {
  const known = before ? credentialDestinations(before) : [];
  return destinations.filter((destination) => !known.includes(destination));
}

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

export function confirmed(from: readonly string[], to: readonly string[], by: Confirmation): Either<Failure, void> {
  const named = typeof by === 'string' ? by.split(',').map((text) => parseHttpUrl(text)?.origin) : [];
  return by === true || to.every((origin) => named.includes(origin))
    ? right(undefined)
    : left({ type: 'OriginUnconfirmed', from, to: [...new Set(to)] });
}
