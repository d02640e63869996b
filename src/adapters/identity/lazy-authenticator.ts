import type { Authenticator } from '../../application/ports/authenticator.js';
import type { JwtOptions } from './jwt-authenticator.js';

const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;

/** Loads jose with the first signed token, so that a start does not pay for it. */
export function lazyAuthenticator(options: JwtOptions): Authenticator {
  let loading: Promise<Authenticator> | undefined;
  const loaded = () =>
    (loading ??= import('./jwt-authenticator.js').then(({ JwtAuthenticator }) => new JwtAuthenticator(options)));
  return {
    issue: async (grant) => (await loaded()).issue(grant),
    verify: async (token) => (JWT.test(token.reveal()) ? (await loaded()).verify(token) : { type: 'TokenInvalid' }),
  };
}
