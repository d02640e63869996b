import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Actor, Aggregate, DomainEvent } from '../../domain/aggregate.js';
import type { Failure } from '../../domain/failure.js';
import type { Instant } from '../../domain/names.js';
import { newId } from '../effects.js';
import type { StoredEvent } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { damaged, openEnvelope, sealEnvelope, type Envelope } from './envelope.js';

/** Who makes a change, and in which request. */
export interface Author {
  readonly actor: Actor;
  readonly traceId: string;
  /** Asked again just before the decision, since a command may have waited on I/O or on others. */
  readonly isStillAllowed?: () => Either<Failure, unknown>;
  /** Set by one who waits for the other nodes themselves, before they acknowledge the change. */
  readonly awaitsSpread?: boolean;
}

export interface StreamEnd {
  readonly revision: number;
  readonly hash: string;
}

export type OnApplied<State, Event> = (event: Event, state: State, envelope: Envelope) => void;

/** The state of one stream, and the end of its hash chain. */
export class Stream<State, Event extends DomainEvent> {
  readonly state: State;
  revision = 0;
  #lastHash: string | null = null;
  readonly #entityRevisions = new Map<string, number>();

  constructor(
    readonly name: string,
    private readonly aggregate: Aggregate<State, Event>,
    private readonly keys: KeyRing,
    private readonly applied?: OnApplied<State, Event>,
  ) {
    this.state = aggregate.initial();
  }

  get end(): StreamEnd | undefined {
    return this.#lastHash === null ? undefined : { revision: this.revision, hash: this.#lastHash };
  }

  /** Chains events onto the end, without applying them: they count only once they are stored. */
  chain(events: readonly Event[], { actor, traceId }: Author, at: Instant): StoredEvent[] {
    let previous = this.#lastHash;
    return events.map(({ type, subject, ...data }, index) => {
      const earlier = events.slice(0, index).filter((event) => event.subject === subject).length;
      const stored = sealEnvelope(this.keys, {
        id: newId(),
        type,
        schemaVersion: this.aggregate.schemaVersions[type as Event['type']],
        at,
        actor,
        correlationId: traceId,
        installation: this.keys.installationId,
        stream: this.name,
        revision: this.revision + index + 1,
        entity: { id: subject, revision: (this.#entityRevisions.get(subject) ?? 0) + earlier + 1 },
        previous,
        data,
      });
      previous = stored.hash;
      return stored;
    });
  }

  /** For an event that the store gives as that revision. Its writer and the log's readers may each bring it, and the first counts. */
  apply(stored: StoredEvent, revision = this.revision + 1): Either<Failure, void> {
    if (revision <= this.revision) return right(undefined);
    const link = { stream: this.name, revision: this.revision + 1, previous: this.#lastHash };
    const opened = openEnvelope(this.keys, stored, link);
    return isLeft(opened) ? opened : this.#fold(opened.right, stored.hash);
  }

  /** For one that `chain` has just made. It too is read from its text, so a restart cannot arrive at a different state. */
  protected applyOwn({ text, hash, revision }: StoredEvent): Either<Failure, void> {
    return revision <= this.revision ? right(undefined) : this.#fold(JSON.parse(text) as Envelope, hash);
  }

  #fold(envelope: Envelope, hash: string): Either<Failure, void> {
    const { type, schemaVersion, entity, data, at, actor } = envelope;
    if (this.aggregate.schemaVersions[type as Event['type']] !== schemaVersion) {
      return left(damaged(envelope, 'was written by a newer version of Gatehouse'));
    }
    // The MAC shows that `chain` wrote this, from an event of this type and schema.
    const event = { type, subject: entity.id, ...data } as Event;
    this.aggregate.evolve(this.state, event, { at, actor, revision: entity.revision });
    this.revision = envelope.revision;
    this.#lastHash = hash;
    this.#entityRevisions.set(entity.id, entity.revision);
    this.applied?.(event, this.state, envelope);
    return right(undefined);
  }
}
