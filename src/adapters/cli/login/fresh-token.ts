import { Secret } from '../../../domain/secret.js';
import { CommandError } from '../command-error.js';
import type { Login, SavedLogin } from './saved-login.js';

/** Covers the way to the gateway, and a clock there that is a little ahead. */
const MARGIN_MS = 30_000;

const lastsFor = ({ expiresAt = Infinity }: Login): number => expiresAt - Date.now();

async function refreshed(login: Login | undefined): Promise<Login> {
  // Another command may have done it while this one waited its turn.
  if (login && lastsFor(login) > (login.refreshToken === undefined ? 0 : MARGIN_MS)) return login;
  if (!login?.signIn || login.refreshToken === undefined)
    throw new CommandError('Your login has ended. Run "gatehouse login" again.');
  const { IssuerClient } = await import('./issuer-client.js');
  const issuer = await IssuerClient.discover(login.signIn);
  return { ...login, ...(await issuer.refresh(login.refreshToken)) };
}

/** Gives the login's token for each request, refreshed and saved again whenever it is about to expire. */
export function freshTokens(saved: SavedLogin, first: Login): () => Promise<Secret> {
  let login = first;
  return async () => {
    if (lastsFor(login) <= MARGIN_MS) login = await saved.update(refreshed);
    return new Secret(login.token);
  };
}
