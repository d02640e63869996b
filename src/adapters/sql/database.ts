import type { Compilable, Kysely } from 'kysely';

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
  read<Row>(query: Compilable<Row> | Statement): Promise<Row[]>;
  /** One transaction. */
  write(statements: readonly Statement[]): Promise<'written' | 'conflict'>;
  /** Leaves no copy of deleted rows in the database's files, as far as it is able. */
  scrub(): Promise<void>;
}

export const raw = (sql: string, ...parameters: unknown[]): Statement => ({ sql, parameters });

export function statement(query: Compilable | Statement, mustChange = false): Statement {
  const { sql, parameters } = 'compile' in query ? query.compile() : query;
  return { sql, parameters, mustChange };
}
