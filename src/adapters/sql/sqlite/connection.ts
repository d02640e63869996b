import { existsSync, writeFileSync } from 'node:fs';
import Sqlite from 'libsql';
import { fromNewerVersion } from '../database.js';

export type Connection = Sqlite.Database;

export const BUSY_TIMEOUT_MS = 5000;

export interface FileSpec {
  readonly path: string;
  /** Run on each connection, after it has entered WAL mode. */
  readonly pragmas?: readonly string[];
  /** For a new file. */
  readonly pageSize?: number;
  /** Entry n takes the file from format n to format n + 1. */
  readonly migrations: readonly string[];
  readonly readOnly?: boolean;
  /** The file is marked as this installation's when it is new, and refused if it is another's. */
  readonly installationId?: string;
}

/** libsql's `get` adds a key of its own to rows, so single values are read as raw arrays. */
export const valueOf = (statement: Sqlite.Statement, parameters: unknown[] = []): unknown =>
  (statement.raw().get(parameters) as unknown[] | undefined)?.[0];

export const isBusy = (error: unknown): boolean => (error as { code?: string }).code === 'SQLITE_BUSY';

export function transaction<A>(connection: Connection, work: () => A): A {
  connection.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    connection.exec('COMMIT');
    return result;
  } catch (error) {
    // A full disk rolls the transaction back by itself.
    if (connection.inTransaction) connection.exec('ROLLBACK');
    throw error;
  }
}

/** SQLite gives its side files the permissions of the main one. */
export function openPrivately(path: string): Connection {
  // Only a new file is touched: closing any descriptor of one in use would drop this process's locks on it.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  return new Sqlite(path);
}

function migrate(connection: Connection, format: number, migrations: readonly string[]): void {
  transaction(connection, () => {
    for (const migration of migrations.slice(format)) connection.exec(migration);
    connection.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}

function claim(connection: Connection, path: string, installationId: string): void {
  const owner = valueOf(connection.prepare('SELECT id FROM installation'));
  if (owner === undefined) connection.prepare('INSERT INTO installation VALUES (?)').run([installationId]);
  else if (owner !== installationId) throw new Error(`${path} belongs to another installation of Gatehouse`);
}

export function connect(file: FileSpec): Connection {
  const { path, pragmas = [], pageSize = 4096, migrations, installationId } = file;
  const connection = openPrivately(path);
  try {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA temp_store = MEMORY`);
    const format = Number(valueOf(connection.prepare('PRAGMA user_version')));
    if (format > migrations.length) throw fromNewerVersion(path);
    // libsql ignores its own option for this.
    connection.exec(
      file.readOnly ? 'PRAGMA query_only = ON' : `PRAGMA page_size = ${pageSize}; PRAGMA journal_mode = WAL`,
    );
    if (format < migrations.length) migrate(connection, format, migrations);
    if (installationId !== undefined) claim(connection, path, installationId);
    for (const pragma of pragmas) connection.exec(`PRAGMA ${pragma}`);
    return connection;
  } catch (error) {
    connection.close();
    const { message } = error as Error;
    throw new Error(message.includes(path) ? message : `${path} cannot be opened: ${message}`, { cause: error });
  }
}
