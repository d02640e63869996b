import { randomUUID } from 'node:crypto';
import { SignJWT } from 'jose';
import type { ClientGrant, Verified } from '../../application/ports/authenticator.js';
import type { KeyRing } from '../../application/ports/key-ring.js';
import type { AccessFailure } from '../../domain/access/failures.js';
import { Secret } from '../../domain/secret.js';
import { verifyJwt } from './verify-jwt.js';

const ALGORITHM = 'HS256';
const AUDIENCE = 'gatehouse';

interface Claims {
  readonly sub: ClientGrant['applicationId'];
  readonly tenant_id: ClientGrant['tenantId'];
  readonly secret_id: ClientGrant['secretId'];
}

/** The gateway's own short-lived tokens. Nobody else has to verify them, so a shared key will do. */
export class ClientTokens {
  /** Not the public URL, which may change or differ between nodes. */
  readonly issuer: string;
  readonly #key: Uint8Array;

  constructor(
    keys: KeyRing,
    private readonly now: () => number,
  ) {
    this.issuer = `urn:gatehouse:${keys.installationId}`;
    this.#key = keys.derive('access tokens');
  }

  async issue({ tenantId, applicationId, secretId, expiresAt }: ClientGrant): Promise<Secret> {
    const claims: Claims = { sub: applicationId, tenant_id: tenantId, secret_id: secretId };
    const token = new SignJWT({ ...claims, client_id: applicationId })
      .setProtectedHeader({ alg: ALGORITHM, typ: 'at+jwt' })
      .setIssuer(this.issuer)
      .setAudience(AUDIENCE)
      .setJti(randomUUID())
      .setIssuedAt(new Date(this.now()))
      .setExpirationTime(new Date(expiresAt));
    return new Secret(await token.sign(this.#key));
  }

  async verify(token: string): Promise<Verified | AccessFailure> {
    const pinned = { issuer: this.issuer, audience: [AUDIENCE], algorithms: [ALGORITHM] };
    // The signature shows that `issue` wrote the claims.
    const verified = await verifyJwt<Claims>(token, () => this.#key, pinned, this.now);
    if ('type' in verified) return verified;
    const { sub, tenant_id: tenantId, secret_id: secretId } = verified.payload;
    return { type: 'ClientToken', tenantId, applicationId: sub, secretId, expiresAt: verified.expiresAt };
  }
}
