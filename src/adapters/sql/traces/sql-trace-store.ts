import type { Trace, TraceQuery, TraceStore } from '../../../application/ports/trace-store.js';
import { BLOCKS_PER_RUN, type Block, type BlockTable } from './block-table.js';
import { blockOf } from './trace-blocks.js';
import { findTraces } from './trace-query.js';
import { pruneTraces, type Retention } from './trace-retention.js';

const BLOCKS_PER_WRITE = 32;
const PRUNE_EVERY_MS = 60_000;

export class SqlTraceStore implements TraceStore {
  #waiting: { readonly block: Block; readonly settle: (written: Promise<void>) => void }[] = [];
  #writing: Promise<unknown> = Promise.resolve();
  #pruning: Promise<void> = Promise.resolve();
  #blocksSincePruning = 0;
  readonly #pruner = setInterval(() => void this.prune(), PRUNE_EVERY_MS).unref();

  constructor(
    private readonly table: BlockTable,
    private readonly retention: Retention,
  ) {
    void this.prune();
  }

  append(traces: readonly Trace[]): Promise<void> {
    const block = blockOf(traces, this.table.codes);
    return new Promise((settle) => {
      if (this.#waiting.push({ block, settle }) >= BLOCKS_PER_WRITE) this.flush();
    });
  }

  flush(): void {
    const waiting = this.#waiting;
    if (waiting.length === 0) return;
    this.#waiting = [];
    // One write at a time keeps the blocks in order, and leaves a pool's other connections to the calls.
    const written = this.#writing.then(() => this.#write(waiting.map(({ block }) => block)));
    this.#writing = written.catch(() => undefined);
    for (const { settle } of waiting) settle(written);
  }

  list(query: TraceQuery) {
    return findTraces(this.table, query);
  }

  prune(): Promise<void> {
    this.#blocksSincePruning = 0;
    // A failure here is the database's, which the next append reports.
    this.#pruning = this.#pruning.then(() => pruneTraces(this.table, this.retention)).catch(() => undefined);
    return this.#pruning;
  }

  async close(): Promise<void> {
    clearInterval(this.#pruner);
    await this.#writing;
    await this.#pruning;
    await this.table.close();
  }

  async #write(blocks: readonly Block[]): Promise<void> {
    await this.table.insert(blocks);
    if ((this.#blocksSincePruning += blocks.length) >= BLOCKS_PER_RUN) void this.prune();
  }
}
