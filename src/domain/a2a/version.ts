import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';

/** The protocol versions that the gateway serves, best first. */
export const VERSIONS = ['1.0', '0.3'] as const;
export type Version = (typeof VERSIONS)[number];

const majorMinor = (text: string): string | undefined => /^(\d{1,4}\.\d{1,4})(?:\.\d+)?$/.exec(text)?.[1];

/** Picks what an `A2A-Version` header asks for. There is no falling back to another version. */
export function chooseVersion<Offer extends { readonly version: Version }>(
  offers: readonly Offer[],
  header: string | undefined,
): Either<Failure, Offer> {
  const text = header?.trim() ?? '';
  const asked = text === '' ? '0.3' : text;
  const offer =
    offers.find(({ version }) => version === asked) ?? offers.find(({ version }) => version === majorMinor(asked));
  if (offer) return right(offer);
  return left({
    type: 'VersionNotSupported',
    asked: /^[\w.-]{1,16}$/.test(asked) ? asked : '(unreadable)',
    offered: offers.map(({ version }) => version),
  });
}
