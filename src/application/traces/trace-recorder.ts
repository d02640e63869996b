import { messageOf } from '../effects.js';
import type { Log } from '../ports/log.js';
import type { Trace, TraceQuery, TraceStore } from '../ports/trace-store.js';

/** Small enough for a trace to be gone before the garbage collector has to move it. */
const BATCH_SIZE = 64;
const BATCH_DELAY_MS = 250;
const MAX_UNSTORED = 100_000;

/** Writes traces in batches, behind the calls' backs. If the store cannot keep up, traces are dropped, never calls. */
export class TraceRecorder {
  dropped = 0;
  /** Requests with no valid token, which are counted and not stored. */
  unauthenticated = 0;

  #batch: Trace[] = [];
  #unstored = 0;
  #timer: NodeJS.Timeout | undefined;
  #writes: Promise<unknown> = Promise.resolve();
  #isFailing = false;

  constructor(
    private readonly store: TraceStore,
    private readonly log: Log,
  ) {}

  record(trace: Trace): void {
    if (this.#unstored >= MAX_UNSTORED) {
      this.dropped++;
      return;
    }
    this.#unstored++;
    if (this.#batch.push(trace) >= BATCH_SIZE) this.#handOver();
    this.#timer ??= setTimeout(() => void this.flush(), BATCH_DELAY_MS).unref();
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
    await this.flush();
    return this.store.list(query);
  }

  #handOver(): void {
    const count = this.#batch.length;
    if (count === 0) return;
    // As a promise's executor, a store that throws counts as one that rejects.
    const stored = new Promise<void>((resolve) => resolve(this.store.append(this.#batch)));
    this.#batch = [];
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
