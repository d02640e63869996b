import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Trace, TraceQuery, TraceStore } from '../../../application/ports/trace-store.js';
import type { Statement } from '../database.js';
import { INSERT_NAME, Names, SELECT_NAMES } from './names.js';
import { SqliteDatabase } from './sqlite-database.js';
import { cursorOf, findTraces, type FoundTrace } from './trace-query.js';
import { INSERT_TRACES, rowOf, TRACE_MIGRATIONS, traceOf } from './trace-rows.js';

export interface TraceFile {
  readonly path: string;
  readonly installationId: string;
  readonly retentionMs: number;
  readonly maxBytes: number;
  /** With less than this free on the disk, traces stop, which leaves room to revoke a token. */
  readonly minFreeBytes: number;
  readonly now: () => number;
}

const ROWS_PER_BUCKET = 4096;
const PRUNE_EVERY_MS = 60_000;

const raw = (sql: string, ...parameters: unknown[]): Statement => ({ sql, parameters });

/** Traces in a file of their own, written unsynced by one worker and read by another. */
export class SqliteTraceStore implements TraceStore {
  #reader: SqliteDatabase<unknown> | undefined;
  #rowsInBucket = 0;
  #pruning: Promise<void> = Promise.resolve();
  readonly #pruner = setInterval(() => void this.prune(), PRUNE_EVERY_MS).unref();

  private constructor(
    private readonly file: TraceFile,
    private readonly writer: SqliteDatabase<unknown>,
    private readonly names: Names,
    private bucket: number,
  ) {}

  static async open(file: TraceFile): Promise<SqliteTraceStore> {
    const { path, installationId } = file;
    const pragmas = ['synchronous = NORMAL', 'wal_autocheckpoint = 4000'];
    const writer = new SqliteDatabase({ path, pragmas, migrations: TRACE_MIGRATIONS, installationId });
    const names = new Names(await writer.read(raw(SELECT_NAMES)));
    const [last] = await writer.read<{ bucket: number | null }>(raw('SELECT max(bucket) AS bucket FROM buckets'));
    const store = new SqliteTraceStore(file, writer, names, (last?.bucket ?? 0) + 1);
    void store.prune();
    return store;
  }

  async append(traces: readonly Trace[]): Promise<void> {
    const { bavail, bsize } = statfsSync(dirname(this.file.path));
    if (bavail * bsize < this.file.minFreeBytes) throw new Error('The disk is nearly full');
    if (this.#rowsInBucket >= ROWS_PER_BUCKET) {
      [this.bucket, this.#rowsInBucket] = [this.bucket + 1, 0];
      void this.prune();
    }
    this.#rowsInBucket += traces.length;

    const rows = JSON.stringify(traces.map((trace) => rowOf(trace, this.names)));
    const times = traces.map(({ at }) => at);
    const names = this.names.unsaved();
    await this.writer.write([
      ...names.map((name) => raw(INSERT_NAME, ...name)),
      raw(
        `INSERT INTO buckets VALUES (?, ?, ?) ON CONFLICT DO UPDATE
         SET earliest = min(earliest, excluded.earliest), latest = max(latest, excluded.latest)`,
        this.bucket,
        Math.min(...times),
        Math.max(...times),
      ),
      raw(INSERT_TRACES, this.bucket, rows),
    ]);
    this.names.markSaved(names);
  }

  async list(query: TraceQuery) {
    const find = findTraces(query, this.names);
    if (!find) return undefined;
    this.#reader ??= new SqliteDatabase({ path: this.file.path, pragmas: ['query_only = ON'] });
    const rows = await this.#reader.read<FoundTrace>(find.compile(this.#reader.builder));
    const last = rows.length > query.limit ? rows[query.limit - 1] : undefined;
    return {
      items: rows.slice(0, query.limit).map(({ fields }) => traceOf(fields, this.names)),
      nextCursor: last ? cursorOf(last) : null,
    };
  }

  /** Deletes what is too old, then the oldest buckets while the file is too large. */
  prune(): Promise<void> {
    // A failure here is the disk's or the worker's, which the next append reports.
    this.#pruning = this.#pruning.then(() => this.#prune()).catch(() => undefined);
    return this.#pruning;
  }

  async close(): Promise<void> {
    clearInterval(this.#pruner);
    await this.#pruning;
    await this.#reader?.close();
    await this.writer.close();
  }

  async #prune(): Promise<void> {
    const cutoff = this.file.now() - this.file.retentionMs;
    for (;;) {
      const [oldest] = await this.writer.read<{ bucket: number; earliest: number; latest: number; bytes: number }>(
        raw(`SELECT bucket, earliest, latest, (page_count - freelist_count) * page_size AS bytes
             FROM buckets, pragma_page_count, pragma_freelist_count, pragma_page_size ORDER BY bucket LIMIT 1`),
      );
      if (!oldest) return;
      const { bucket, earliest, latest, bytes } = oldest;
      if (latest >= cutoff && bytes <= this.file.maxBytes) {
        if (earliest < cutoff)
          await this.writer.write([raw('DELETE FROM traces WHERE bucket = ? AND at < ?', bucket, cutoff)]);
        return;
      }
      await this.writer.write(
        ['traces', 'buckets'].map((table) => raw(`DELETE FROM ${table} WHERE bucket = ?`, bucket)),
      );
    }
  }
}
