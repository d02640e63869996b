/** An event as stores keep it. They never look inside `text`, and give it back exactly as it came. */
export interface StoredEvent {
  readonly id: string;
  readonly stream: string;
  /** Its place in the stream, from 1. */
  readonly revision: number;
  readonly text: string;
  /** SHA-256 of `text`. */
  readonly hash: string;
  /** An HMAC of `hash`, and the key that made it. */
  readonly mac: string;
  readonly keyId: string;
}

/** Sealed bytes that an event refers to. They never change, and are erased with their owner. */
export interface StoredValue {
  readonly id: string;
  readonly owner: string;
  readonly bytes: Uint8Array;
}

/** A place in the whole log. Only the store that gave it out can read it. */
export type LogPosition = string;

export interface LogEntry {
  readonly position: LogPosition;
  readonly event: StoredEvent;
}

/** The log. Any method may reject while the store is unavailable; a commit that rejects may still have happened. */
export interface EventStore {
  /** Appends, durably and all or nothing, if the stream holds exactly `expected` events. */
  commit(
    stream: string,
    expected: number,
    events: readonly StoredEvent[],
    values: readonly StoredValue[],
  ): Promise<'committed' | 'conflict'>;

  /** For a store that can do it faster than by commits: appends a copy of another log's next events, in their order. */
  load?(events: readonly StoredEvent[]): Promise<void>;

  /** The events after that revision, in order. A stream that was never written is empty. */
  readStream(stream: string, after: number, limit?: number): AsyncIterable<StoredEvent>;

  /** The position of the last event in the log. */
  head(): Promise<LogPosition | undefined>;

  /** Events of all streams in commit order. There are fewer than `limit` only at the end of the log. */
  readAll(after: LogPosition | undefined, limit: number): Promise<readonly LogEntry[]>;
}
