import type { AccessFailure } from '../../domain/access/failures.js';
import type { SignIn } from '../../domain/access/sign-in.js';
import type { IdentityId, TenantId, TokenId } from '../../domain/names.js';
import type { Secret } from '../../domain/secret.js';

/** An OpenID Connect issuer that the operator trusts. */
export interface TrustedIssuer {
  readonly issuer: string;
  /** Those that its tokens open, each as `organization/tenant`. */
  readonly tenants: readonly string[];
  /** The public client that people sign in with, and what it asks for. */
  readonly clientId: string | undefined;
  readonly scope: string;
  readonly resource: string | undefined;
}

/** What one of the gateway's own short-lived tokens says. Times are in milliseconds since 1970. */
export interface ClientGrant {
  readonly tenantId: TenantId;
  readonly applicationId: IdentityId;
  readonly secretId: TokenId;
  readonly expiresAt: number;
}

export type Verified =
  | ({ readonly type: 'ClientToken' } & ClientGrant)
  | {
      readonly type: 'IssuerToken';
      readonly signIn: SignIn;
      readonly expiresAt: number;
      /** Until then the token need not be verified again. After it, the issuer may have withdrawn its key. */
      readonly trustedUntil: number;
    };

/** Makes and checks signed tokens. Whether their identity still stands is for the application to say. */
export interface Authenticator {
  issue(grant: ClientGrant): Promise<Secret>;
  verify(token: Secret): Promise<Verified | AccessFailure>;
}
