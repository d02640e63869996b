import { isLeft } from 'fp-ts/lib/Either.js';
import { isOwnToken } from '../../application/access/authenticate.js';
import type { Authenticator, Verified } from '../../application/ports/authenticator.js';
import type { Bearer, TokenVerifier } from '../../application/ports/token-verifier.js';
import type { Services } from '../../application/services.js';
import type { AccessFailure } from '../../domain/access/failures.js';
import { readSignIn } from '../../domain/access/issuer-claims.js';

/** The verifier may withdraw a token, and tells nobody. */
const TRUSTED_MS = 30_000;

/** Held to the same rules as the claims of any other issuer. */
function verifiedAs(bearer: Bearer, issuer: string, now: number): Verified | AccessFailure {
  const { subject, name, kind, groups, expiresAt = Infinity } = bearer;
  const claims = { subject, name, groups, client_id: kind === 'application' ? name : undefined };
  const rules = { issuer, subjectClaim: 'subject', groupsClaim: 'groups', clientId: undefined };
  const signIn = readSignIn('at+jwt', { ...claims, idtyp: kind === 'application' ? 'app' : 'user' }, rules);
  if (isLeft(signIn)) return signIn.left;
  if (!(expiresAt > now)) return { type: 'TokenExpired' };
  return { type: 'IssuerToken', signIn: { ...signIn.right, issuedAt: now }, expiresAt, trustedUntil: now + TRUSTED_MS };
}

/** Asks an embedder's verifier about the tokens that nobody else knows. */
export const withVerifier = (
  builtIn: Authenticator,
  verifier: TokenVerifier,
  { now, log }: Pick<Services, 'now' | 'log'>,
): Authenticator => ({
  issue: (grant) => builtIn.issue(grant),
  async verify(token) {
    const outcome = await builtIn.verify(token);
    const isUnknown = outcome.type === 'TokenInvalid' || outcome.type === 'TokenFromUnknownIssuer';
    if (!isUnknown || isOwnToken(token)) return outcome;
    const askedAt = now();
    try {
      const bearer = await verifier.verify(token.reveal());
      return bearer ? verifiedAs(bearer, verifier.issuer, askedAt) : outcome;
    } catch (error) {
      // Its message may quote the token.
      log.error({ cause: String(error).replaceAll(token.reveal(), String(token)) }, 'The adapter tokenVerifier failed');
      return { type: 'IssuerUnavailable' };
    }
  },
});
