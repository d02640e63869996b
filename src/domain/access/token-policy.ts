import { flatMap, left, map, right, type Either } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { IdentityKind } from '../aggregate.js';
import { invalidInput, type Failure } from '../failure.js';
import type { IdentityId, Instant } from '../names.js';
import type { Access } from './access.js';
import { authorize, holds, mayGrant, mayGrantAllOf } from './authorization.js';
import { findIdentity } from './identities.js';

/** Only a sign-in tells us that someone has left a group or the company, so their tokens must lead back to one. */
export const SIGN_IN_LASTS_DAYS = 30;

/** People look after their own tokens. Anyone else's, and every application's secrets, take Tenant.Manage. */
export const mayManageTokensOf = (
  access: Access,
  who: IdentityId,
  holder: IdentityId,
  kind: IdentityKind = 'user',
): Either<Failure, void> =>
  pipe(
    authorize(access, who, 'tenant', who === holder && kind === 'user' ? [] : ['Tenant.Manage']),
    flatMap(() =>
      findIdentity(access, holder, kind) ? right(undefined) : left<Failure>({ type: 'NotFound', what: kind }),
    ),
  );

interface TokenRequest {
  /** The token that the request came with. */
  readonly using: {
    readonly identityId: IdentityId;
    /** For an issuer's token, the end of the days that a sign-in lasts. */
    readonly expiresAt: Instant | null;
  };
  readonly holder: IdentityId;
  readonly expiresAt: Instant | undefined;
  readonly now: Instant;
}

const notIssuable = (reason: string) => left<Failure>({ type: 'TokenNotIssuable', reason });

/** Decides whether the token or client secret may be issued, and when it then expires. */
export function permitToken(access: Access, request: TokenRequest): Either<Failure, Instant | null> {
  const { using, holder, expiresAt, now } = request;
  const { kind, external } = access.users.get(holder) ?? {};
  const isOwn = holder === using.identityId;
  if (expiresAt !== undefined && expiresAt <= now) return left(invalidInput('expiresAt must be in the future'));

  if (kind === 'application' && external) return notIssuable('this application gets its tokens from its issuer');
  if (kind === 'application' && isOwn) return notIssuable('an application cannot add to its own secrets');
  if (external && !isOwn) return notIssuable("an issuer's user signs in and issues their own tokens");

  if (!isOwn) {
    return pipe(
      mayGrantAllOf(access, using.identityId, holder),
      // Acting as someone includes moving the secrets that they set.
      flatMap(() => mayGrant(access, using.identityId, 'tenant', ['Secrets.Send'])),
      map(() => expiresAt ?? null),
    );
  }

  // Otherwise someone lent a token for a week could keep access for good.
  const ceiling = !external && holds(access, holder, 'tenant', 'Tenant.Manage') ? null : using.expiresAt;
  if (ceiling !== null && expiresAt !== undefined && expiresAt > ceiling) {
    return external
      ? notIssuable(`a sign-in lasts ${SIGN_IN_LASTS_DAYS} days at most, so expiresAt must be no later than ${ceiling}`)
      : left({ type: 'GrantExceedsOwn', what: `access after ${ceiling}, when your own token expires` });
  }
  return right(expiresAt ?? ceiling);
}
