import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../../domain/failure.js';
import type { Attempt } from '../effects.js';

type Outcome<A> = Either<Failure, A>;

/** An outcome at once where it is known, so that a call need not leave the current turn of the event loop. */
export type Soon<A> = Outcome<A> | Promise<Outcome<A>>;

export const awaiting =
  <A>(get: () => Soon<A>): Attempt<A> =>
  async () =>
    get();

/** Remembers what was worked out from an immutable object, for as long as that object lives. Failures are not kept. */
export class Memo<Input, A> {
  readonly #known = new WeakMap<object, Soon<A>>();

  constructor(
    private readonly keyOf: (input: Input) => object,
    private readonly work: (input: Input) => Attempt<A>,
  ) {}

  get(input: Input): Soon<A> {
    const key = this.keyOf(input);
    const known = this.#known.get(key);
    if (known) return known;
    const pending = this.work(input)().then((outcome) => {
      if (isLeft(outcome)) this.#known.delete(key);
      else this.#known.set(key, outcome);
      return outcome;
    });
    this.#known.set(key, pending);
    return pending;
  }
}
