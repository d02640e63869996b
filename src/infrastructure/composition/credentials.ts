import { HttpTokenEndpoint } from '../../adapters/oauth/http-token-endpoint.js';
import { dialFailureOf } from '../../adapters/upstream/dial-failure.js';
import { requestJson } from '../../adapters/upstream/json-exchange.js';
import { AssetReader } from '../../application/credentials/asset-reader.js';
import { AuthorizationLinks } from '../../application/credentials/authorization-links.js';
import { ConnectionTokens } from '../../application/credentials/connection-tokens.js';
import { CredentialIndex } from '../../application/credentials/credential-index.js';
import { CredentialSupply } from '../../application/credentials/credential-supply.js';
import { Grants } from '../../application/credentials/grants.js';
import { HeaderResolver } from '../../application/credentials/header-resolver.js';
import { SealedSlots } from '../../application/credentials/sealed-slots.js';
import { tokenRequests } from '../../application/credentials/token-requests.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const CREDENTIAL_SERVICES = [
  'externalStores',
  'credentialIndex',
  'grants',
  'authorizationLinks',
  'connectionTokens',
  'credentials',
] as const;

const OAUTH = ['tokenEndpoint', 'sealed', 'keys', 'now'] as const;

const oauthOf = (parts: Pick<Parts, (typeof OAUTH)[number]>) => tokenRequests(parts.tokenEndpoint, parts);

export function bindCredentials(wiring: Wiring<Parts>): void {
  wiring
    .bind(
      'tokenEndpoint',
      ['dispatchers', 'limits'],
      ({ dispatchers, limits }) =>
        new HttpTokenEndpoint({
          post: (tenant, request, signal) =>
            requestJson(dispatchers.for(tenant, limits.timeouts.connectMs), request, signal),
          failureOf: dialFailureOf,
        }),
    )
    .bind('credentialIndex', ['journals', 'directory'], (parts) => new CredentialIndex(parts.journals, parts.directory))
    .bind('grants', [...OAUTH, 'sealedStore', 'node'], (parts) =>
      wiring.closing(new Grants(new SealedSlots(parts.sealedStore, parts.keys), oauthOf(parts), parts.node, parts.now)),
    )
    .bind(
      'authorizationLinks',
      ['sealedStore', 'keys', 'credentialIndex', 'now'],
      (parts) => new AuthorizationLinks(new SealedSlots(parts.sealedStore, parts.keys), parts),
    )
    .bind(
      'connectionTokens',
      [...OAUTH, 'grants', 'externalStores'],
      (parts) => new ConnectionTokens(oauthOf(parts), parts),
    )
    .bind(
      'credentials',
      ['journals', 'sealed', 'externalStores', 'credentialIndex', 'connectionTokens', 'limits', 'now'],
      (parts) => new CredentialSupply(new HeaderResolver(new AssetReader(parts), parts), parts),
    );
}
