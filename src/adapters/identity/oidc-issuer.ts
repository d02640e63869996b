import { isLeft } from 'fp-ts/lib/Either.js';
import type { TrustedIssuer, Verified } from '../../application/ports/authenticator.js';
import type { AccessFailure } from '../../domain/access/failures.js';
import { readSignIn, type ClaimRules } from '../../domain/access/issuer-claims.js';
import type { IssuerKeys } from './issuer-keys.js';
import { verifyJwt, type Pinned } from './verify-jwt.js';

export type IssuerSettings = TrustedIssuer & Pinned & ClaimRules;

/** The access tokens of one OpenID Connect issuer. */
export class OidcIssuer {
  constructor(
    private readonly settings: IssuerSettings,
    private readonly keys: IssuerKeys,
    private readonly now: () => number,
  ) {}

  async verify(token: string): Promise<Verified | AccessFailure> {
    let trustedUntil = 0;
    const verified = await verifyJwt(
      token,
      async (header) => {
        const found = await this.keys.find(header);
        trustedUntil = found.trustedUntil;
        return found.key;
      },
      this.settings,
      this.now,
    );
    if ('type' in verified) return verified;

    const signIn = readSignIn(verified.protectedHeader.typ, verified.payload, this.settings);
    if (isLeft(signIn)) return signIn.left;
    return { type: 'IssuerToken', signIn: signIn.right, expiresAt: verified.expiresAt, trustedUntil };
  }
}
