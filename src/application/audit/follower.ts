import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { detailOf } from '../api/errors.js';
import { fromStore, type Attempt } from '../effects.js';
import { damage } from '../history/envelope.js';
import type { IndexEntry } from '../ports/follower-store.js';
import type { Services } from '../services.js';
import { Bookkeeper, type Books } from './bookkeeper.js';
import type { Ledger } from './ledger.js';
import { BOOKS_ARE_STALE, disagreement, isInPlace, mixUp } from './start-checks.js';

const POLL_MS = 1000;

type Step = () => Promise<Failure | undefined>;
type Saving = Parameters<Bookkeeper['save']>[0];

/** Follows the log behind the writers' backs: it fills the event index, and signs checkpoints. */
export class Follower {
  /** Why it is not getting on, if it is not. */
  problem: string | undefined;
  #keeper: Bookkeeper | undefined;
  #isOpen = false;
  #work: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Books & Pick<Services, 'journals' | 'directory'>) {}

  get checkpoint(): string | undefined {
    return this.#keeper?.signed?.checkpoint;
  }

  get events(): number {
    return this.#keeper?.ledger.events ?? 0;
  }

  /** Folds the configuration, and checks that it is all there. If it is not, nothing is stored. */
  open(): Attempt<void> {
    const { eventStore, keys, journals } = this.services;
    return this.#run(async () => {
      const resumed = await Bookkeeper.resume(this.services);
      const mistake = await mixUp(
        eventStore,
        keys.installationId,
        E.isRight(resumed) ? resumed.right.ledger.events : 0,
      );
      if (mistake !== undefined) return damage(mistake);
      if (E.isLeft(resumed)) return resumed.left;

      const keeper = resumed.right;
      const wasInPlace = await isInPlace(this.services, keeper.ledger);
      const failure =
        (await keeper.read()) ?? (await this.#fold(keeper.ledger)) ?? disagreement(keeper.ledger, journals);
      if (failure || !wasInPlace) return failure ?? BOOKS_ARE_STALE;
      await keeper.save();
      [this.#keeper, this.#isOpen] = [keeper, true];
      return undefined;
    });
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
      this.#run(() => this.#follow(saving)),
      (failure) => TE.fromIO(() => this.#complain(detailOf(failure))),
    );
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#isOpen) await this.catchUp({ sign: true })();
  }

  async #fold({ ends }: Ledger): ReturnType<Step> {
    const { directory, journals } = this.services;
    // An accepted loss may have taken the event that leads to a stream, and left the stream.
    const strays = () =>
      [...ends.keys()].flatMap((stream) =>
        Object.values(journals).flatMap((journal): Attempt<unknown>[] => {
          const key = journal.keyOf(stream);
          return key !== undefined && journal.revisionOf(key) === 0 ? [journal.load(key)] : [];
        }),
      );
    const loaded = await TE.flatMap(directory.load(), () => TE.sequenceSeqArray(strays()))();
    return E.isLeft(loaded) ? loaded.left : undefined;
  }

  async #follow(saving: Saving): ReturnType<Step> {
    const resumed = this.#keeper ? E.right(this.#keeper) : await Bookkeeper.resume(this.services);
    if (E.isLeft(resumed)) return resumed.left;
    const keeper = resumed.right;
    const failure = await keeper.read(async (entries) => {
      // A commit whose answer was lost can land after its writer has given it up.
      if (entries.some((entry) => this.#isUnapplied(entry))) await this.services.directory.load()();
      await keeper.index();
    });
    // A write that is not acknowledged may have moved the bookmark, which must then be read again.
    this.#keeper = undefined;
    await keeper.save(saving);
    [this.#keeper, this.problem] = [keeper, failure && this.problem];
    return failure;
  }

  #isUnapplied({ stream, revision }: IndexEntry): boolean {
    return Object.values(this.services.journals).some((journal) => {
      const key = journal.keyOf(stream);
      return key !== undefined && journal.revisionOf(key) < revision;
    });
  }

  #complain(problem: string): void {
    if (problem !== this.problem) this.services.log.error({ cause: problem }, 'The log cannot be followed');
    this.problem = problem;
  }

  #run(step: Step): Attempt<void> {
    const attempt = TE.flatMapEither(fromStore(step), (failure) => (failure ? E.left(failure) : E.right(undefined)));
    return () => (this.#work = this.#work.then(attempt)) as ReturnType<typeof attempt>;
  }
}
