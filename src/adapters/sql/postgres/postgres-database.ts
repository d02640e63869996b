import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql, type Compilable } from 'kysely';
import type pg from 'pg';
import { builderFor, statement, type Database, type Statement } from '../database.js';

export class PostgresDatabase<Tables> implements Database<Tables> {
  readonly builder = builderFor<Tables>({
    createAdapter: () => new PostgresAdapter(),
    createIntrospector: (database) => new PostgresIntrospector(database),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  });

  readonly itemsOf = (items: readonly unknown[]) => sql`jsonb_array_elements(${JSON.stringify(items)})`;

  #writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly pool: pg.Pool,
    private readonly begin = (client: pg.ClientBase): Promise<unknown> => client.query('BEGIN'),
  ) {}

  async read<Row>(query: Compilable<Row> | Statement): Promise<Row[]> {
    const { sql, parameters } = statement(query);
    return (await this.pool.query(sql, [...parameters])).rows as Row[];
  }

  /** One at a time, so that writers who wait for their turn do not take the whole pool. */
  write(statements: readonly Statement[]): Promise<'written' | 'conflict'> {
    const written = this.#writing.then(() => this.#transact(statements));
    this.#writing = written.catch(() => undefined);
    return written;
  }

  /** Deleted rows stay in PostgreSQL's files until it uses their space again. */
  scrub(): Promise<void> {
    return Promise.resolve();
  }

  async #transact(statements: readonly Statement[]): Promise<'written' | 'conflict'> {
    const client = await this.pool.connect();
    let isBroken = true;
    try {
      await this.begin(client);
      let isWritten = true;
      for (const { sql, parameters, mustChange } of statements) {
        isWritten = (await client.query(sql, [...parameters])).rowCount !== 0 || !mustChange;
        if (!isWritten) break;
      }
      await client.query(isWritten ? 'COMMIT' : 'ROLLBACK');
      isBroken = false;
      return isWritten ? 'written' : 'conflict';
    } finally {
      // Closing the connection ends its transaction, whatever state that was left in.
      client.release(isBroken);
    }
  }
}
