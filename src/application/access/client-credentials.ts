import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Secret } from '../../domain/secret.js';
import type { Services } from '../services.js';
import { hashOfToken, refusalOf } from './authenticate.js';

export interface ClientCredentials {
  readonly clientId: string;
  readonly clientSecret: Secret;
}

export interface AccessToken {
  readonly token: Secret;
  readonly expiresInSeconds: number;
}

const UNKNOWN = 'The client id and secret do not match, or the secret has been revoked.';

/** Only someone who has the secret learns more than that it is unknown. */
const CAUSES: Readonly<Record<string, string>> = {
  TokenExpired: 'The client secret has expired. Ask an administrator for a new one.',
  IdentityDisabled: 'The application is disabled. An administrator can enable it.',
};

/** Gives an application a short-lived token for its secret, or says why not. */
export async function exchangeSecret(
  services: Pick<Services, 'directory' | 'authenticator' | 'accessTokenLifetimeMs' | 'now'>,
  { clientId, clientSecret }: ClientCredentials,
): Promise<Either<string, AccessToken>> {
  const client = services.directory.client(hashOfToken(clientSecret));
  if (client?.actor.id !== clientId.toLowerCase()) return left(UNKNOWN);
  const now = services.now();
  const refusal = refusalOf(client, now);
  if (refusal) return left(CAUSES[refusal.type] ?? UNKNOWN);

  const { tenant, actor } = client;
  const expiresAt = Math.min(now + services.accessTokenLifetimeMs, client.expiresAt);
  const grant = { tenantId: tenant.id, applicationId: actor.id, secretId: actor.tokenId, expiresAt };
  const token = await services.authenticator.issue(grant);
  return right({ token, expiresInSeconds: Math.floor((expiresAt - now) / 1000) });
}
