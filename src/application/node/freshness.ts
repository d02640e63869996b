import type { Failure } from '../../domain/failure.js';
import { storeUnavailable } from '../effects.js';
import type { Leases } from './leases.js';
import type { LogTail } from './log-tail.js';

/** A node serves only from what it read this recently, and a change is acknowledged only this long after its commit. */
export const LAG_MS = 100;
/** How long a request waits for a node that is behind. */
const PATIENCE_MS = 2000;

const TOO_SLOW = storeUnavailable(`The log's end could not be read in ${PATIENCE_MS / 1000} s`);

/** Whether a node may serve from what it holds in memory. */
export class Freshness {
  /** By `performance.now`. */
  #until = 0;
  #pass: { readonly began: number; readonly done: Promise<Failure | undefined> } | undefined;

  constructor(
    private readonly tail: LogTail,
    private readonly leases: Leases,
  ) {}

  wait(): Promise<Failure | undefined> | undefined {
    const now = performance.now();
    if (now < this.#until) return undefined;
    return this.#pass && now < this.#pass.began + LAG_MS ? this.#pass.done : this.refresh();
  }

  refresh(): Promise<Failure | undefined> {
    const began = performance.now();
    const done = new Promise<Failure | undefined>((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS, TOO_SLOW).unref();
      void this.#read().then((failure) => (clearTimeout(timer), resolve(failure)));
    });
    this.#pass = { began, done };
    return done;
  }

  async #read(): Promise<Failure | undefined> {
    // The others wait only for nodes that they see, so the lease must be there before the log is read.
    if (performance.now() >= this.leases.liveUntil) {
      const failure = await this.leases.renew().then(() => undefined, storeUnavailable);
      if (failure) return failure;
    }
    const until = Math.min(performance.now() + LAG_MS, this.leases.liveUntil);
    const failure = await this.tail.read();
    if (!failure) this.#until = Math.max(this.#until, until);
    return failure;
  }
}
