import type { Dispatcher } from 'undici';
import type { Exchange, HeaderMap, ReplyReceiver } from '../../application/ports/upstream.js';
import type { Timeouts } from '../../domain/limits.js';
import type { Connection, ConnectionPool } from './connection-pool.js';
import { dialFailureOf } from './dial-failure.js';

export const TICK_MS = 250;

/** One request and its reply, on a connection that it has to itself until it ends. */
export class UndiciExchange implements Exchange, Dispatcher.DispatchHandler {
  #controller: Dispatcher.DispatchController | undefined;
  #receiver: ReplyReceiver | undefined;
  #replyHeaders: HeaderMap | undefined;
  #received = 0;
  #isPaused = false;
  /** It starts a tick short, since the first tick may come at once. */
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
    // An agent that may have the request was not out of reach, and its caller must not take it for safe to send again.
    const brokeOff = this.#controller !== undefined && failure.type === 'AgentUnreachable';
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
