import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Aggregate, Decision, DomainEvent } from '../../domain/aggregate.js';
import type { Failure } from '../../domain/failure.js';
import { fromStore, instantOf, storeUnavailable, type Attempt } from '../effects.js';
import type { EventStore, StoredEvent, StoredValue } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { damaged, openEnvelope, type Envelope } from './envelope.js';
import { Stream, type Author } from './stream.js';

const MAX_CONFLICTS = 20;

export interface Applied<State, Event> {
  /** The id of the tenant or folder whose stream it is. */
  readonly key: string;
  readonly event: Event;
  readonly state: State;
  readonly envelope: Envelope;
}

/** All streams of one aggregate, and the one command handler that changes them. */
export class Journal<State, Event extends DomainEvent> {
  readonly #streams = new Map<string, Stream<State, Event>>();
  readonly #listeners: ((applied: Applied<State, Event>) => void)[] = [];

  constructor(
    private readonly aggregate: Aggregate<State, Event>,
    private readonly store: EventStore,
    private readonly keys: KeyRing,
    private readonly now: () => number,
  ) {}

  /** The listener hears each event as it is applied, on replay too, and before its command returns. */
  subscribe(listener: (applied: Applied<State, Event>) => void): void {
    this.#listeners.push(listener);
  }

  /** The live state, which later events update in place. */
  state(key: string): State {
    return this.#stream(key).state;
  }

  load(key: string): Attempt<State> {
    const stream = this.#stream(key);
    return () => stream.enqueue(async () => E.as(await this.#catchUp(stream), stream.state));
  }

  /** Decides on the current state and commits the outcome. If another writer got there first, it decides again. */
  execute(key: string, author: Author, decide: Decision<State, Event>, values: readonly StoredValue[] = []) {
    const stream = this.#stream(key);
    const run = async (): Promise<E.Either<Failure, State>> => {
      for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
        const decided = E.flatMap(author.isStillAllowed?.() ?? E.right(undefined), () => decide(stream.state));
        if (E.isLeft(decided)) return decided;
        if (decided.right.length === 0) return E.right(stream.state);

        const outcome = await this.#commit(stream, stream.chain(decided.right, author, instantOf(this.now())), values);
        if (E.isLeft(outcome)) return outcome;
        if (outcome.right === 'committed') return E.right(stream.state);
      }
      return E.left({ type: 'ChangedMeanwhile' });
    };
    return (() => stream.enqueue(run)) satisfies Attempt<State>;
  }

  /** Holds this stream's commands back until the work is done, for a rule that spans two streams. */
  whileStill<A>(key: string, work: (state: State) => Attempt<A>): Attempt<A> {
    const stream = this.#stream(key);
    return () => stream.enqueue(() => work(stream.state)());
  }

  /** Reads one event back from the store. */
  read(key: string, revision: number): Attempt<Envelope> {
    const link = { stream: this.#stream(key).name, revision };
    const first = async () => {
      for await (const stored of this.store.readStream(link.stream, revision - 1, 1)) return stored;
      return undefined;
    };
    return pipe(
      fromStore(first),
      TE.flatMapEither((stored) =>
        stored ? openEnvelope(this.keys, stored, link) : E.left(damaged(link, 'is missing')),
      ),
    );
  }

  async #commit(stream: Stream<State, Event>, events: readonly StoredEvent[], values: readonly StoredValue[]) {
    const outcome = await fromStore(() => this.store.commit(stream.name, stream.revision, events, values))();
    if (E.isRight(outcome) && outcome.right === 'committed') {
      return E.as(E.traverseArray((event: StoredEvent) => stream.apply(event))(events), outcome.right);
    }
    // A commit that was not acknowledged may have landed all the same, so the stream's tail has the last word.
    const tail = await this.#catchUp(stream, events[0]?.id);
    return E.flatMap(tail, (landed) => (landed ? E.right('committed' as const) : outcome));
  }

  /** Applies what the store has beyond the state, and says whether the event with that id was among it. */
  async #catchUp(stream: Stream<State, Event>, sought?: string): Promise<E.Either<Failure, boolean>> {
    const tail = this.store.readStream(stream.name, stream.revision)[Symbol.asyncIterator]();
    let found = false;
    for (;;) {
      const next = await tail.next().then(E.right, (error: unknown) => E.left(storeUnavailable(error)));
      if (E.isLeft(next)) return next;
      if (next.right.done) return E.right(found);
      found ||= next.right.value.id === sought;
      const applied = stream.apply(next.right.value);
      if (E.isLeft(applied)) {
        await tail.return?.();
        return applied;
      }
    }
  }

  #stream(key: string): Stream<State, Event> {
    const known = this.#streams.get(key);
    if (known) return known;
    const name = key === '' ? this.aggregate.kind : `${this.aggregate.kind}-${key}`;
    const stream = new Stream(name, this.aggregate, this.keys, (event, state, envelope) => {
      for (const listener of this.#listeners) listener({ key, event, state, envelope });
    });
    this.#streams.set(key, stream);
    return stream;
  }
}
