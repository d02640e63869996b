import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { sql, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, type Compilable } from 'kysely';
import { builderFor, raw, statement, type Database, type Statement } from '../database.js';
import type { FileSpec } from './connection.js';
import type { Answer, Answers, Job, Table } from './worker.js';

// Named through package.json, so that it is found from the sources as well as from the build.
const WORKER = createRequire(import.meta.url).resolve('#sqlite-worker');

/** A SQLite file, reached through a worker thread. */
export class SqliteDatabase<Tables> implements Database<Tables> {
  readonly builder = builderFor<Tables>({
    createAdapter: () => new SqliteAdapter(),
    createIntrospector: (database) => new SqliteIntrospector(database),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  });

  readonly itemsOf = (items: readonly unknown[]) => sql`json_each(${JSON.stringify(items)})`;

  readonly #worker: Worker;
  readonly #waiting: Record<Job['kind'], ((answer: Answer) => void)[]> = { read: [], write: [], close: [] };
  readonly #unposted: Job[] = [];
  #death: Answer | undefined;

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
    const { columns, cells } = await this.#post<Table>({ kind: 'read', statement: statement(query) });
    const rows: Row[] = [];
    for (let at = 0; at < cells.length;) {
      const row: Record<string, unknown> = {};
      for (const column of columns) row[column] = cells[at++];
      rows.push(row as Row);
    }
    return rows;
  }

  write(statements: readonly Statement[]): Promise<'written' | 'conflict'> {
    return this.#post({ kind: 'write', statements });
  }

  async scrub(): Promise<void> {
    const [outcome] = await this.read<{ busy: number }>(raw('PRAGMA wal_checkpoint(TRUNCATE)'));
    if (outcome?.busy !== 0)
      throw new Error('Another process is reading the database, so erased rows are still in its log');
  }

  /** Waits for what was posted before. */
  async close(): Promise<void> {
    try {
      if (!this.#death) await this.#post({ kind: 'close' });
    } finally {
      await this.#worker.terminate();
    }
  }

  /** A message to the worker costs more than most jobs, so those of one turn of the event loop go together. */
  #post<Result>(job: Job): Promise<Result> {
    return new Promise((resolve, reject) => {
      const settle = (answer: Answer) =>
        'error' in answer ? reject(new Error(answer.error)) : resolve(answer.result as Result);
      if (this.#death) return settle(this.#death);
      this.#waiting[job.kind].push(settle);
      if (this.#unposted.push(job) === 1) setImmediate(() => this.#worker.postMessage(this.#unposted.splice(0)));
    });
  }

  #die(error: string): void {
    const death = (this.#death ??= { error });
    for (const resolve of Object.values(this.#waiting).flatMap((each) => each.splice(0))) resolve(death);
  }
}
