import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Aggregate, Decision, DomainEvent } from '../../domain/aggregate.js';
import type { Attempt } from '../effects.js';
import type { NodeServices } from '../node/node.js';
import type { StoredValue } from '../ports/event-store.js';
import type { Envelope } from './envelope.js';
import { LiveStream, type StreamServices } from './live-stream.js';
import type { Author, StreamEnd } from './stream.js';

export interface Applied<State, Event> {
  /** The id of the tenant or folder whose stream it is. */
  readonly key: string;
  readonly event: Event;
  readonly state: State;
  readonly envelope: Envelope;
}

export type JournalServices = StreamServices & NodeServices;

/** All streams of one aggregate, kept in memory from the start. */
export class Journal<State, Event extends DomainEvent> {
  readonly #streams = new Map<string, LiveStream<State, Event>>();
  readonly #listeners: ((applied: Applied<State, Event>) => void)[] = [];

  constructor(
    private readonly aggregate: Aggregate<State, Event>,
    private readonly services: JournalServices,
  ) {
    services.node.onEvent((event) => {
      const key = this.keyOf(event.stream);
      return key === undefined ? undefined : this.#stream(key).apply(event, event.revision);
    });
  }

  /** The listener hears each event as it is applied, on replay too, and before its command returns. */
  subscribe(listener: (applied: Applied<State, Event>) => void): void {
    this.#listeners.push(listener);
  }

  /** The live state, which later events update in place. */
  state(key: string): State {
    return this.#stream(key).state;
  }

  load(key: string, upTo?: number): Attempt<State> {
    return () => this.#stream(key).load(upTo);
  }

  /**
   * Changes to the configuration take turns, on all nodes, so a decision may rely on other streams too. Each stream has
   * only its next command in that queue, so a busy one holds up no other for long.
   */
  execute(
    key: string,
    author: Author,
    decide: Decision<State, Event>,
    values?: readonly StoredValue[],
  ): Attempt<State> {
    const { node } = this.services;
    const change = () => this.#stream(key).execute(author, decide, values, (command) => node.change(command));
    return author.awaitsSpread ? change : TE.tapTask(change, () => () => node.spread());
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
    const stream = new LiveStream(name, this.aggregate, this.services, (event, state, envelope) => {
      for (const listener of this.#listeners) listener({ key, event, state, envelope });
    });
    this.#streams.set(key, stream);
    return stream;
  }
}
