import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { connectionUnavailable } from '../../domain/credentials/failures.js';
import type { Failure } from '../../domain/failure.js';
import { problemWithValue } from '../../domain/remote-agent/headers.js';
import { Secret } from '../../domain/secret.js';
import { fail, type Attempt } from '../effects.js';
import type { Soon } from '../projections/memo.js';
import type { Services } from '../services.js';
import type { PlacedConnection } from './credential-index.js';
import { Perishable, type Fresh } from './perishable.js';
import { failureOf, freshUntil, type AccessToken, type RequestTokens } from './token-requests.js';

const BACK_OFF_MS = 2000;
/** However often agents reject a connection's tokens, it asks for a new one no more often than this. */
const REJECTION_INTERVAL_MS = 10_000;
/** The store may disable a connection or revoke its token, and tells nobody. */
const EXTERNAL_FRESH_MS = 30_000;

const EXTERNAL_PROBLEMS = {
  missing: 'has no such connection in the mapped folder',
  forbidden: 'forbids reading it',
  disabled: 'has it disabled',
  expired: 'reports it as expired',
  failed: 'reports it as failing',
  yieldsNoToken: 'has no token for it, since it is not an OAuth connection',
};

export interface BearerToken extends Fresh {
  /** The value of `Authorization`. */
  readonly header: Secret;
  /** Tells that an agent answered 401 to it. */
  wasRejected(): void;
}

/** Keeps a valid token for each connection in use. Any change to a connection starts it afresh. */
export class ConnectionTokens {
  readonly #tokens = new WeakMap<PlacedConnection, Perishable<BearerToken>>();

  constructor(
    private readonly requestTokens: RequestTokens,
    private readonly services: Pick<Services, 'grants' | 'externalStores' | 'now'>,
  ) {}

  get(placed: PlacedConnection): Soon<BearerToken> {
    return (this.#tokens.get(placed) ?? this.#keep(placed)).get();
  }

  /** Why the latest attempt to get a token failed, if it did. */
  lastFailure(placed: PlacedConnection): Failure | undefined {
    const last = this.#tokens.get(placed)?.last;
    return last && E.isLeft(last) ? last.left : undefined;
  }

  #keep(placed: PlacedConnection): Perishable<BearerToken> {
    const { now } = this.services;
    let rejected: Secret | undefined;
    let droppedAt = -Infinity;

    const bearerOf = ({ token, freshUntil }: AccessToken): BearerToken => {
      const bearer = {
        header: new Secret(`Bearer ${token.reveal()}`),
        freshUntil,
        wasRejected() {
          const isCurrent = kept.last && E.isRight(kept.last) && kept.last.right === bearer;
          if (!isCurrent || rejected === token) return;
          rejected = token;
          droppedAt = Math.max(now(), Math.min(freshUntil, Math.min(droppedAt, now()) + REJECTION_INTERVAL_MS));
          kept.expireBy(droppedAt);
        },
      };
      return bearer;
    };
    const fetch = () =>
      pipe(
        this.#fetch(placed, rejected),
        TE.filterOrElse(
          ({ token }) => problemWithValue(token.reveal()) === undefined,
          (): Failure => connectionUnavailable('its token cannot be sent in a header'),
        ),
        TE.map(bearerOf),
      );
    const kept: Perishable<BearerToken> = new Perishable(fetch, BACK_OFF_MS, now);
    this.#tokens.set(placed, kept);
    return kept;
  }

  #fetch(placed: PlacedConnection, rejected: Secret | undefined): Attempt<AccessToken> {
    const { terms } = placed.connection;
    if (terms.kind === 'integration-service') return this.#fetchExternal(placed, terms.externalId);
    if (terms.kind === 'authorization-code') return this.services.grants.accessToken(placed, terms, rejected);
    const grant = { grant_type: 'client_credentials', scope: terms.scope, audience: terms.audience };
    return TE.flatMapEither(this.requestTokens(placed, terms, grant), (result) =>
      result.outcome === 'issued'
        ? E.right({ token: result.accessToken, freshUntil: freshUntil(result.askedAt, result.expiresInSeconds) })
        : E.left(failureOf(result)),
    );
  }

  #fetchExternal({ folderKey }: PlacedConnection, externalId: string): Attempt<AccessToken> {
    const store = this.services.externalStores.connections;
    if (!store?.serves(folderKey)) {
      return fail(connectionUnavailable('the operator has not mapped its folder to Integration Service'));
    }
    return async () => {
      const askedAt = this.services.now();
      const result = await store.token(folderKey, externalId);
      if (result.outcome === 'unavailable')
        return E.left(connectionUnavailable(`${store.name} is unavailable`, result.problem));
      if (result.outcome !== 'found')
        return E.left(connectionUnavailable(`${store.name} ${EXTERNAL_PROBLEMS[result.outcome]}`));
      const until = Math.min(askedAt + EXTERNAL_FRESH_MS, freshUntil(askedAt, result.expiresInSeconds));
      return E.right({ token: result.token, freshUntil: until });
    };
  }
}
