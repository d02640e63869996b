// The thread that owns one SQLite connection, so that neither a sync nor a long query holds up the event loop.
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import type Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import type { Statement } from '../database.js';
import { BUSY_TIMEOUT_MS, connect, transaction, valueOf, type FileSpec } from './connection.js';
import { unpack, type Answers, type Job, type Table } from './jobs.js';

const port = parentPort;
if (!port) throw new Error('This module runs only as a worker thread');
const connection = connect(workerData as FileSpec);
const prepared = new LRUCache<string, Sqlite.Statement>({ max: 100, memoMethod: (sql) => connection.prepare(sql) });

const bind = ({ parameters }: Statement): unknown[] =>
  parameters.map((value) =>
    value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : value,
  );

function read(statement: Statement): Table | null {
  const query = prepared.memo(statement.sql).raw();
  const cells: unknown[] = [];
  for (const row of query.all(bind(statement)) as unknown[][]) {
    for (const cell of row) cells.push(typeof cell === 'object' && cell ? new Uint8Array(cell as ArrayBuffer) : cell);
  }
  return cells.length > 0 ? { columns: query.columns().map(({ name }) => name), cells } : null;
}

function write(statements: readonly Statement[]): 'written' | 'conflict' {
  // A conflict in the first statement leaves nothing to undo.
  const mayConflict = statements.some(({ mustChange }, index) => mustChange && index > 0);
  if (mayConflict) connection.exec('SAVEPOINT job');
  const isWritten = statements.every((each) => prepared.memo(each.sql).run(bind(each)).changes > 0 || !each.mustChange);
  if (mayConflict) connection.exec(isWritten ? 'RELEASE job' : 'ROLLBACK TO job; RELEASE job');
  return isWritten ? 'written' : 'conflict';
}

function attempt<Result>(work: () => Result): Result | Error {
  try {
    return work();
  } catch (error) {
    // libsql does not reset a statement that failed.
    prepared.clear();
    return new Error((error as Error).message);
  }
}

/** Writes that were waiting together share one transaction, and so one sync. */
function writeGroup(group: readonly Job[]): unknown[] {
  const outcomes = attempt(() => transaction(connection, () => group.map(({ statements }) => write(statements))));
  if (!(outcomes instanceof Error)) return outcomes;
  // One bad write must not fail the others.
  return group.length === 1 ? [outcomes] : group.flatMap((job) => writeGroup([job]));
}

/** Folds the log in and empties it, and says if it could. It does not wait for a reader, since all else would too. */
function scrub(): boolean {
  connection.exec('PRAGMA busy_timeout = 0');
  try {
    return valueOf(connection.prepare('PRAGMA wal_checkpoint(TRUNCATE)')) === 0;
  } finally {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }
}

function close(): void {
  // libsql keeps the file open while any statement lives, so the log is folded in by hand.
  if (!(workerData as FileSpec).readOnly) connection.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  connection.close();
}

/** In this order. Reads go first, so that they wait for no sync: only a write that has been answered need be seen. */
const STEPS: readonly (readonly [Job['kind'], (jobs: readonly Job[]) => unknown[]])[] = [
  ['read', (jobs) => jobs.flatMap(({ statements }) => statements.map((each) => attempt(() => read(each))))],
  ['write', writeGroup],
  ['scrub', (jobs) => jobs.map(() => attempt(scrub))],
  ['close', (jobs) => jobs.map(() => attempt(close))],
];

port.on('message', (first: unknown[]) => {
  let waiting = unpack(first);
  for (let more = receiveMessageOnPort(port); more; more = receiveMessageOnPort(port)) {
    waiting = waiting.concat(unpack(more.message as unknown[]));
  }
  for (const [kind, run] of STEPS) {
    const jobs = waiting.filter((job) => job.kind === kind);
    if (jobs.length > 0) port.postMessage([kind, run(jobs)] satisfies Answers);
  }
});
