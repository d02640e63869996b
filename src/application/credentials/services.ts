import type { ExternalStores } from '../ports/external-stores.js';
import type { AuthorizationLinks } from './authorization-links.js';
import type { ConnectionTokens } from './connection-tokens.js';
import type { CredentialIndex } from './credential-index.js';
import type { CredentialSupply } from './credential-supply.js';
import type { Grants } from './grants.js';

/** What it takes to authenticate to an agent. */
export interface CredentialServices {
  readonly externalStores: ExternalStores;
  readonly credentialIndex: CredentialIndex;
  readonly grants: Grants;
  readonly authorizationLinks: AuthorizationLinks;
  readonly connectionTokens: ConnectionTokens;
  readonly credentials: CredentialSupply;
}
