import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Trace, TraceQuery, TraceStore } from '../../../application/ports/trace-store.js';
import { raw, type Statement } from '../database.js';
import { INSERT_NAME, Names, SELECT_NAMES } from './names.js';
import { SqliteDatabase } from './sqlite-database.js';
import { blockOf, BLOCKS_PER_RUN, TRACE_MIGRATIONS, type Block } from './trace-blocks.js';
import { findTraces } from './trace-query.js';
import { pruneTraces, type Retention } from './trace-retention.js';

export interface TraceFile extends Retention {
  readonly path: string;
  readonly installationId: string;
  /** With less than this free on the disk, traces stop, which leaves room to revoke a token. */
  readonly minFreeBytes: number;
}

const BLOCKS_PER_WRITE = 32;
const PRUNE_EVERY_MS = 60_000;

const WIDEN_RUN = `INSERT INTO runs VALUES (?, ?, ?) ON CONFLICT DO UPDATE
  SET earliest = min(earliest, excluded.earliest), latest = max(latest, excluded.latest)`;

/** Traces in a file of their own, written unsynced by one worker and read by another. */
export class SqliteTraceStore implements TraceStore {
  #reader: SqliteDatabase<unknown> | undefined;
  #waiting: { readonly block: Block; readonly settle: (written: Promise<void>) => void }[] = [];
  #pruning: Promise<void> = Promise.resolve();
  readonly #pruner = setInterval(() => void this.prune(), PRUNE_EVERY_MS).unref();

  private constructor(
    private readonly file: TraceFile,
    private readonly writer: SqliteDatabase<unknown>,
    private readonly names: Names,
    private lastBlock: number,
  ) {}

  static async open(file: TraceFile): Promise<SqliteTraceStore> {
    const { path, installationId } = file;
    const pragmas = ['synchronous = NORMAL'];
    const writer = new SqliteDatabase({ path, pragmas, pageSize: 16384, migrations: TRACE_MIGRATIONS, installationId });
    const names = new Names(await writer.read(raw(SELECT_NAMES)));
    const [last] = await writer.read<{ id: number | null }>(raw('SELECT max(id) AS id FROM blocks'));
    const store = new SqliteTraceStore(file, writer, names, last?.id ?? 0);
    void store.prune();
    return store;
  }

  append(traces: readonly Trace[]): Promise<void> {
    const block = blockOf(traces, this.names);
    return new Promise((settle) => {
      if (this.#waiting.push({ block, settle }) >= BLOCKS_PER_WRITE) this.flush();
    });
  }

  flush(): void {
    const waiting = this.#waiting;
    if (waiting.length === 0) return;
    this.#waiting = [];
    const written = this.#write(waiting.map(({ block }) => block));
    for (const { settle } of waiting) settle(written);
  }

  list(query: TraceQuery) {
    this.#reader ??= new SqliteDatabase({ path: this.file.path, pragmas: ['query_only = ON'] });
    return findTraces(this.#reader, this.names, query);
  }

  prune(): Promise<void> {
    // A failure here is the disk's or the worker's, which the next append reports.
    this.#pruning = this.#pruning.then(() => pruneTraces(this.writer, this.file)).catch(() => undefined);
    return this.#pruning;
  }

  async close(): Promise<void> {
    clearInterval(this.#pruner);
    await this.#pruning;
    await this.#reader?.close();
    await this.writer.close();
  }

  async #write(blocks: readonly Block[]): Promise<void> {
    const { bavail, bsize } = statfsSync(dirname(this.file.path));
    if (bavail * bsize < this.file.minFreeBytes) throw new Error('The disk is nearly full');

    const names = this.names.unsaved();
    const beginsRun = (this.lastBlock % BLOCKS_PER_RUN) + blocks.length >= BLOCKS_PER_RUN;
    await this.writer.write([
      ...names.map((name) => raw(INSERT_NAME, ...name)),
      ...blocks.flatMap((block) => this.#insert(block)),
    ]);
    this.names.markSaved(names);
    if (beginsRun) void this.prune();
  }

  #insert({ earliest, latest, rows, terms }: Block): Statement[] {
    const id = ++this.lastBlock;
    return [
      raw('INSERT INTO blocks VALUES (?, ?, ?, CAST(? AS TEXT))', id, earliest, latest, rows),
      raw('INSERT INTO block_terms (rowid, terms) VALUES (CAST(? AS INTEGER), ?)', id, terms),
      raw(WIDEN_RUN, Math.floor(id / BLOCKS_PER_RUN), earliest, latest),
    ];
  }
}
