import type { Authenticator, TrustedIssuer } from '../ports/authenticator.js';
import type { Directory } from '../projections/directory.js';
import type { SignedTokens } from './signed-tokens.js';

/** What it takes to know who is asking. */
export interface AccessServices {
  readonly directory: Directory;
  readonly issuers: readonly TrustedIssuer[];
  readonly authenticator: Authenticator;
  readonly signedTokens: SignedTokens;
  /** Of the tokens that applications get for their secrets. */
  readonly accessTokenLifetimeMs: number;
}
