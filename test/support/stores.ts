import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { newDatabase, query } from './postgres.js';

export const scratchDirectory = () => mkdtempSync(join(tmpdir(), 'gatehouse-test-'));
export const newKey = () => randomBytes(32).toString('base64');

/** What vitest.config.ts runs this file's tests on: sqlite, postgres or eventstoredb. */
export const STORE = process.env.GATEHOUSE_TEST_STORE ?? 'sqlite';

/** In a process of its own: libsql keeps a file open after `close`, which would disturb a server that uses it next. */
const inSqlite = (...job) =>
  deserialize(execFileSync(process.execPath, [join(import.meta.dirname, 'run-sql.js')], { input: serialize(job) }));

const bytesOf = (value) =>
  Buffer.from(value instanceof Uint8Array || value instanceof ArrayBuffer ? value : String(value));

/** An empty place for an installation. With EventStoreDB, which is a double, the database is SQLite. */
export async function newStore(kind = STORE, server = undefined) {
  const dataDir = scratchDirectory();
  const database = kind.includes('postgres') ? await newDatabase('', server) : undefined;
  const esdb = kind.includes('eventstoredb') ? await (await import('./esdb-double.js')).startEsdbDouble() : undefined;

  const store = {
    dataDir,
    database,
    esdb,
    /** The variables that name it. */
    env: {
      GATEHOUSE_DATA_DIR: dataDir,
      ...(database && { GATEHOUSE_DATABASE: database.url }),
      ...(esdb && { GATEHOUSE_EVENT_STORE: esdb.url }),
      ...((database || esdb) && { GATEHOUSE_MASTER_KEY: newKey() }),
    },

    /** Runs one statement on the log's tables, with parameters written as $1. */
    sql: async (text, ...values) =>
      database
        ? query(`${database.url}?options=-csearch_path%3Dgatehouse`, text, values)
        : inSqlite(join(dataDir, 'events.db'), text, values),

    /** All that it holds: the bytes of its files, or every column of every row. */
    async contents() {
      const files = existsSync(dataDir) ? readdirSync(dataDir).filter((name) => !name.endsWith('-shm')) : [];
      const parts = files.map((name) => readFileSync(join(dataDir, name)));
      const tables = database
        ? await store.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'gatehouse' ORDER BY 1`)
        : [];
      for (const { tablename } of tables) {
        const rows = await store.sql(`SELECT * FROM ${tablename} ORDER BY 1`);
        parts.push(bytesOf(tablename), ...rows.flatMap((row) => Object.values(row).map(bytesOf)));
      }
      return Buffer.concat([...parts, ...(esdb?.events.flatMap(({ data, metadata }) => [data, metadata]) ?? [])]);
    },

    async drop() {
      await Promise.all([database?.drop(), esdb?.stop()]);
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
  return store;
}
