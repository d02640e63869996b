import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { OAuthClient } from '../../domain/credentials/connection.js';
import { connectionUnavailable } from '../../domain/credentials/failures.js';
import type { Failure } from '../../domain/failure.js';
import { HOP_HEADER } from '../../domain/network/hops.js';
import type { Secret } from '../../domain/secret.js';
import type { Attempt } from '../effects.js';
import type { TokenEndpoint, TokenRequest, TokenResult } from '../ports/token-endpoint.js';
import type { Services } from '../services.js';
import type { PlacedConnection } from './credential-index.js';
import { openAddress } from './new-values.js';
import type { Fresh } from './perishable.js';

/** For a token whose issuer does not say. */
const ASSUMED_LIFETIME_S = 300;
const MAX_MARGIN_MS = 30_000;

export interface AccessToken extends Fresh {
  readonly token: Secret;
}

/** Counted from when the token was asked for, and short of its expiry by enough for a call to arrive. */
export function freshUntil(askedAt: number, expiresInSeconds = ASSUMED_LIFETIME_S): number {
  const lifetime = expiresInSeconds * 1000;
  return askedAt + lifetime - Math.min(MAX_MARGIN_MS, lifetime / 4);
}

export const failureOf = ({ problem, detail }: Exclude<TokenResult, { outcome: 'issued' }>): Failure =>
  connectionUnavailable(problem, detail);

export type RequestTokens = (
  placed: PlacedConnection,
  client: OAuthClient,
  grant: TokenRequest['grant'],
) => Attempt<TokenResult & { readonly askedAt: number }>;

/** Opens a connection's secrets, and puts a grant to its token endpoint. */
export const tokenRequests =
  (endpoint: TokenEndpoint, { sealed, keys, now }: Pick<Services, 'sealed' | 'keys' | 'now'>): RequestTokens =>
  ({ tenant, connection: { clientSecret: stored } }, { tokenUrl, clientId, clientAuthentication }, grant) =>
    pipe(
      TE.of({
        tenant: tenant.path,
        headers: { [HOP_HEADER]: keys.installationId },
        clientId,
        clientAuthentication,
        grant,
      }),
      TE.bindW('url', () => openAddress(sealed, tokenUrl)),
      TE.bind('clientSecret', (): Attempt<Secret | undefined> =>
        stored ? sealed.open(stored.value) : TE.right(undefined),
      ),
      TE.flatMapTask((request) => async () => ({ askedAt: now(), ...(await endpoint.request(request)) })),
    );
