import type { StatisticsQuery, Trace, TraceQuery, TraceStore } from '../../../application/ports/trace-store.js';
import { BLOCKS_PER_RUN, type Block, type BlockTable } from './block-table.js';
import { Tally } from './tally.js';
import { blockOf } from './trace-blocks.js';
import { findTraces } from './trace-query.js';
import { pruneTraces, type Retention } from './trace-retention.js';
import { readStatistics } from './trace-statistics.js';

const BLOCKS_PER_WRITE = 32;
const PRUNE_EVERY_MS = 60_000;
/** This many rollups go with any write. More would cost as much as the traces, so they gather calls for a while first. */
const FEW_ROLLUPS = 64;
const ROLLUPS_EVERY_MS = 15_000;
const ROLLUPS_PER_WRITE = 4096;

export class SqlTraceStore implements TraceStore {
  #waiting: { readonly block: Block; readonly settle: (written: Promise<void>) => void }[] = [];
  #writing: Promise<unknown> = Promise.resolve();
  #pruning: Promise<void> = Promise.resolve();
  #blocksSincePruning = 0;
  readonly #tally = new Tally();
  readonly #roller = setInterval(() => void this.#writeRollups(), ROLLUPS_EVERY_MS).unref();
  readonly #pruner = setInterval(() => void this.prune(), PRUNE_EVERY_MS).unref();

  constructor(
    private readonly table: BlockTable,
    private readonly retention: Retention,
  ) {
    void this.prune();
  }

  append(traces: readonly Trace[]): Promise<void> {
    const block = blockOf(traces, this.table.codes);
    this.#tally.add(traces);
    return new Promise((settle) => {
      if (this.#waiting.push({ block, settle }) >= BLOCKS_PER_WRITE) this.flush();
    });
  }

  flush(): void {
    const waiting = this.#waiting;
    if (waiting.length === 0) return;
    this.#waiting = [];
    const written = this.#inTurn(() => this.#write(waiting.map(({ block }) => block)));
    for (const { settle } of waiting) settle(written);
  }

  list(query: TraceQuery) {
    return findTraces(this.table, query);
  }

  async statistics(query: StatisticsQuery) {
    await this.#writeRollups();
    return readStatistics(this.table, query);
  }

  prune(): Promise<void> {
    this.#blocksSincePruning = 0;
    // A failure here is the database's, which the next append reports.
    this.#pruning = this.#pruning.then(() => pruneTraces(this.table, this.retention)).catch(() => undefined);
    return this.#pruning;
  }

  async close(): Promise<void> {
    clearInterval(this.#pruner);
    clearInterval(this.#roller);
    await this.#writeRollups();
    await this.#pruning;
    await this.table.close();
  }

  /** One write at a time keeps the blocks in order, and leaves a pool's other connections to the calls. */
  #inTurn(write: () => Promise<void>): Promise<void> {
    const written = this.#writing.then(write);
    this.#writing = written.catch(() => undefined);
    return written;
  }

  /** Resolves after every write before it. Rollups that cannot be stored are dropped, as their traces are. */
  #writeRollups(): Promise<void> {
    return this.#inTurn(async () => {
      // Calls go on being counted meanwhile, so the tally may never be empty.
      for (let left = this.#tally.size; left > 0; left -= ROLLUPS_PER_WRITE)
        await this.table.insert([], this.#tally.take(this.table.codes, ROLLUPS_PER_WRITE)).catch(() => undefined);
    });
  }

  async #write(blocks: readonly Block[]): Promise<void> {
    await this.table.insert(blocks, this.#tally.size <= FEW_ROLLUPS ? this.#tally.take(this.table.codes) : []);
    if ((this.#blocksSincePruning += blocks.length) >= BLOCKS_PER_RUN) void this.prune();
  }
}
