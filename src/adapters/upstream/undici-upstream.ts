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
import { dialFailureOf } from './dial-failure.js';
import type { GuardedDispatchers } from './guarded-dispatchers.js';

const ABANDONED = new Error('The call has ended');

class UndiciExchange implements Exchange, Dispatcher.DispatchHandler {
  #controller: Dispatcher.DispatchController | undefined;
  #receiver: ReplyReceiver | undefined;
  #replyHeaders: HeaderMap | undefined;
  #received = 0;
  #isPaused = false;

  constructor(
    private readonly origin: string,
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
    if (!this.#receiver) return;
    this.#receiver = undefined;
    this.#controller?.abort(ABANDONED);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    const isRepeat = this.#controller !== undefined;
    this.#controller = controller;
    if (!this.#receiver) controller.abort(ABANDONED);
    else if (isRepeat) controller.abort(new Error('the connection closed after the request was sent'));
  }

  onResponseStart(_: unknown, status: number, headers: HeaderMap): void {
    if (status < 200) return;
    this.#replyHeaders = headers;
    this.#receiver?.head(status, headers);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.#received += chunk.length;
    this.#receiver?.chunk(chunk);
  }

  onResponseEnd(): void {
    this.#takeReceiver()?.end();
  }

  onResponseError(_: unknown, error: Error): void {
    // Paused on a reply's last byte, undici has not seen that it is whole, and takes the agent's hanging up for a fault.
    if (this.#received === Number(this.#replyHeaders?.['content-length'])) return this.onResponseEnd();
    const failure = dialFailureOf(error, this.origin);
    const brokeOff = this.#replyHeaders !== undefined && failure.type === 'AgentUnreachable';
    this.#takeReceiver()?.fail(brokeOff ? { type: 'ReplyBrokeOff', detail: failure.detail } : failure);
  }

  #takeReceiver(): ReplyReceiver | undefined {
    const receiver = this.#receiver;
    this.#receiver = undefined;
    return receiver;
  }
}

/** Lets go of each chunk once it is sent, since undici keeps a request for as long as its reply streams. */
function* draining(chunks: Buffer[]): Generator<Buffer> {
  for (let chunk = chunks.shift(); chunk; chunk = chunks.shift()) yield chunk;
}

export class UndiciUpstream implements Upstream {
  constructor(private readonly dispatchers: GuardedDispatchers) {}

  send(
    { tenant, origin, path, timeouts }: Target,
    headers: HeaderList,
    body: Buffer[],
    receiver: ReplyReceiver,
  ): Exchange {
    const exchange = new UndiciExchange(origin, receiver);
    const isWhole = body.length === 1;
    this.dispatchers.for(tenant, timeouts.connectMs).dispatch(
      {
        origin,
        path,
        method: 'POST',
        headers: isWhole ? headers : [...headers, 'content-length', String(sizeOf(body))],
        // undici documents iterables as bodies, though its types leave them out.
        body: (isWhole ? body[0] : draining(body)) as Buffer,
        headersTimeout: timeouts.firstByteMs,
        bodyTimeout: timeouts.idleMs,
      },
      exchange,
    );
    return exchange;
  }
}
