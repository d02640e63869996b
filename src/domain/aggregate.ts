import type { Either } from 'fp-ts/lib/Either.js';
import type { Failure } from './failure.js';
import type { IdentityId, Instant, TokenId } from './names.js';

export interface DomainEvent {
  readonly type: string;
  /** The id of the thing that changed. */
  readonly subject: string;
}

export type IdentityKind = 'user' | 'application';

export interface TokenHolder {
  readonly kind: IdentityKind;
  readonly id: IdentityId;
  readonly name: string;
  /** A short-lived token is stored nowhere, so it goes by its client secret, or by the client that signed in. */
  readonly tokenId: TokenId;
  /** Who issued that token: an identity or an issuer. Null if it came from a first start or an offline command. */
  readonly tokenIssuedBy: IdentityId | null;
}

/** Someone with the store and the master key, acting through the server's start-up or an offline command. */
export interface Operator {
  readonly kind: 'operator';
  readonly name: string;
}

export type Actor = TokenHolder | Operator;

/** What the log knows of an event besides its content. */
export interface Stamp {
  readonly at: Instant;
  readonly actor: Actor;
  /** How many events the subject has had, this one included. */
  readonly revision: number;
}

/** One kind of stream: the scope within which rules hold under concurrent changes. */
export interface Aggregate<State, Event extends DomainEvent> {
  readonly kind: string;
  /** The schema version that each type of event is written in. */
  readonly schemaVersions: Readonly<Record<Event['type'], number>>;
  readonly initial: () => State;
  /** Updates the state's collections in place, so that replay stays linear. The entities in them are immutable. */
  readonly evolve: (state: State, event: Event, stamp: Stamp) => void;
}

/** A command, as a function of the state it meets. No events means that there is nothing to change. */
export type Decision<State, Event> = (state: State) => Either<Failure, readonly Event[]>;
