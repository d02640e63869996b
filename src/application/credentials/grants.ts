import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Connection, OAuthClient } from '../../domain/credentials/connection.js';
import { Secret } from '../../domain/secret.js';
import { fail, newId, type Attempt } from '../effects.js';
import type { Node } from '../node/node.js';
import { Queues } from '../node/queues.js';
import type { IssuedTokens, TokenRequest } from '../ports/token-endpoint.js';
import { grantSlotOf, type PlacedConnection } from './credential-index.js';
import type { SealedSlots, Slot } from './sealed-slots.js';
import { failureOf, freshUntil, type AccessToken, type RequestTokens } from './token-requests.js';

const RETRY_SAVE_MS = 500;
/** For a token that has no stated expiry and cannot be renewed. */
const NEVER = Number.MAX_SAFE_INTEGER;

/** What a person's consent gave. */
export interface Grant {
  readonly grantId: string;
  readonly accessToken: string;
  readonly freshUntil: number;
  readonly refreshToken?: string;
}

const AUTHORIZE_AGAIN = fail({ type: 'ConnectionNeedsAuthorization' });

function grantOf(earlier: Pick<Grant, 'grantId' | 'refreshToken'>, issued: IssuedTokens & { askedAt: number }): Grant {
  const refreshToken = issued.refreshToken?.reveal() ?? earlier.refreshToken;
  const isLasting = refreshToken === undefined && issued.expiresInSeconds === undefined;
  return {
    grantId: earlier.grantId,
    accessToken: issued.accessToken.reveal(),
    freshUntil: isLasting ? NEVER : freshUntil(issued.askedAt, issued.expiresInSeconds),
    refreshToken,
  };
}

const grantIn = ({ content }: Slot<Grant>, { authorization }: Connection): Grant | undefined =>
  content?.grantId === authorization?.grantId ? content : undefined;

const tokenOf = ({ accessToken, freshUntil }: Grant): AccessToken => ({ token: new Secret(accessToken), freshUntil });

/** The tokens of authorization-code connections, which must outlive the process. */
export class Grants {
  /** One renewal at a time for each connection: a provider revokes a grant whose refresh token it sees twice. */
  readonly #queues = new Queues();
  /** Renewed grants that the store has not taken yet. Until it does, they exist nowhere else. */
  readonly #unsaved = new Map<string, Attempt<unknown>>();
  readonly #retrier = setInterval(() => void this.#saveAll(), RETRY_SAVE_MS).unref();

  constructor(
    private readonly slots: SealedSlots<Grant>,
    private readonly requestTokens: RequestTokens,
    private readonly node: Node,
    private readonly now: () => number,
  ) {}

  /** Trades an authorization code for tokens and stores them. They count once an event names the id that this gives. */
  redeem(placed: PlacedConnection, client: OAuthClient, grant: TokenRequest['grant']): Attempt<string> {
    const [{ id }, grantId] = [placed.connection, newId()];
    return pipe(
      this.requestTokens(placed, client, grant),
      TE.flatMap((result) => (result.outcome === 'issued' ? TE.right(result) : fail(failureOf(result)))),
      TE.flatMap((issued) => this.#inTurn(id, () => this.slots.replace(grantSlotOf(id), grantOf({ grantId }, issued)))),
      TE.as(grantId),
    );
  }

  /** The stored access token; or a renewed one, if that is stale or is the one that an agent has rejected. */
  accessToken(placed: PlacedConnection, client: OAuthClient, rejected: Secret | undefined): Attempt<AccessToken> {
    const { connection } = placed;
    const current = (hasLease: boolean): Attempt<AccessToken> =>
      TE.flatMap(this.slots.read(grantSlotOf(connection.id)), (slot) => {
        const grant = grantIn(slot, connection);
        if (!grant) return AUTHORIZE_AGAIN;
        if (this.now() < grant.freshUntil && grant.accessToken !== rejected?.reveal()) return TE.right(tokenOf(grant));
        if (grant.refreshToken === undefined) return AUTHORIZE_AGAIN;
        // The node that has it may be renewing this very grant, so the slot is read again.
        if (!hasLease) return TE.flatMap(this.node.acquire(grantSlotOf(connection.id)), () => current(true));

        const renewal = { grant_type: 'refresh_token', refresh_token: grant.refreshToken };
        return TE.flatMap(this.requestTokens(placed, client, renewal), (result) => {
          if (result.outcome === 'failed') return fail(failureOf(result));
          // The slot is emptied unless someone has stored a newer grant meanwhile, which is then the one to use.
          if (result.outcome !== 'issued') return TE.flatMap(this.slots.swap(slot, null), () => current(true));
          const renewed = grantOf(grant, result);
          this.#unsaved.set(connection.id, this.slots.swap(slot, renewed));
          return TE.as(this.#save(connection.id), tokenOf(renewed));
        });
      });
    return this.#inTurn(connection.id, () => TE.flatMap(this.#save(connection.id), () => current(false)));
  }

  /** Whether a token can be had without asking a person, as far as the store knows. */
  isUsable(connection: Connection): Attempt<boolean> {
    return pipe(
      this.slots.read(grantSlotOf(connection.id)),
      TE.map((slot) => grantIn(slot, connection)),
      TE.map((grant) => grant !== undefined && (grant.refreshToken !== undefined || this.now() < grant.freshUntil)),
    );
  }

  /** Waits for renewals under way, whose new refresh tokens would otherwise be lost. */
  async close(): Promise<void> {
    clearInterval(this.#retrier);
    await this.#queues.settled();
    await this.#saveAll();
  }

  #saveAll(): Promise<unknown> {
    const idle = [...this.#unsaved.keys()].filter((id) => !this.#queues.isBusy(id));
    return Promise.allSettled(idle.map((id) => this.#inTurn(id, () => this.#save(id))()));
  }

  /** A conflict settles it too: either an earlier try landed after all, or the grant has been replaced or erased. */
  #save(id: string): Attempt<unknown> {
    return TE.map(() => this.#unsaved.delete(id))(this.#unsaved.get(id) ?? TE.right(undefined));
  }

  /** The lease is kept while a renewed grant is unsaved, since another node would use the spent refresh token. */
  #inTurn<A>(id: string, work: () => Attempt<A>): Attempt<A> {
    const letGo = () => {
      if (!this.#unsaved.has(id)) this.node.release(grantSlotOf(id));
    };
    return () => this.#queues.run(id, () => work()().finally(letGo));
  }
}
