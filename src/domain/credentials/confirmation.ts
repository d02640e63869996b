import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Doubt, Failure } from '../failure.js';
import { parseHttpUrl } from '../network/address.js';

/** `true` accepts any origin; a comma list of origins accepts only those. */
export type Confirmation = boolean | string | undefined;

export function namesAll(by: Confirmation, origins: readonly string[]): boolean {
  const named = typeof by === 'string' ? by.split(',').map((text) => parseHttpUrl(text)?.origin) : [];
  return by === true || origins.every((origin) => named.includes(origin));
}

export const confirmed = (doubt: Doubt, to: readonly string[], by: Confirmation): Either<Failure, void> =>
  namesAll(by, to) ? right(undefined) : left({ type: 'OriginUnconfirmed', ...doubt, to: [...new Set(to)] });
