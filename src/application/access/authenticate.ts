import { randomBytes } from 'node:crypto';
import { flatMap, left, right, type Either } from 'fp-ts/lib/Either.js';
import { findToken } from '../../domain/access/tokens.js';
import type { Failure } from '../../domain/failure.js';
import { Secret } from '../../domain/secret.js';
import { sha256 } from '../effects.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';
import type { Place } from './signed-tokens.js';

/** These let secret scanners recognise a leak. */
const PREFIXES = { token: 'gth_', 'client secret': 'gts_', 'relay token': 'gtr_' };

export const newToken = (kind: keyof typeof PREFIXES = 'token'): Secret =>
  new Secret(PREFIXES[kind] + randomBytes(32).toString('base64url'));

export const isOwnToken = (token: Secret): boolean =>
  Object.values(PREFIXES).some((prefix) => token.reveal().startsWith(prefix));

/** Hashes a token as it will arrive in a header, where each byte is read as one character. */
export const hashOfToken = (token: Secret): string => sha256(Buffer.from(token.reveal()).toString('latin1'));

/** Why a token that was once good no longer is. Expiry is not among the causes: it refuses only new requests. */
export function withdrawal(principal: Principal): Failure | undefined {
  const { tenant, actor } = principal;
  if (principal.stoodAt === tenant.generation) return undefined;
  if (!principal.isFromIssuer && !findToken(tenant.tokens, actor.id, actor.tokenId)) return { type: 'TokenInvalid' };
  if (!tenant.access.users.get(actor.id)?.isActive) return { type: 'IdentityDisabled' };
  principal.stoodAt = tenant.generation;
  principal.mayCallIn = undefined;
  return undefined;
}

/** Why the token, or client secret, opens nothing at this moment. */
export const refusalOf = (principal: Principal, now: number): Failure | undefined =>
  withdrawal(principal) ?? (principal.expiresAt <= now ? { type: 'TokenExpired' } : undefined);

type Outcome = Either<Failure, Principal>;

function judge(principal: Principal, place: Place, now: number): Outcome {
  const refusal = refusalOf(principal, now);
  if (refusal) return left(refusal);
  const isAtHome = principal.tenant.name === place.tenant && principal.tenant.organization === place.org;
  return isAtHome ? right(principal) : left({ type: 'TokenForOtherTenant' });
}

const BEARER = /^bearer +/i;

export const bearerTokenIn = (authorization: string | undefined): string | undefined =>
  authorization !== undefined && BEARER.test(authorization)
    ? authorization.slice('Bearer '.length).trimStart()
    : undefined;

/** Answers at once, unless the token is a JWT that has yet to be verified. */
export function authenticate(
  { directory, signedTokens, now }: Pick<Services, 'directory' | 'signedTokens' | 'now'>,
  authorization: string | undefined,
  place: Place,
  traceId: string,
): Outcome | Promise<Outcome> {
  const token = bearerTokenIn(authorization);
  if (token === undefined) return left({ type: 'TokenMissing' });
  const hash = sha256(token);
  const personal = directory.principal(hash);
  if (personal) return judge(personal, place, now());

  const signed = signedTokens.principal(token, hash, place, traceId);
  const judged = (outcome: Outcome) => flatMap(outcome, (principal) => judge(principal, place, now()));
  return signed instanceof Promise ? signed.then(judged) : judged(signed);
}
