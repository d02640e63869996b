import { errors, jwtVerify, type JWTVerifyGetKey, type JWTVerifyResult } from 'jose';
import type { AccessFailure } from '../../domain/access/failures.js';

/** How far an issuer's clock may run ahead of ours. Expiry gets no such allowance. */
const CLOCK_SKEW_SECONDS = 60;

/** What a token is held to. Nothing in it is taken from the token. */
export interface Pinned {
  readonly issuer: string;
  readonly audience: readonly string[];
  readonly algorithms: readonly string[];
}

/** Lets the source of keys refuse a token for a reason of its own. */
export class Refused extends Error {
  constructor(readonly failure: AccessFailure) {
    super(failure.type);
  }
}

function failureOf(error: unknown, { audience, algorithms }: Pinned): AccessFailure {
  if (error instanceof Refused) return error.failure;
  if (error instanceof errors.JWTExpired) return { type: 'TokenExpired' };
  if (error instanceof errors.JOSEAlgNotAllowed)
    return { type: 'TokenAlgorithmRefused', allowed: algorithms.join(' or ') };
  if (error instanceof errors.JWTClaimValidationFailed) {
    const { claim, reason } = error;
    if (claim === 'aud') return { type: 'TokenForOtherAudience', audience: audience.join(' or ') };
    if (claim === 'nbf' && reason === 'check_failed') return { type: 'TokenNotYetValid' };
    return { type: 'TokenClaimUnusable', claim, expected: 'a time in seconds' };
  }
  return { type: error instanceof errors.JWSInvalid ? 'TokenInvalid' : 'TokenSignatureInvalid' };
}

export async function verifyJwt<Claims = unknown>(
  token: string,
  key: JWTVerifyGetKey,
  pinned: Pinned,
  now: () => number,
): Promise<(JWTVerifyResult<Claims> & { readonly expiresAt: number }) | AccessFailure> {
  try {
    const result = await jwtVerify<Claims>(token, key, {
      issuer: pinned.issuer,
      audience: [...pinned.audience],
      algorithms: [...pinned.algorithms],
      requiredClaims: ['exp', 'iat'],
      clockTolerance: CLOCK_SKEW_SECONDS,
      currentDate: new Date(now()),
    });
    const { exp = 0, iat = 0 } = result.payload;
    if (exp * 1000 <= now()) return { type: 'TokenExpired' };
    // A token from the future would keep its groups from being overwritten until then.
    if (iat > now() / 1000 + CLOCK_SKEW_SECONDS) return { type: 'TokenNotYetValid' };
    return { ...result, expiresAt: exp * 1000 };
  } catch (error) {
    return failureOf(error, pinned);
  }
}
