import { isRight, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../../domain/failure.js';
import type { Attempt } from '../effects.js';
import type { Soon } from '../projections/memo.js';

export interface Fresh {
  /** In milliseconds since 1970. */
  readonly freshUntil: number;
}

/** One value that is fetched again once it is stale, with one fetch however many wait for it. */
export class Perishable<A extends Fresh> {
  /** The outcome of the latest fetch, stale or not. */
  last: Either<Failure, A> | undefined;
  #since = 0;
  #until = 0;
  #pending: Promise<Either<Failure, A>> | undefined;

  constructor(
    private readonly fetch: () => Attempt<A>,
    /** How long a failure is repeated to those who ask, which spares a failing server. */
    private readonly backOffMs: number,
    private readonly now: () => number,
  ) {}

  get(): Soon<A> {
    if (this.last && (this.#until === Infinity || this.#isFreshAt(this.now()))) return this.last;
    return (this.#pending ??= this.#renew().finally(() => (this.#pending = undefined)));
  }

  expireBy(time: number): void {
    this.#until = Math.min(this.#until, time);
  }

  /** A clock that has been put back no longer says how old the value is. */
  #isFreshAt(now: number): boolean {
    return now >= this.#since && now < this.#until;
  }

  async #renew(): Promise<Either<Failure, A>> {
    const askedAt = this.now();
    const outcome = (this.last = await this.fetch()());
    this.#since = askedAt;
    if (isRight(outcome)) this.#until = outcome.right.freshUntil;
    else this.#until = outcome.left.type === 'StoreUnavailable' ? 0 : this.now() + this.backOffMs;
    return outcome;
  }
}
