import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { LRUCache } from 'lru-cache';
import { tenantAccess, type Access } from '../../domain/access/access.js';
import type { Aggregate, DomainEvent } from '../../domain/aggregate.js';
import type { Attempt } from '../effects.js';
import type { Envelope, Link } from '../history/envelope.js';
import { readEvents } from '../history/read-event.js';
import type { Services } from '../services.js';
import { slicesOf } from './slices.js';
import { Timeline } from './timeline.js';
import { Turns } from './turns.js';

/** Applies an event that has been read back, as its aggregate did when it happened. */
export function evolveWith<State, Event extends DomainEvent>(
  aggregate: Aggregate<State, Event>,
  state: State,
  { type, data, at, actor }: Pick<Envelope, 'type' | 'data' | 'at' | 'actor'>,
  { id, revision }: Envelope['entity'],
): void {
  aggregate.evolve(state, { type, subject: id, ...data } as Event, { at, actor, revision });
}

function* linksTo(stream: string, count: number, places?: readonly number[]): Iterable<Link> {
  for (let index = 0; index < count; index++) yield { stream, revision: places?.[index] ?? index + 1 };
}

/** The past of every journal: where its events stand, and the states that they led to. */
export class Archive {
  readonly turns = new Turns();
  readonly #timelines = new Map<string, Timeline>();
  /** A tenant's access can be large, so one is replayed at a time, and is kept for the pages that follow. */
  readonly #replays = new Turns();
  readonly #accesses = new LRUCache<string, Access>({ max: 2, ttl: 60_000, ttlAutopurge: true });

  constructor(private readonly services: Pick<Services, 'journals' | 'eventStore' | 'keys'>) {
    for (const journal of Object.values(services.journals)) {
      journal.subscribe(({ key, envelope }) => {
        const { stream, revision } = envelope;
        if (revision === 1) this.#timelines.set(stream, new Timeline(stream, key));
        this.#timelines.get(stream)?.note(envelope);
      });
    }
  }

  /** In the order in which they were first met, so a tenant's access comes before what depends on it. */
  get timelines(): Timeline[] {
    return [...this.#timelines.values()];
  }

  timeline(stream: string): Timeline {
    return this.#timelines.get(stream) ?? new Timeline(stream, '');
  }

  timelineOf({ kind }: { readonly kind: string }, key: string): Timeline {
    return this.timeline(`${kind}-${key}`);
  }

  /** In parts that are each small enough to work on between two calls. */
  slices<Each extends Link>(links: Iterable<Each>, most?: number): Iterable<Each[]> {
    return slicesOf(links, ({ stream, revision }) => this.timeline(stream).weightAt(revision), most);
  }

  read(links: readonly Link[]): Attempt<Envelope[]> {
    const events: Envelope[] = [];
    return TE.as(
      this.#visit(links, (event) => events.push(event)),
      events,
    );
  }

  /** The state that the first `count` events lead to: of the whole stream, or of those at these places. */
  replay<State, Event extends DomainEvent>(
    aggregate: Aggregate<State, Event>,
    key: string,
    count: number,
    places?: readonly number[],
  ): Attempt<State> {
    const { stream } = this.timelineOf(aggregate, key);
    return TE.flatMap(TE.fromIO(aggregate.initial), (state) => {
      const apply = (event: Envelope) => evolveWith(aggregate, state, event, event.entity);
      return TE.as(this.#visit(linksTo(stream, count, places), apply), state);
    });
  }

  /** Use it at once: where nothing has happened since that place, it is the live state. */
  accessAt(tenantId: string, place: number): Attempt<Access> {
    const { access: journal } = this.services.journals;
    const name = `${tenantId} ${place}`;
    const replay = async () => {
      const known = this.#accesses.get(name);
      const replayed = known ? E.right(known) : await this.replay(tenantAccess, tenantId, place)();
      if (E.isRight(replayed)) this.#accesses.set(name, replayed.right);
      return replayed;
    };
    return async () =>
      place === journal.revisionOf(tenantId) ? E.right(journal.state(tenantId)) : this.#replays.take(replay);
  }

  #visit(links: Iterable<Link>, visit: (event: Envelope) => unknown): Attempt<void> {
    const { eventStore, keys } = this.services;
    return async () => {
      for (const slice of this.slices(links)) {
        if (slice.length === 0) break;
        const read = await this.turns.take(readEvents(eventStore, keys, slice));
        if (E.isLeft(read)) return read;
        for (const event of read.right) visit(event);
      }
      return E.right(undefined);
    };
  }
}
