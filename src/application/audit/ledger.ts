import { isLeft, left, type Either } from 'fp-ts/lib/Either.js';
import { isConversation } from '../../domain/conversation/conversation.js';
import { sha256 } from '../effects.js';
import { damaged, openEnvelope, type Damage, type Envelope, type Link } from '../history/envelope.js';
import type { StreamEnd } from '../history/stream.js';
import type { LogEntry, LogPosition } from '../ports/event-store.js';
import type { IndexEntry } from '../ports/follower-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { indexEntryOf } from './index-entry.js';

/** What the log amounts to, up to some event. */
export interface Tally {
  readonly events: number;
  /** The SHA-256 of the hash before this one followed by the event's, starting from empty text. */
  readonly hash: string;
  /** The hash of that event. */
  readonly last: string;
}

export interface LedgerState extends Tally {
  /** Of that event, and of the one before it. */
  readonly position?: LogPosition | undefined;
  readonly before?: LogPosition | undefined;
  /** How many of the events are in the index: all but those of conversations. */
  readonly indexed: number;
  readonly ends: readonly (readonly [stream: string, end: StreamEnd])[];
  readonly tenants: readonly (readonly [folderKey: string, tenantId: string])[];
}

export const EMPTY_LEDGER: LedgerState = { events: 0, hash: '', last: '', indexed: 0, ends: [], tenants: [] };

/** Whether this is still the event that was read last, at the position where it was read. */
export const isLastRead = (read: Pick<LedgerState, 'last' | 'position'>, entry: LogEntry | undefined): boolean =>
  entry?.event.hash === read.last && entry.position === read.position;

const GUID_LENGTH = 36;

/**
 * Takes in the events of all streams in the order of the log, and checks each against its stream's chain. It keeps no
 * conversation's end, so their chains are checked when one is loaded, and by a verification.
 */
export class Ledger implements Tally {
  events: number;
  hash: string;
  last: string;
  indexed: number;
  position: LogPosition | undefined;
  before: LogPosition | undefined;
  readonly ends: Map<string, StreamEnd>;
  readonly #tenants: Map<string, string>;

  constructor(
    private readonly keys: KeyRing,
    state: LedgerState,
  ) {
    ({ events: this.events, hash: this.hash, last: this.last, position: this.position, before: this.before } = state);
    this.indexed = state.indexed;
    this.ends = new Map(state.ends);
    this.#tenants = new Map(state.tenants);
  }

  get state(): LedgerState {
    const { events, hash, last, indexed, position, before } = this;
    return { events, hash, last, indexed, position, before, ends: [...this.ends], tenants: [...this.#tenants] };
  }

  take({ position, event }: LogEntry): Either<Damage, Envelope> {
    const { stream, hash } = event;
    const isKept = !isConversation(stream);
    const link = isKept ? this.#nextLinkOf(stream) : { stream, revision: event.revision };
    const opened = openEnvelope(this.keys, event, link);
    if (isLeft(opened)) return opened;
    // Or a ring that leaked before a rotation could forge events after it.
    if (this.events >= this.keys.macKeySince && event.keyId !== this.keys.macKeyId) {
      return left(damaged(link, 'was written with a key that had been rotated out'));
    }

    if (isKept) {
      this.ends.set(stream, { revision: link.revision, hash });
      this.indexed++;
    }
    this.events++;
    this.hash = sha256(this.hash + hash);
    this.last = hash;
    this.before = this.position;
    this.position = position;
    if (opened.right.type === 'FolderCreated') this.#tenants.set(opened.right.entity.id, this.#tenantOf(stream));
    return opened;
  }

  /** For the event that was taken last, unless that is a conversation's. */
  entryOf(envelope: Envelope): IndexEntry {
    return indexEntryOf(envelope, this.indexed, this.#tenantOf(envelope.stream));
  }

  #nextLinkOf(stream: string): Link {
    const end = this.ends.get(stream);
    return { stream, revision: (end?.revision ?? 0) + 1, previous: end?.hash ?? null };
  }

  /** A stream's name ends in the id of its tenant or the key of its folder, but for the installation's. */
  #tenantOf(stream: string): string {
    const key = stream.length > GUID_LENGTH ? stream.slice(-GUID_LENGTH) : '';
    return this.#tenants.get(key) ?? key;
  }
}
