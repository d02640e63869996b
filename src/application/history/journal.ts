import type { Aggregate, Decision, DomainEvent } from '../../domain/aggregate.js';
import type { Attempt } from '../effects.js';
import type { EventStore, StoredValue } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { Envelope } from './envelope.js';
import { LiveStream } from './live-stream.js';
import type { Author, StreamEnd } from './stream.js';

export interface Applied<State, Event> {
  /** The id of the tenant or folder whose stream it is. */
  readonly key: string;
  readonly event: Event;
  readonly state: State;
  readonly envelope: Envelope;
}

/** All streams of one aggregate, kept in memory from the start. */
export class Journal<State, Event extends DomainEvent> {
  readonly #streams = new Map<string, LiveStream<State, Event>>();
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
    return () => this.#stream(key).load();
  }

  execute(
    key: string,
    author: Author,
    decide: Decision<State, Event>,
    values?: readonly StoredValue[],
  ): Attempt<State> {
    return () => this.#stream(key).execute(author, decide, values);
  }

  /** Holds this stream's commands back until the work is done, for a rule that spans two streams. */
  whileStill<A>(key: string, work: (state: State) => Attempt<A>): Attempt<A> {
    const stream = this.#stream(key);
    return () => stream.enqueue(() => work(stream.state)());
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

  #stream(key: string): LiveStream<State, Event> {
    const known = this.#streams.get(key);
    if (known) return known;
    const name = key === '' ? this.aggregate.kind : `${this.aggregate.kind}-${key}`;
    const { store: eventStore, keys, now } = this;
    const stream = new LiveStream(name, this.aggregate, { eventStore, keys, now }, (event, state, envelope) => {
      for (const listener of this.#listeners) listener({ key, event, state, envelope });
    });
    this.#streams.set(key, stream);
    return stream;
  }
}
