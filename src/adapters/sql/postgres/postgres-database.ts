import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql, type Compilable } from 'kysely';
import type pg from 'pg';
import { builderFor, statement, type Database, type Statement } from '../database.js';
import { sqlStateOf } from './connection.js';

type Outcome = 'written' | 'conflict';

interface Write {
  readonly statements: readonly Statement[];
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: unknown) => void;
}

/** A larger group would keep the other nodes from writing for too long. */
const GROUP = 64;
/** The classes of error that a statement's own data causes, after which nothing has been committed. */
const BAD_DATA = /^(22|23|54)/;

async function run(client: pg.ClientBase, statements: readonly Statement[]): Promise<Outcome> {
  // A conflict in the first statement leaves nothing to undo.
  const mayConflict = statements.some(({ mustChange }, index) => mustChange && index > 0);
  if (mayConflict) await client.query('SAVEPOINT job');
  for (const { sql, parameters, mustChange } of statements) {
    if ((await client.query(sql, [...parameters])).rowCount !== 0 || !mustChange) continue;
    if (mayConflict) await client.query('ROLLBACK TO job');
    return 'conflict';
  }
  return 'written';
}

export class PostgresDatabase<Tables> implements Database<Tables> {
  readonly builder = builderFor<Tables>({
    createAdapter: () => new PostgresAdapter(),
    createIntrospector: (database) => new PostgresIntrospector(database),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  });

  readonly itemsOf = (items: readonly unknown[]) => sql`jsonb_array_elements(${JSON.stringify(items)})`;

  readonly #waiting: Write[] = [];
  #isWriting = false;

  constructor(
    private readonly pool: pg.Pool,
    private readonly begin = (client: pg.ClientBase): Promise<unknown> => client.query('BEGIN'),
  ) {}

  async read<Row>(query: Compilable<Row> | Statement): Promise<Row[]> {
    const { sql, parameters } = statement(query);
    return (await this.pool.query(sql, [...parameters])).rows as Row[];
  }

  /** Writes that wait together share one transaction, and so one connection, one turn and one sync. */
  write(statements: readonly Statement[]): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ statements, resolve, reject });
      if (!this.#isWriting) void this.#writeAll();
    });
  }

  /** Deleted rows stay in PostgreSQL's files until it uses their space again. */
  scrub(): Promise<void> {
    return Promise.resolve();
  }

  async #writeAll(): Promise<void> {
    this.#isWriting = true;
    while (this.#waiting.length > 0) await this.#writeGroup(this.#waiting.splice(0, GROUP));
    this.#isWriting = false;
  }

  async #writeGroup(group: readonly Write[]): Promise<void> {
    try {
      for (const [{ resolve }, outcome] of await this.#transact(group)) resolve(outcome);
    } catch (error) {
      // One bad write must not fail the others.
      if (group.length > 1 && BAD_DATA.test(sqlStateOf(error) ?? ''))
        for (const each of group) await this.#writeGroup([each]);
      else for (const { reject } of group) reject(error);
    }
  }

  async #transact(group: readonly Write[]): Promise<Map<Write, Outcome>> {
    const client = await this.pool.connect();
    let isBroken = true;
    try {
      await this.begin(client);
      const outcomes = new Map<Write, Outcome>();
      for (const write of group) outcomes.set(write, await run(client, write.statements));
      await client.query('COMMIT');
      isBroken = false;
      return outcomes;
    } finally {
      // Closing the connection ends its transaction, whatever state that was left in.
      client.release(isBroken);
    }
  }
}
