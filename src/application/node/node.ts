import type { Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../../domain/failure.js';
import type { LedgerState } from '../audit/ledger.js';
import type { Attempt } from '../effects.js';
import type { TurnName } from '../ports/coordinator.js';
import type { StoredEvent } from '../ports/event-store.js';

/** The event that was read last, by its hash; its position, and that of the one before it. */
export type LogMark = Pick<LedgerState, 'last' | 'position' | 'before'>;

/** Hears each event that any node commits, in the order of the log. A failure stops the node from serving. */
export type LogListener = (event: StoredEvent) => Either<Failure, unknown> | undefined;

/** This process, as one of those that use the store. */
export interface Node {
  /** New at each start. Undefined where the store cannot be shared. */
  readonly id: string | undefined;
  /** The ids of the other nodes that were live when it last looked. */
  readonly peers: readonly string[];
  /** Resolves, to the cause, if it must not go on serving. */
  readonly mustStop: Promise<string>;

  onEvent(listener: LogListener): void;
  /** The listener is told each time that the node has renewed its lease, and has looked for its peers. */
  onHeartbeat(listener: () => void): void;
  /** Begins to follow the log, whose events up to that one have been applied. */
  join(mark: LogMark): Attempt<void>;

  /** Undefined if it knows of every change that has been acknowledged. Else it finds out, or resolves to why it cannot. */
  catchingUp(): Promise<Failure | undefined> | undefined;
  /** Runs the work once every earlier change to the configuration is applied here, and keeps later ones waiting. */
  change<A>(work: Attempt<A>): Attempt<A>;
  /** Resolves when no node will serve a request without the changes that this one knows of. */
  spread(): Promise<void>;

  inTurn<A>(name: TurnName, work: Attempt<A>): Attempt<A>;
  isLive(nodeId: string): Attempt<boolean>;
  /** Waits until no other node holds a lease of that name, and holds it until it is released. */
  acquire(lease: string): Attempt<void>;
  release(lease: string): void;
}

export interface NodeServices {
  readonly node: Node;
}
