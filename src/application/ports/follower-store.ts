/** Where one event stands, under what it can be looked for. */
export interface IndexEntry {
  /** Its place in the whole log, from 1. */
  readonly sequence: number;
  /** Empty for an event of the installation itself. */
  readonly tenantId: string;
  /** Empty for one that is in no folder's history. */
  readonly folderKey: string;
  readonly stream: string;
  readonly revision: number;
  readonly type: string;
  /** In milliseconds since 1970. */
  readonly at: number;
  /** Empty for an operator. */
  readonly actorId: string;
  readonly subjectId: string;
}

export interface IndexQuery extends Partial<Pick<IndexEntry, 'folderKey' | 'type' | 'actorId' | 'subjectId'>> {
  readonly tenantId: string;
  readonly from?: number | undefined;
  /** Exclusive. */
  readonly to?: number | undefined;
  /** The last entry of the page before. */
  readonly after?: Pick<IndexEntry, 'at' | 'sequence'> | undefined;
  readonly newestFirst?: boolean;
  readonly limit: number;
}

export interface StoredBookmark {
  /** How often it has been written. */
  readonly turn: number;
  readonly text: string;
}

export interface StoredCheckpoint {
  /** The turn of the bookmark that it was written with. */
  readonly turn: number;
  readonly text: string;
}

/** What the follower keeps: how far it has come, the checkpoints that it signed, and the index of events. */
export interface FollowerStore {
  bookmark(): Promise<StoredBookmark | undefined>;

  /** Stores both or neither, unless the bookmark has reached that turn already. */
  advance(bookmark: StoredBookmark, checkpoint?: string): Promise<'advanced' | 'conflict'>;

  /** Oldest first. */
  checkpoints(afterTurn: number, limit: number): Promise<readonly StoredCheckpoint[]>;

  dropCheckpoints(afterTurn: number): Promise<void>;

  /** Stores consecutive entries, in place of all that there are from the first one's sequence on. */
  index(entries: readonly IndexEntry[]): Promise<void>;

  /** In the order of the log. */
  entries(afterSequence: number, limit: number): Promise<readonly IndexEntry[]>;

  /** In the order of their times. */
  find(query: IndexQuery): Promise<readonly IndexEntry[]>;
}
