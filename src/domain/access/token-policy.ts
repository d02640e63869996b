import { flatMap, left, map, right, type Either } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import { invalidInput, type Failure } from '../failure.js';
import type { IdentityId, Instant } from '../names.js';
import type { Access } from './access.js';
import { authorize, holds, mayGrant, mayGrantAllOf } from './authorization.js';
import type { Token } from './tokens.js';

/** People look after their own tokens; anyone else's take Tenant.Manage. */
export const mayManageTokensOf = (access: Access, who: IdentityId, holder: IdentityId): Either<Failure, void> =>
  pipe(
    authorize(access, who, 'tenant', who === holder ? [] : ['Tenant.Manage']),
    flatMap(() => (access.users.get(holder) ? right(undefined) : left<Failure>({ type: 'NotFound', what: 'user' }))),
  );

interface TokenRequest {
  /** The token that the request came with. */
  readonly using: Pick<Token, 'identityId' | 'expiresAt'>;
  readonly holder: IdentityId;
  readonly expiresAt: Instant | undefined;
  readonly now: Instant;
}

/** Decides whether the token may be issued, and when it then expires. */
export function permitToken(access: Access, request: TokenRequest): Either<Failure, Instant | null> {
  const { using, holder, expiresAt, now } = request;
  if (expiresAt !== undefined && expiresAt <= now) return left(invalidInput('expiresAt must be in the future'));

  if (holder !== using.identityId) {
    return pipe(
      mayGrantAllOf(access, using.identityId, holder),
      // Acting as someone includes moving the secrets that they set.
      flatMap(() => mayGrant(access, using.identityId, 'tenant', ['Secrets.Send'])),
      map(() => expiresAt ?? null),
    );
  }

  // Otherwise someone lent a token for a week could keep access for good.
  const ceiling = holds(access, holder, 'tenant', 'Tenant.Manage') ? null : using.expiresAt;
  if (ceiling !== null && expiresAt !== undefined && expiresAt > ceiling) {
    return left({ type: 'GrantExceedsOwn', what: `access after ${ceiling}, when your own token expires` });
  }
  return right(expiresAt ?? ceiling);
}
