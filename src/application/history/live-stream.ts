import * as E from 'fp-ts/lib/Either.js';
import type { Aggregate, Decision, DomainEvent } from '../../domain/aggregate.js';
import type { Failure } from '../../domain/failure.js';
import { instantOf, storeUnavailable, type Attempt } from '../effects.js';
import type { EventStore, StoredEvent, StoredValue } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { Stream, type Author, type OnApplied } from './stream.js';

const MAX_CONFLICTS = 20;

export interface StreamServices {
  readonly eventStore: EventStore;
  readonly keys: KeyRing;
  readonly now: () => number;
}

type Outcome<A> = Promise<E.Either<Failure, A>>;

/** A stream in the store, and the one command handler that changes it. Commands are carried out in the order they come. */
export class LiveStream<State, Event extends DomainEvent> extends Stream<State, Event> {
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    name: string,
    aggregate: Aggregate<State, Event>,
    private readonly services: StreamServices,
    applied?: OnApplied<State, Event>,
  ) {
    super(name, aggregate, services.keys, applied);
  }

  /** It waits for no command, so that a node can catch up while its commands wait for their turn. */
  async load(upTo?: number): Outcome<State> {
    if (upTo !== undefined && upTo <= this.revision) return E.right(this.state);
    return E.as(await this.#catchUp(this.revision, upTo), this.state);
  }

  /** Decides on the current state and commits the outcome. If another writer got there first, it decides again. */
  execute(
    author: Author,
    decide: Decision<State, Event>,
    values: readonly StoredValue[] = [],
    inTurn = (command: Attempt<State>) => command,
  ): Outcome<State> {
    const command = inTurn(async (): Outcome<State> => {
      for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
        const allowed = author.isStillAllowed?.();
        const decided = allowed && E.isLeft(allowed) ? allowed : decide(this.state);
        if (E.isLeft(decided)) return decided;
        if (decided.right.length === 0) return E.right(this.state);

        const outcome = await this.#commit(this.chain(decided.right, author, instantOf(this.services.now())), values);
        if (E.isLeft(outcome)) return outcome;
        if (outcome.right === 'committed') return E.right(this.state);
      }
      return E.left({ type: 'ChangedMeanwhile' });
    });
    return (this.#queue = this.#queue.then(command, command));
  }

  async #commit(events: readonly StoredEvent[], values: readonly StoredValue[]): Outcome<'committed' | 'conflict'> {
    const expected = this.revision;
    let outcome: E.Either<Failure, 'committed' | 'conflict'>;
    try {
      outcome = E.right(await this.services.eventStore.commit(this.name, expected, events, values));
    } catch (error) {
      outcome = E.left(storeUnavailable(error));
    }
    if (E.isRight(outcome) && outcome.right === 'committed') {
      for (const event of events) {
        const applied = this.applyOwn(event);
        if (E.isLeft(applied)) return applied;
      }
      return outcome;
    }
    // A commit that was not acknowledged may have landed all the same, so the stream's tail has the last word.
    return E.flatMap(await this.#catchUp(expected, undefined, events[0]?.id), (landed) =>
      landed ? E.right('committed' as const) : outcome,
    );
  }

  /** Applies what the store has after that revision, and says whether the event with that id was among it. */
  async #catchUp(after: number, upTo?: number, sought?: string): Outcome<boolean> {
    const tail = this.services.eventStore.readStream(this.name, after, upTo && upTo - after)[Symbol.asyncIterator]();
    let found = false;
    for (let revision = after + 1; ; revision++) {
      const next = await tail.next().then(E.right, (error: unknown) => E.left(storeUnavailable(error)));
      if (E.isLeft(next)) return next;
      if (next.right.done) return E.right(found);
      found ||= next.right.value.id === sought;
      const applied = this.apply(next.right.value, revision);
      if (E.isLeft(applied)) {
        await tail.return?.();
        return applied;
      }
    }
  }
}
