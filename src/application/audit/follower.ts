import * as E from 'fp-ts/lib/Either.js';
import { identity, pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { detailOf } from '../api/errors.js';
import { fromStore, type Attempt } from '../effects.js';
import { damage, type Link } from '../history/envelope.js';
import type { LogMark } from '../node/node.js';
import type { Services } from '../services.js';
import { Bookkeeper, type Books } from './bookkeeper.js';
import { BOOKS_ARE_STALE, disagreement, isInPlace, mixUp } from './start-checks.js';

const POLL_MS = 1000;

type Outcome<A> = Promise<E.Either<Failure, A>>;
type Saving = Parameters<Bookkeeper['save']>[0];

const lift = <A>(step: () => Outcome<A>): Attempt<A> => TE.flatMapEither(fromStore(step), identity);
const failIf = (failure: Failure | undefined) => (failure ? E.left(failure) : E.right(undefined));

/** Follows the log behind the writers' backs: it fills the event index, and signs checkpoints. Nodes take turns at that. */
export class Follower {
  /** Why it is not getting on, if it is not. */
  problem: string | undefined;
  #keeper: Bookkeeper | undefined;
  #isOpen = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Books & Pick<Services, 'journals' | 'directory' | 'node'>) {}

  get checkpoint(): string | undefined {
    return this.#keeper?.signed?.checkpoint;
  }

  get events(): number {
    return this.#keeper?.ledger.events ?? 0;
  }

  /** Folds the configuration, checks that it is all there, and says up to where. If it is not, nothing is stored. */
  open(): Attempt<LogMark> {
    const { node } = this.services;
    return pipe(
      node.inTurn(
        'follower',
        lift(() => this.#resume()),
      ),
      // This takes long, so the other nodes go on meanwhile.
      TE.tap(({ keeper }) => lift(() => this.#fold(keeper))),
      TE.filterOrElse(
        ({ wasInPlace }) => wasInPlace,
        (): Failure => BOOKS_ARE_STALE,
      ),
      TE.flatMap(({ keeper }) => {
        const { last, position, before } = keeper.ledger;
        [this.#keeper, this.#isOpen] = [keeper, true];
        return TE.as(this.catchUp(), { last, position, before });
      }),
    );
  }

  /** Goes on by itself, and signs a checkpoint at this interval if there is news. */
  start(checkpointEveryMs: number): void {
    let signedAt = performance.now();
    const poll = async () => {
      const sign = performance.now() - signedAt >= checkpointEveryMs;
      if (E.isRight(await this.catchUp({ sign })()) && sign) signedAt = performance.now();
      this.#timer?.refresh();
    };
    this.#timer = setTimeout(() => void poll(), Math.min(POLL_MS, checkpointEveryMs)).unref();
  }

  /** Once this succeeds, the index has every event that was committed before it was asked for. */
  catchUp(saving?: Saving): Attempt<void> {
    return TE.tapError(
      this.services.node.inTurn(
        'follower',
        lift(() => this.#follow(saving)),
      ),
      (failure) => TE.fromIO(() => this.#complain(detailOf(failure))),
    );
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#isOpen) await this.catchUp({ sign: true })();
  }

  async #resume(): Outcome<{ keeper: Bookkeeper; wasInPlace: boolean }> {
    const { eventStore, keys } = this.services;
    const resumed = await Bookkeeper.resume(this.services);
    const mistake = await mixUp(eventStore, keys.installationId, E.isRight(resumed) ? resumed.right.ledger.events : 0);
    if (mistake !== undefined) return E.left(damage(mistake));
    if (E.isLeft(resumed)) return resumed;
    return E.right({ keeper: resumed.right, wasInPlace: await isInPlace(this.services, resumed.right.ledger) });
  }

  async #fold(keeper: Bookkeeper): Outcome<void> {
    const { directory, journals } = this.services;
    const read = async () => failIf(await keeper.read());
    return pipe(
      read,
      TE.flatMap(() => directory.load()),
      // Other nodes may have written meanwhile. And an accepted loss may have left a stream that no event leads to.
      TE.flatMap(() => read),
      TE.flatMap(() => this.#loadUpTo([...keeper.ledger.ends].map(([stream, { revision }]) => ({ stream, revision })))),
      TE.flatMapEither(() => failIf(disagreement(keeper.ledger, journals))),
    )();
  }

  async #follow(saving: Saving): Outcome<void> {
    const known = this.#keeper;
    const isCurrent = known && (this.services.node.id === undefined || !(await known.isOvertaken()));
    const resumed = isCurrent ? E.right(known) : await Bookkeeper.resume(this.services);
    if (E.isLeft(resumed)) return resumed;
    const keeper = resumed.right;
    const failure = await keeper.read(async (entries) => {
      // A commit whose answer was lost can land after its writer has given it up.
      await this.#loadUpTo(entries)();
      await keeper.index();
    });
    // A write that is not acknowledged may have moved the bookmark, which must then be read again.
    this.#keeper = undefined;
    await keeper.save(saving);
    [this.#keeper, this.problem] = [keeper, failure && this.problem];
    return failIf(failure);
  }

  /** Applies what the journals lack of these events, and of those before them. */
  #loadUpTo(events: readonly Link[]): Attempt<unknown> {
    const ends = new Map(events.map(({ stream, revision }) => [stream, revision]));
    const loads = Object.values(this.services.journals).flatMap((journal) =>
      [...ends].flatMap(([stream, revision]): Attempt<unknown>[] => {
        const key = journal.keyOf(stream);
        return key !== undefined && journal.revisionOf(key) < revision ? [journal.load(key, revision)] : [];
      }),
    );
    return TE.sequenceSeqArray(loads);
  }

  #complain(problem: string): void {
    if (problem !== this.problem) this.services.log.error({ cause: problem }, 'The log cannot be followed');
    this.problem = problem;
  }
}
