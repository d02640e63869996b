import { lazyAuthenticator } from '../../adapters/identity/lazy-authenticator.js';
import { SignedTokens } from '../../application/access/signed-tokens.js';
import { Directory } from '../../application/projections/directory.js';
import { readIssuers } from '../settings/issuers.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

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
      ({ settings, operatorDispatcher: dispatcher, ...parts }) =>
        lazyAuthenticator({
          ...parts,
          dispatcher,
          issuers: readIssuers(settings),
          keyRefreshMs: settings.oidcKeyRefresh,
        }),
    )
    .bind(
      'signedTokens',
      ['authenticator', 'issuers', 'directory', 'journals', 'now'],
      (parts) => new SignedTokens(parts),
    );
}
