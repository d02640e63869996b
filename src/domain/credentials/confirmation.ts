import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Doubt, Failure } from '../failure.js';
import type { RelayId } from '../names.js';
import { readDestination } from '../network/destination.js';

/** `true` accepts any destination; a comma list of them accepts only those. */
export type Confirmation = boolean | string | undefined;

/** Where the relay is not in doubt, it is `implied`, and an origin alone names a destination behind it. */
export function namesAll(by: Confirmation, destinations: readonly string[], implied: RelayId | null = null): boolean {
  const named: unknown[] = typeof by === 'string' ? by.split(',').map((text) => readDestination(text, implied)) : [];
  return by === true || destinations.every((destination) => named.includes(destination));
}

export const confirmed = (
  doubt: Doubt,
  to: readonly string[],
  by: Confirmation,
  implied: RelayId | null = null,
): Either<Failure, void> =>
  namesAll(by, to, implied) ? right(undefined) : left({ type: 'OriginUnconfirmed', ...doubt, to: [...new Set(to)] });
