import * as E from 'fp-ts/lib/Either.js';
import type { Aggregate, Decision, DomainEvent } from '../../domain/aggregate.js';
import type { Failure } from '../../domain/failure.js';
import { fromStore, instantOf, storeUnavailable, type Attempt } from '../effects.js';
import type { EventStore, StoredEvent, StoredValue } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { Envelope } from './envelope.js';
import { readEvent } from './read-event.js';
import { Stream, type Author, type StreamEnd } from './stream.js';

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

  read(key: string, revision: number): Attempt<Envelope> {
    return readEvent(this.store, this.keys, { stream: this.#stream(key).name, revision });
  }

  /** Where each stream that has events ends, as far as they have been applied. */
  ends(): [stream: string, end: StreamEnd][] {
    return [...this.#streams.values()].flatMap(({ name, end }) => (end ? [[name, end]] : []));
  }

  /** The key of the stream with this name, if it is of this journal's kind. */
  keyOf(stream: string): string | undefined {
    const { kind } = this.aggregate;
    return stream === kind || stream.startsWith(`${kind}-`) ? stream.slice(kind.length + 1) : undefined;
  }

  revisionOf(key: string): number {
    return this.#streams.get(key)?.revision ?? 0;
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
