import type { LogTables } from '../log-tables.js';
import { SqliteDatabase } from './sqlite-database.js';

const MIGRATIONS = [
  `CREATE TABLE events (
     position INTEGER PRIMARY KEY, stream TEXT NOT NULL, revision INTEGER NOT NULL, id TEXT NOT NULL,
     text TEXT NOT NULL, hash TEXT NOT NULL, mac TEXT NOT NULL, key_id TEXT NOT NULL,
     UNIQUE (stream, revision));
   CREATE TABLE sealed_values (id TEXT PRIMARY KEY, owner TEXT NOT NULL, bytes BLOB NOT NULL);
   CREATE INDEX sealed_values_by_owner ON sealed_values (owner);
   CREATE TABLE slots (name TEXT PRIMARY KEY, bytes BLOB NOT NULL);`,
];

/** The file of events and sealed values. Each write is synced before it is acknowledged. */
export const openLogFile = (path: string) =>
  new SqliteDatabase<LogTables>({
    path,
    pragmas: ['synchronous = FULL', 'fullfsync = ON', 'secure_delete = ON'],
    migrations: MIGRATIONS,
  });
