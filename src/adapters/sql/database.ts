import { DummyDriver, Kysely, type Compilable, type Dialect, type RawBuilder } from 'kysely';

export interface Statement {
  readonly sql: string;
  readonly parameters: readonly unknown[];
  /** If it changes no row, the whole write is a conflict and is undone. */
  readonly mustChange?: boolean;
}

/** What the SQL adapters need from a database, whichever it is. */
export interface Database<Tables> {
  /** Builds queries in this database's dialect. They run through `read` and `write`. */
  readonly builder: Kysely<Tables>;
  /** A table with one row for each item, whose column `value` holds it as JSON. */
  readonly itemsOf: (items: readonly unknown[]) => RawBuilder<unknown>;
  read<Row>(query: Compilable<Row> | Statement): Promise<Row[]>;
  /** One transaction. */
  write(statements: readonly Statement[]): Promise<'written' | 'conflict'>;
  /** In place of a delete, for a database in which that could leave a copy. */
  readonly eraseValuesOf?: (owner: string) => Statement;
  /** Leaves no copy of deleted rows in the database's files, as far as it is able. */
  scrub(): Promise<void>;
}

export const raw = (sql: string, ...parameters: unknown[]): Statement => ({ sql, parameters });

export function statement(query: Compilable | Statement, mustChange = false): Statement {
  const { sql, parameters } = 'compile' in query ? query.compile() : query;
  return { sql, parameters, mustChange };
}

/** Compiles once a query whose shape never changes. It is built with stand-ins, in the order of its real parameters. */
export function template(query: Compilable, mustChange = false): (...parameters: unknown[]) => Statement {
  const { sql } = query.compile();
  return (...parameters) => ({ sql, parameters, mustChange });
}

export const builderFor = <Tables>(dialect: Omit<Dialect, 'createDriver'>) =>
  new Kysely<Tables>({ dialect: { ...dialect, createDriver: () => new DummyDriver() } });

/** Both databases take this many rows of a dozen columns in one statement. */
const ROWS_PER_INSERT = 2000;

export const inBatches = <Row>(rows: readonly Row[]): Row[][] =>
  Array.from({ length: Math.ceil(rows.length / ROWS_PER_INSERT) }, (_, batch) =>
    rows.slice(batch * ROWS_PER_INSERT, (batch + 1) * ROWS_PER_INSERT),
  );

/** Reads page after page, each from the last row of the one before, until one is empty. */
export async function* pages<Row>(
  read: (last: Row | undefined) => Promise<readonly Row[]>,
): AsyncIterable<readonly Row[]> {
  for (let page = await read(undefined); page.length > 0; page = await read(page.at(-1))) yield page;
}

export const fromNewerVersion = (name: string): Error =>
  new Error(`${name} was written by a newer version of Gatehouse`);
