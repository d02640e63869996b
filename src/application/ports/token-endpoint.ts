import type { OAuthClient } from '../../domain/credentials/connection.js';
import type { Secret } from '../../domain/secret.js';

export interface TokenRequest extends Pick<OAuthClient, 'clientId' | 'clientAuthentication'> {
  /** `organization/tenant`, which decides the private addresses that may be dialled. */
  readonly tenant: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** Undefined for a public client. */
  readonly clientSecret: Secret | undefined;
  /** `grant_type` and its parameters. Those that are null are left out. */
  readonly grant: Readonly<Record<string, string | null>>;
}

export interface IssuedTokens {
  readonly accessToken: Secret;
  readonly refreshToken: Secret | undefined;
  readonly expiresInSeconds: number | undefined;
}

export type TokenResult =
  | ({ readonly outcome: 'issued' } & IssuedTokens)
  | {
      /** `grantRefused` means that the code or refresh token is spent, expired or revoked. */
      readonly outcome: 'grantRefused' | 'failed';
      /** Names no host. Neither this nor `detail` quotes the server. */
      readonly problem: string;
      readonly detail: string;
    };

/** An OAuth 2 token endpoint that an API user has named. */
export interface TokenEndpoint {
  /** Sends the request once, following no redirect. It never rejects. */
  request(request: TokenRequest): Promise<TokenResult>;
}
