import { lazyAuthenticator } from '../../adapters/identity/lazy-authenticator.js';
import { jsonExchange } from '../../adapters/upstream/json-exchange.js';
import { NewestTokens } from '../../application/access/newest-tokens.js';
import { SignedTokens } from '../../application/access/signed-tokens.js';
import { SealedSlots } from '../../application/credentials/sealed-slots.js';
import { Directory } from '../../application/projections/directory.js';
import { readIssuers } from '../settings/issuers.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

/** Requests with the issuer's tokens are waiting. */
const ISSUER_DEADLINE_MS = 5000;

export const ACCESS_SERVICES = [
  'issuers',
  'directory',
  'authenticator',
  'signedTokens',
  'accessTokenLifetimeMs',
] as const;

export function bindAccess(wiring: Wiring<Parts>): void {
  wiring
    .bind('issuers', ['settings'], ({ settings }) => readIssuers(settings))
    .bind('directory', ['journals', 'issuers'], ({ journals, issuers }) => new Directory(journals, issuers))
    .bind('accessTokenLifetimeMs', ['settings'], ({ settings }) => settings.accessTokenLifetime)
    .bind(
      'authenticator',
      ['settings', 'operatorDispatcher', 'keys', 'now', 'log'],
      ({ settings, operatorDispatcher, ...parts }) =>
        lazyAuthenticator({
          ...parts,
          exchange: jsonExchange(operatorDispatcher, ISSUER_DEADLINE_MS),
          issuers: readIssuers(settings),
          keyRefreshMs: settings.oidcKeyRefresh,
        }),
    )
    .bind(
      'signedTokens',
      ['authenticator', 'issuers', 'directory', 'journals', 'now', 'node', 'sealedStore', 'keys'],
      ({ node, sealedStore, keys, ...parts }) =>
        new SignedTokens(
          parts,
          new NewestTokens(node.id === undefined ? undefined : new SealedSlots(sealedStore, keys)),
        ),
    );
}
