import type { FollowerStore, IndexEntry } from '../ports/follower-store.js';

const isSame = (a: IndexEntry, b: IndexEntry | undefined): boolean =>
  a.sequence === b?.sequence &&
  a.tenantId === b.tenantId &&
  a.folderKey === b.folderKey &&
  a.stream === b.stream &&
  a.revision === b.revision &&
  a.type === b.type &&
  a.at === b.at &&
  a.actorId === b.actorId &&
  a.subjectId === b.subjectId;

/** Holds the index against the log. Whoever could change it unnoticed could keep an event out of every search. */
export class IndexCheck {
  #differsAt: number | undefined;

  /** It has an entry for each of the first `indexed` events. */
  constructor(
    private readonly store: FollowerStore,
    private readonly indexed: number,
  ) {}

  /** Asks for the entries at once, so that the store finds them while the events are being checked. */
  begin(after: number, count: number): (expected: readonly IndexEntry[]) => Promise<void> {
    const limit = Math.min(count, this.indexed - after);
    const stored = limit > 0 && this.#differsAt === undefined ? this.store.entries(after, limit) : undefined;
    return async (expected) => {
      const entries = await stored;
      if (entries)
        this.#differsAt = expected.slice(0, limit).find((entry, at) => !isSame(entry, entries[at]))?.sequence;
    };
  }

  get holds(): boolean {
    return this.#differsAt === undefined;
  }

  /** Where the log has lost an event, the index may still know which. `indexed` is how many of its entries were passed. */
  async clue(indexed: number): Promise<string> {
    const [entry] = await this.store.entries((this.#differsAt ?? indexed + 1) - 1, 1);
    if (!entry) return '';
    return `. The index, which is not signed, points to event ${entry.revision} of stream ${entry.stream} (${entry.type})`;
  }
}
