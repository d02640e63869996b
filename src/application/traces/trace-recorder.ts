import { messageOf } from '../effects.js';
import type { Log } from '../ports/log.js';
import type { Trace, TraceQuery, TraceStore } from '../ports/trace-store.js';

const BATCH_SIZE = 512;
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
    if (this.#batch.push(trace) >= BATCH_SIZE) void this.flush();
    else this.#timer ??= setTimeout(() => void this.flush(), BATCH_DELAY_MS).unref();
  }

  /** Resolves once every trace recorded so far is stored or dropped. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const batch = this.#batch;
    this.#batch = [];
    if (batch.length > 0) {
      const write = this.#write(batch);
      this.#writes = this.#writes.then(() => write);
    }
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

  async #write(batch: readonly Trace[]): Promise<void> {
    try {
      await this.store.append(batch);
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.log.warn({ cause: messageOf(error) }, 'Traces are being dropped');
      this.#isFailing = true;
      this.dropped += batch.length;
    }
    this.#unstored -= batch.length;
  }
}
