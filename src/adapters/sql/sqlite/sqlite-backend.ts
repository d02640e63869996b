import { existsSync, mkdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Access, Backend } from '../backend.js';
import { raw } from '../database.js';
import { logMigrations, type LogTables } from '../log-tables.js';
import { tryLock } from './lock.js';
import { OWNER_MIGRATIONS, OwnerIndex } from './owner-index.js';
import { readOwners } from './read-owners.js';
import { SqliteBlockTable } from './sqlite-block-table.js';
import { SqliteDatabase } from './sqlite-database.js';

const LOG_MIGRATIONS = logMigrations({ serial: 'INTEGER PRIMARY KEY', integer: 'INTEGER', key: 'TEXT', bytes: 'BLOB' });

const hasContent = (path: string): boolean => (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > 0;

export const holdsInstallation = (directory: string): boolean => hasContent(join(directory, 'events.db'));

export function lockDirectory(directory: string): () => void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const release = tryLock(join(directory, 'lock'));
  if (!release) throw new Error(`Another Gatehouse process is using the data directory ${directory}`);
  return release;
}

const FREE_SPACE_HOLDS_MS = 100;

/** It is asked for each message, so the disk is not asked each time. */
function freeBytesIn(directory: string): () => number {
  let [bytes, askedAt] = [0, -Infinity];
  return () => {
    if (performance.now() - askedAt < FREE_SPACE_HOLDS_MS) return bytes;
    const { bavail, bsize } = statfsSync(directory);
    askedAt = performance.now();
    return (bytes = bavail * bsize);
  };
}

/** A data directory: three files, each with one writer. */
export function openSqlite(path: string, access: Access, minFreeBytes: number): Backend {
  const directory = resolve(path);
  const fileOf = (name: string) => join(directory, `${name}.db`);
  const [events, tasks, traces] = [fileOf('events'), fileOf('tasks'), fileOf('traces')];
  if (!holdsInstallation(directory) && [tasks, traces].some(hasContent)) {
    throw new Error(
      `${events} is missing from a data directory that has been used. Restore it, or empty the directory`,
    );
  }
  const release = access === 'read' ? undefined : lockDirectory(directory);
  const readOnly = access !== 'change';
  let log: SqliteDatabase<LogTables> | undefined;

  return {
    name: `the data directory ${directory}`,
    wasBlank: !holdsInstallation(directory),

    log() {
      // Each write is synced before it is acknowledged.
      const pragmas = [
        'synchronous = FULL',
        'fullfsync = ON',
        'secure_delete = ON',
        'cache_size = -32768',
        'wal_autocheckpoint = 8000',
      ];
      return Promise.resolve(
        (log ??= new SqliteDatabase({ path: events, pragmas, migrations: LOG_MIGRATIONS, readOnly })),
      );
    },

    owners(installationId, mustExist) {
      if (mustExist && !existsSync(tasks)) throw ownersMissing(tasks);
      return Promise.resolve(new OwnerIndex(tasks, installationId));
    },

    async *ownerRows(installationId) {
      if (!existsSync(tasks)) throw ownersMissing(tasks);
      if (!hasContent(tasks)) return;
      const file = new SqliteDatabase({ path: tasks, migrations: OWNER_MIGRATIONS, installationId, readOnly: true });
      try {
        yield* readOwners(file);
      } finally {
        await file.close();
      }
    },

    traces: (installationId) => SqliteBlockTable.open({ path: traces, installationId, readOnly, minFreeBytes }),
    hasTraces: () => hasContent(traces),
    freeBytes: freeBytesIn(directory),

    /** Emptying the table wipes all its pages, and with them any copy that a row has left behind. */
    async scrubSlots() {
      const steps = [
        'CREATE TEMP TABLE kept AS SELECT * FROM slots',
        'DELETE FROM slots',
        'INSERT INTO slots SELECT * FROM kept',
        'DROP TABLE kept',
      ];
      await log?.write(steps.map((step) => raw(step)));
      await log?.scrub();
    },

    dropOwnersAndTraces() {
      for (const file of [tasks, traces]) for (const part of ['-wal', '-shm', '']) rmSync(file + part, { force: true });
      return Promise.resolve();
    },

    async close() {
      try {
        await log?.close();
      } finally {
        release?.();
      }
    },
  };
}

const ownersMissing = (file: string) =>
  new Error(
    `${file} is missing, and without it callers could enter each other's contexts. ` +
      'Restore it, or create it empty to go on without the owners of past tasks',
  );
