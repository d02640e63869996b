import type { Dispatcher } from 'undici';
import type {
  Exchange,
  HeaderList,
  HeaderMap,
  ReplyReceiver,
  Target,
  Upstream,
} from '../../application/ports/upstream.js';
import { sizeOf } from '../../domain/byte-queue.js';
import type { Timeouts } from '../../domain/limits.js';
import { ConnectionPool, type Connection } from './connection-pool.js';
import { dialFailureOf } from './dial-failure.js';
import type { GuardedDispatchers } from './guarded-dispatchers.js';

const TICK_MS = 250;

class UndiciExchange implements Exchange, Dispatcher.DispatchHandler {
  #controller: Dispatcher.DispatchController | undefined;
  #receiver: ReplyReceiver | undefined;
  #replyHeaders: HeaderMap | undefined;
  #received = 0;
  #isPaused = false;
  #silentMs = -TICK_MS;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly connection: Connection,
    private readonly timeouts: Timeouts,
    receiver: ReplyReceiver,
  ) {
    this.#receiver = receiver;
  }

  pause(): void {
    this.#isPaused = true;
    this.#controller?.pause();
  }

  resume(): void {
    if (!this.#isPaused) return;
    this.#isPaused = false;
    // undici parses as it resumes, and cannot do that while it is parsing another reply further up the stack.
    queueMicrotask(() => {
      if (this.#receiver && !this.#isPaused) this.#controller?.resume();
    });
  }

  abort(): void {
    this.#finish(false);
  }

  /** Silence counts from when the request begins to go out, and not while it is we who hold the reply up. */
  tick(): void {
    if (!this.#controller || this.#isPaused) return;
    this.#silentMs += TICK_MS;
    const { firstByteMs, idleMs } = this.timeouts;
    if (this.#silentMs < (this.#replyHeaders ? idleMs : firstByteMs)) return;
    this.#finish(false)?.fail({ type: 'AgentTimedOut', phase: this.#replyHeaders ? 'idle' : 'first byte' });
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    const isRepeat = this.#controller !== undefined;
    this.#controller = controller;
    if (isRepeat) controller.abort(new Error('the connection closed after the request was sent'));
  }

  onResponseStart(_: unknown, status: number, headers: HeaderMap): void {
    if (status < 200) return;
    this.#replyHeaders = headers;
    this.#silentMs = -TICK_MS;
    this.#receiver?.head(status, headers);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.#received += chunk.length;
    this.#silentMs = -TICK_MS;
    this.#receiver?.chunk(chunk);
  }

  onResponseEnd(): void {
    if (this.connection.wasReset) this.onResponseError(undefined, new Error('the connection was reset'));
    else this.#finish(true)?.end();
  }

  onResponseError(_: unknown, error: Error): void {
    // Paused on a reply's last byte, undici has not seen that it is whole, and takes the agent's hanging up for a fault.
    if (this.#received === Number(this.#replyHeaders?.['content-length'])) return this.#finish(false)?.end();
    const failure = dialFailureOf(error, this.pool.origin);
    const brokeOff = this.#replyHeaders !== undefined && failure.type === 'AgentUnreachable';
    this.#finish(false)?.fail(brokeOff ? { type: 'ReplyBrokeOff', detail: failure.detail } : failure);
  }

  /** Gives the connection up, and returns the receiver unless the exchange was over already. */
  #finish(isReusable: boolean): ReplyReceiver | undefined {
    const receiver = this.#receiver;
    if (!receiver) return undefined;
    this.#receiver = undefined;
    if (isReusable) this.pool.release(this.connection);
    else this.pool.discard(this.connection);
    return receiver;
  }
}

/** Lets go of each chunk once it is sent, since undici keeps a request for as long as its reply streams. */
function* draining(chunks: Buffer[]): Generator<Buffer> {
  for (let chunk = chunks.shift(); chunk; chunk = chunks.shift()) yield chunk;
}

export class UndiciUpstream implements Upstream {
  readonly #pools = new Map<string, ConnectionPool>();
  readonly #poolOfTarget = new WeakMap<Target, ConnectionPool>();

  // One timer for all calls. undici's own timeouts would make two for each, which outlive it.
  readonly #ticker = setInterval(() => this.#pools.forEach((pool) => pool.tick()), TICK_MS).unref();

  constructor(private readonly dispatchers: GuardedDispatchers) {}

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
    const { tenant, origin, timeouts } = target;
    const key = `${tenant} ${origin} ${timeouts.connectMs}`;
    const pool =
      this.#pools.get(key) ??
      new ConnectionPool(origin, this.dispatchers.connector(tenant, origin, timeouts.connectMs));
    this.#pools.set(key, pool);
    this.#poolOfTarget.set(target, pool);
    return pool;
  }
}
