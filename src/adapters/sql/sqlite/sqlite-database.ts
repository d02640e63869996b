import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { sql, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, type Compilable } from 'kysely';
import { builderFor, raw, statement, type Database, type Statement } from '../database.js';
import { BUSY_TIMEOUT_MS, type FileSpec } from './connection.js';
import { pack, type Answers, type Job, type JobKind, type Table } from './jobs.js';

// Named through package.json, so that it is found from the sources as well as from the build.
const WORKER = createRequire(import.meta.url).resolve('#sqlite-worker');

const SCRUB_PAUSE_MS = 50;

/** A SQLite file, reached through a worker thread. */
export class SqliteDatabase<Tables> implements Database<Tables> {
  readonly builder = builderFor<Tables>({
    createAdapter: () => new SqliteAdapter(),
    createIntrospector: (database) => new SqliteIntrospector(database),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  });

  readonly itemsOf = (items: readonly unknown[]) => sql`json_each(${JSON.stringify(items)})`;

  /**
   * A delete makes SQLite move rows between pages, and `secure_delete` does not wipe the places that they leave, so a
   * copy could outlive its row. A row that is emptied stays where it is. SQLite lets a key like this one be null.
   */
  readonly eraseValuesOf = (owner: string) =>
    raw(`UPDATE sealed_values SET id = NULL, owner = '', bytes = x'' WHERE owner = ?`, owner);

  readonly #worker: Worker;
  readonly #waiting: Record<JobKind, ((answer: unknown) => void)[]> = { read: [], write: [], scrub: [], close: [] };
  readonly #unposted: Job[] = [];
  #death: Error | undefined;

  /** If the file cannot be opened, every read and write rejects with the reason. */
  constructor(file: FileSpec) {
    this.#worker = new Worker(WORKER, { workerData: file, execArgv: [] });
    this.#worker.on('message', ([kind, answers]: Answers) => {
      const waiting = this.#waiting[kind].splice(0, answers.length);
      answers.forEach((answer, index) => waiting[index]?.(answer));
    });
    this.#worker.on('error', (error: Error) => this.#die(error.message));
    this.#worker.on('exit', () => this.#die(`${file.path} is closed`));
  }

  async read<Row>(query: Compilable<Row> | Statement): Promise<Row[]> {
    const table = await this.#post<Table | null>('read', [statement(query)]);
    if (!table) return [];
    const { columns, cells } = table;
    const rows: Row[] = [];
    for (let at = 0; at < cells.length;) {
      const row: Record<string, unknown> = {};
      for (const column of columns) row[column] = cells[at++];
      rows.push(row as Row);
    }
    return rows;
  }

  write(statements: readonly Statement[]): Promise<'written' | 'conflict'> {
    return this.#post('write', statements);
  }

  async scrub(): Promise<void> {
    for (let waited = 0; !(await this.#post<boolean>('scrub')); waited += SCRUB_PAUSE_MS) {
      if (waited >= BUSY_TIMEOUT_MS)
        throw new Error('Another process is reading the database, so erased rows are still in its log');
      await sleep(SCRUB_PAUSE_MS);
    }
  }

  /** Waits for what was posted before. */
  async close(): Promise<void> {
    try {
      if (!this.#death) await this.#post('close');
    } finally {
      await this.#worker.terminate();
    }
  }

  /** A message to the worker costs more than most jobs, so those of one turn of the event loop go together. */
  #post<Result>(kind: JobKind, statements: readonly Statement[] = []): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#death) return reject(this.#death);
      this.#waiting[kind].push((answer) => (answer instanceof Error ? reject(answer) : resolve(answer as Result)));
      if (this.#unposted.push({ kind, statements }) > 1) return;
      setImmediate(() => this.#worker.postMessage(pack(this.#unposted.splice(0))));
    });
  }

  #die(error: string): void {
    const death = (this.#death ??= new Error(error));
    for (const resolve of Object.values(this.#waiting).flatMap((each) => each.splice(0))) resolve(death);
  }
}
