import { messageOf, pause } from '../effects.js';
import type { Log } from '../ports/log.js';
import type { RecordedTrace, SpanExporter } from '../ports/span-exporter.js';
import type { StatisticsQuery, TraceQuery, TraceStore } from '../ports/trace-store.js';
import { CallCounts } from './call-counts.js';

/** Small enough for a trace to be gone before the garbage collector has to move it. */
const BATCH_SIZE = 64;
const BATCH_DELAY_MS = 250;
/** With several nodes, a query waits for what the others have yet to store. */
const SHARED_DELAY_MS = 50;
const WAIT_FOR_PEERS_MS = 150;
const MAX_UNSTORED = 100_000;

/**
 * Stores, counts and exports traces in batches, behind the calls' backs. If the store cannot keep up, traces are
 * dropped, never calls.
 */
export class TraceRecorder {
  dropped = 0;
  /** Requests with no valid token, which are counted and not stored. */
  unauthenticated = 0;

  readonly #counts = new CallCounts();
  #batch: RecordedTrace[] = [];
  #unstored = 0;
  #timer: NodeJS.Timeout | undefined;
  #writes: Promise<unknown> = Promise.resolve();
  #isFailing = false;

  constructor(
    private readonly store: TraceStore,
    private readonly log: Log,
    readonly exporter?: SpanExporter,
    private readonly hasPeers = () => false,
  ) {}

  record(trace: RecordedTrace): void {
    if (this.#batch.push(trace) >= BATCH_SIZE) this.#handOver();
    this.#timer ??= setTimeout(() => void this.flush(), this.hasPeers() ? SHARED_DELAY_MS : BATCH_DELAY_MS).unref();
  }

  /** Resolves once every trace recorded so far is stored or dropped. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#handOver();
    this.store.flush?.();
    await this.#writes;
  }

  close(): Promise<void> {
    return this.flush();
  }

  /** Someone who has just been given a trace id can look it up at once. */
  async list(query: TraceQuery) {
    await this.#gather();
    return this.store.list(query);
  }

  async statistics(query: StatisticsQuery) {
    await this.#gather();
    return this.store.statistics(query);
  }

  /** Of every trace recorded so far, whether or not the store took it. */
  counts(): CallCounts {
    this.#handOver();
    return this.#counts;
  }

  #gather(): Promise<unknown> {
    return Promise.all([this.flush(), this.hasPeers() && pause(WAIT_FOR_PEERS_MS)]);
  }

  #handOver(): void {
    const [batch, count] = [this.#batch, this.#batch.length];
    if (count === 0) return;
    this.#batch = [];
    this.#counts.add(batch);
    this.exporter?.offer(batch);
    if (this.#unstored >= MAX_UNSTORED) {
      this.dropped += count;
      return;
    }
    this.#unstored += count;
    // As a promise's executor, a store that throws counts as one that rejects.
    const stored = new Promise<void>((resolve) => resolve(this.store.append(batch)));
    const accounted = this.#account(stored, count);
    this.#writes = this.#writes.then(() => accounted);
  }

  async #account(stored: Promise<void>, count: number): Promise<void> {
    try {
      await stored;
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.log.warn({ cause: messageOf(error) }, 'Traces are being dropped');
      this.#isFailing = true;
      this.dropped += count;
    }
    this.#unstored -= count;
  }
}
