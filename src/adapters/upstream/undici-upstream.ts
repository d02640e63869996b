import type { Exchange, HeaderList, ReplyReceiver, Target, Upstream } from '../../application/ports/upstream.js';
import { sizeOf } from '../../domain/byte-queue.js';
import { destinationOf } from '../../domain/network/destination.js';
import { ConnectionPool } from './connection-pool.js';
import type { GuardedDispatchers } from './guarded-dispatchers.js';
import type { RelayedDispatchers } from './relayed-dispatchers.js';
import { TICK_MS, UndiciExchange } from './undici-exchange.js';

/** Lets go of each chunk once it is sent, since undici keeps a request for as long as its reply streams. */
function* draining(chunks: Buffer[]): Generator<Buffer> {
  for (let chunk = chunks.shift(); chunk; chunk = chunks.shift()) yield chunk;
}

export class UndiciUpstream implements Upstream {
  readonly #pools = new Map<string, ConnectionPool>();
  readonly #poolOfTarget = new WeakMap<Target, ConnectionPool>();

  // One timer for all calls. undici's own timeouts would make two for each, which outlive it.
  readonly #ticker = setInterval(() => this.#pools.forEach((pool) => pool.tick()), TICK_MS).unref();

  constructor(
    private readonly direct: GuardedDispatchers,
    private readonly relayed: RelayedDispatchers,
  ) {}

  send(target: Target, headers: HeaderList, body: Buffer[], receiver: ReplyReceiver): Exchange {
    const pool = this.#poolOfTarget.get(target) ?? this.#poolFor(target);
    const connection = pool.take();
    const exchange = new UndiciExchange(pool, connection, target.timeouts, receiver);
    connection.user = exchange;
    const isWhole = body.length === 1;
    connection.client.dispatch(
      {
        path: target.path,
        method: 'POST',
        headers: isWhole ? headers : [...headers, 'content-length', String(sizeOf(body))],
        // undici documents iterables as bodies, though its types leave them out.
        body: (isWhole ? body[0] : draining(body)) as Buffer,
      },
      exchange,
    );
    return exchange;
  }

  close(): void {
    clearInterval(this.#ticker);
    for (const pool of this.#pools.values()) pool.close();
  }

  #poolFor(target: Target): ConnectionPool {
    const {
      tenant,
      origin,
      relayId,
      timeouts: { connectMs },
    } = target;
    const key = `${tenant} ${destinationOf(origin, relayId)} ${connectMs}`;
    const connector = () =>
      relayId ? this.relayed.connector(relayId, origin, connectMs) : this.direct.connector(tenant, origin, connectMs);
    const pool = this.#pools.get(key) ?? new ConnectionPool(origin, connector());
    this.#pools.set(key, pool);
    this.#poolOfTarget.set(target, pool);
    return pool;
  }
}
