import type { Authenticator } from '../../application/ports/authenticator.js';
import type { JwtOptions } from './jwt-authenticator.js';

/** Loads jose with the first signed token, so that a start does not pay for it. */
export function lazyAuthenticator(options: JwtOptions): Authenticator {
  let loading: Promise<Authenticator> | undefined;
  const loaded = () =>
    (loading ??= import('./jwt-authenticator.js').then(({ JwtAuthenticator }) => new JwtAuthenticator(options)));
  return {
    issue: async (grant) => (await loaded()).issue(grant),
    verify: async (token) => (await loaded()).verify(token),
  };
}
