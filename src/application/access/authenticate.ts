import { randomBytes } from 'node:crypto';
import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { findToken } from '../../domain/access/tokens.js';
import type { Failure } from '../../domain/failure.js';
import { Secret } from '../../domain/secret.js';
import { sha256 } from '../effects.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';

/** The prefix lets secret scanners recognise a leaked token. */
export const newToken = (): Secret => new Secret(`gth_${randomBytes(32).toString('base64url')}`);

/** Hashes a token as it will arrive in a header, where each byte is read as one character. */
export const hashOfToken = (token: Secret): string => sha256(Buffer.from(token.reveal()).toString('latin1'));

/** Why a token that was once good no longer is. Expiry is not among the causes: it refuses only new requests. */
export function withdrawal(principal: Principal): Failure | undefined {
  const { tenant, actor } = principal;
  if (principal.stoodAt === tenant.generation) return undefined;
  if (!findToken(tenant.tokens, actor.id, actor.tokenId)) return { type: 'TokenInvalid' };
  if (!tenant.access.users.get(actor.id)?.isActive) return { type: 'IdentityDisabled' };
  principal.stoodAt = tenant.generation;
  principal.mayCallIn = undefined;
  return undefined;
}

const BEARER = /^bearer +/i;

export function authenticate(
  { directory, now }: Pick<Services, 'directory' | 'now'>,
  authorization: string | undefined,
  organization: string,
  tenant: string,
): Either<Failure, Principal> {
  if (authorization === undefined || !BEARER.test(authorization)) return left({ type: 'TokenMissing' });
  const principal = directory.principal(sha256(authorization.slice('Bearer '.length).trimStart()));
  if (!principal) return left({ type: 'TokenInvalid' });

  const withdrawn = withdrawal(principal);
  if (withdrawn) return left(withdrawn);
  if (principal.expiresAt <= now()) return left({ type: 'TokenExpired' });
  const isAtHome = principal.tenant.name === tenant && principal.tenant.organization === organization;
  return isAtHome ? right(principal) : left({ type: 'TokenForOtherTenant' });
}
