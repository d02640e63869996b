import { decodeJwt, decodeProtectedHeader } from 'jose';
import type { Authenticator, ClientGrant, Verified } from '../../application/ports/authenticator.js';
import type { JsonExchange } from '../../application/ports/json-exchange.js';
import type { Services } from '../../application/services.js';
import type { AccessFailure } from '../../domain/access/failures.js';
import type { Secret } from '../../domain/secret.js';
import { ClientTokens } from './client-tokens.js';
import { IssuerKeys } from './issuer-keys.js';
import { OidcIssuer, type IssuerSettings } from './oidc-issuer.js';

export interface JwtOptions extends Pick<Services, 'keys' | 'now' | 'log'> {
  readonly issuers: readonly IssuerSettings[];
  readonly keyRefreshMs: number;
  readonly exchange: JsonExchange;
}

/** What a token says of itself, which is good only for choosing who is to verify it. */
function peek(token: string): { readonly alg?: unknown; readonly iss?: unknown } | undefined {
  try {
    return { alg: decodeProtectedHeader(token).alg, iss: decodeJwt(token).iss };
  } catch {
    return undefined;
  }
}

/** Knows the gateway's own short-lived tokens, and those of each OpenID Connect issuer in the settings. */
export class JwtAuthenticator implements Authenticator {
  readonly #own: ClientTokens;
  readonly #byIssuer = new Map<unknown, ClientTokens | OidcIssuer>();

  constructor({ keys, issuers, ...options }: JwtOptions) {
    this.#own = new ClientTokens(keys, options.now);
    this.#byIssuer.set(this.#own.issuer, this.#own);
    for (const each of issuers)
      this.#byIssuer.set(each.issuer, new OidcIssuer(each, new IssuerKeys(each.issuer, options), options.now));
  }

  issue(grant: ClientGrant): Promise<Secret> {
    return this.#own.issue(grant);
  }

  async verify(secret: Secret): Promise<Verified | AccessFailure> {
    const token = secret.reveal();
    const said = peek(token);
    if (!said) return { type: 'TokenInvalid' };
    if (said.alg === 'none' || token.endsWith('.')) return { type: 'TokenUnsigned' };
    return (await this.#byIssuer.get(said.iss)?.verify(token)) ?? { type: 'TokenFromUnknownIssuer' };
  }
}
