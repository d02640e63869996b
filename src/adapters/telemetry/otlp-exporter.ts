import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import type { Log } from '../../application/ports/log.js';
import type { RecordedTrace, SpanExporter } from '../../application/ports/span-exporter.js';
import { OtlpCollector, type CollectorOptions, type Receipt } from './otlp-collector.js';
import { resourceOf, spanOf, type Names } from './spans.js';

export interface OtlpOptions extends CollectorOptions {
  readonly maxQueueSize: number;
  readonly resource: Readonly<Record<string, string>>;
  /** Whether a request with a parent is exported exactly when that was sampled. */
  readonly followsCaller: boolean;
  /** Of the other traces, from 0 to 1. */
  readonly share: number;
}

/** Encoding this many holds the event loop for a few milliseconds. */
const SPANS_PER_REQUEST = 256;
const GATHER_MS = 250;
const RETRY_DELAYS_MS = [1000, 2000, 4000, 8000, 15_000, 30_000];
const MAX_RETRY_AFTER_MS = 300_000;
const LAST_CHANCE_MS = 2000;

/**
 * Sends spans one request at a time, from a bounded queue. A trace becomes a span only when its turn comes, so while
 * the collector is down a call pays for nothing but finding the queue full.
 */
export class OtlpExporter implements SpanExporter {
  exported = 0;
  dropped = 0;
  readonly #collector: OtlpCollector;
  readonly #resource;
  readonly #queue: RecordedTrace[] = [];
  readonly #closing = new AbortController();
  readonly #closed = new AbortController();
  #sending: Promise<void> | undefined;
  #isFailing = false;

  constructor(
    private readonly options: OtlpOptions,
    dispatcher: Dispatcher,
    private readonly names: Names,
    private readonly log: Log,
  ) {
    this.#collector = new OtlpCollector(options, dispatcher);
    this.#resource = resourceOf(options.resource);
  }

  offer(traces: readonly RecordedTrace[]): void {
    for (const trace of traces) {
      if (!this.#isSampled(trace)) continue;
      if (this.#queue.length < this.options.maxQueueSize) this.#queue.push(trace);
      else this.dropped++;
    }
    if (this.#queue.length > 0) this.#sending ??= this.#sendAll();
  }

  /** What is still queued gets one short chance. */
  async close(): Promise<void> {
    this.#closing.abort();
    const deadline = setTimeout(() => this.#closed.abort(), LAST_CHANCE_MS);
    await this.#sending;
    clearTimeout(deadline);
  }

  /** A turn and its tool calls have the same id and the same caller's decision, so they are kept or left together. */
  #isSampled({ traceId, sampled }: RecordedTrace): boolean {
    const { followsCaller, share } = this.options;
    if (followsCaller && sampled !== undefined) return sampled;
    return share === 1 || parseInt(traceId.slice(-8), 16) < share * 2 ** 32;
  }

  async #sendAll(): Promise<void> {
    do {
      await this.#pause(this.#queue.length < SPANS_PER_REQUEST ? GATHER_MS : 0);
      const batch = this.#queue.splice(0, SPANS_PER_REQUEST);
      const receipt = await this.#send(batch).catch((error: unknown) => {
        this.log.error({ err: error }, 'The export of spans met a bug');
        return { rejectedSpans: batch.length };
      });
      const lost = 'problem' in receipt ? batch.length : Math.min(receipt.rejectedSpans, batch.length);
      this.dropped += lost;
      this.exported += batch.length - lost;
      if ('problem' in receipt && this.#closing.signal.aborted) break;
    } while (this.#queue.length > 0 && !this.#closed.signal.aborted);
    this.#sending = undefined;
  }

  async #send(batch: readonly RecordedTrace[]): Promise<Receipt> {
    const body = await this.#collector.encode(batch.map((trace) => spanOf(trace, this.#resource, this.names)));
    for (let retries = 0; ; retries++) {
      const receipt = await this.#collector.post(body, this.#closed.signal);
      if ('problem' in receipt && !this.#isFailing)
        this.log.warn({ cause: receipt.problem }, 'The OpenTelemetry collector is taking no spans');
      this.#isFailing = 'problem' in receipt;
      const delay = RETRY_DELAYS_MS[retries];
      if (!('problem' in receipt) || !receipt.mayRetry || !delay || this.#closing.signal.aborted) return receipt;
      await this.#pause(Math.min(receipt.retryAfterMs ?? delay * (0.75 + Math.random() / 2), MAX_RETRY_AFTER_MS));
    }
  }

  /** Closing cuts it short. */
  async #pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.#closing.signal }).catch(() => undefined);
  }
}
