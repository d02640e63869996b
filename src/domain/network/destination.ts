import type * as t from 'io-ts';
import type { RelayId } from '../names.js';
import { parseHttpUrl } from './address.js';

/**
 * An origin, together with the relay that reaches it if there is one: a private address is another machine behind each
 * relay. Approvals, task owners and pools all go by this text, and it is what people are asked to confirm.
 */
export type Destination = string & t.Brand<'Destination'>;

export const destinationOf = (origin: string, relayId: RelayId | null | undefined): Destination =>
  (relayId ? `${origin} via relay ${relayId}` : origin) as Destination;

/** Reads one as a person gives it back. An origin alone is taken to be behind `implied`. */
export function readDestination(text: string, implied: RelayId | null): Destination | undefined {
  const [url = '', relayId] = text.trim().split(' via relay ');
  const origin = parseHttpUrl(url)?.origin;
  return origin === undefined
    ? undefined
    : destinationOf(origin, (relayId?.toLowerCase() as RelayId | undefined) ?? implied);
}
