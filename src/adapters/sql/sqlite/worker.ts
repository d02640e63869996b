// The thread that owns one SQLite connection, so that neither a sync nor a long query holds up the event loop.
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import type Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import type { Statement } from '../database.js';
import { connect, transaction, type FileSpec } from './connection.js';

export type Job =
  | { readonly kind: 'read'; readonly statement: Statement }
  | { readonly kind: 'write'; readonly statements: readonly Statement[] }
  | { readonly kind: 'close' };

/** Rows, one after another. As objects they would take twice as long to pass between threads. */
export interface Table {
  readonly columns: readonly string[];
  readonly cells: readonly unknown[];
}

export type Answer = { readonly result: unknown } | { readonly error: string };

/** Jobs of one kind are answered in the order they were posted. */
export type Answers = readonly [kind: Job['kind'], answers: readonly Answer[]];

const port = parentPort;
if (!port) throw new Error('This module runs only as a worker thread');
const connection = connect(workerData as FileSpec);
const prepared = new LRUCache<string, Sqlite.Statement>({ max: 100, memoMethod: (sql) => connection.prepare(sql) });

const bind = ({ parameters }: Statement): unknown[] =>
  parameters.map((value) =>
    value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : value,
  );

function read(statement: Statement): Table {
  const query = prepared.memo(statement.sql).raw();
  const cells: unknown[] = [];
  for (const row of query.all(bind(statement)) as unknown[][]) {
    for (const cell of row) cells.push(typeof cell === 'object' && cell ? new Uint8Array(cell as ArrayBuffer) : cell);
  }
  return { columns: cells.length > 0 ? query.columns().map(({ name }) => name) : [], cells };
}

function write(statements: readonly Statement[]): 'written' | 'conflict' {
  // A conflict in the first statement leaves nothing to undo.
  const mayConflict = statements.some(({ mustChange }, index) => mustChange && index > 0);
  if (mayConflict) connection.exec('SAVEPOINT job');
  const isWritten = statements.every((each) => prepared.memo(each.sql).run(bind(each)).changes > 0 || !each.mustChange);
  if (mayConflict) connection.exec(isWritten ? 'RELEASE job' : 'ROLLBACK TO job; RELEASE job');
  return isWritten ? 'written' : 'conflict';
}

function attempt(work: () => unknown): Answer {
  try {
    return { result: work() };
  } catch (error) {
    // libsql does not reset a statement that failed.
    prepared.clear();
    return { error: (error as Error).message };
  }
}

/** Writes that were waiting together share one transaction, and so one sync. */
function writeGroup(group: readonly (readonly Statement[])[]): Answer[] {
  const outcome = attempt(() => transaction(connection, () => group.map(write)));
  if ('result' in outcome) return (outcome.result as unknown[]).map((result) => ({ result }));
  // One bad write must not fail the others.
  return group.length === 1 ? [outcome] : group.flatMap((statements) => writeGroup([statements]));
}

function close(): void {
  // libsql keeps the file open while any statement lives, so the log is folded in by hand.
  if (!(workerData as FileSpec).readOnly) connection.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  connection.close();
}

// Reads go first, so that they do not wait for a sync. Only a write that has been answered need be seen by one.
port.on('message', (jobs: Job[]) => {
  for (let more = receiveMessageOnPort(port); more; more = receiveMessageOnPort(port))
    jobs = jobs.concat(more.message as Job[]);
  const answer = (...answers: Answers) => port.postMessage(answers);
  const reads = jobs.filter((job) => job.kind === 'read');
  const writes = jobs.filter((job) => job.kind === 'write');
  if (reads.length > 0)
    answer(
      'read',
      reads.map(({ statement }) => attempt(() => read(statement))),
    );
  if (writes.length > 0) answer('write', writeGroup(writes.map(({ statements }) => statements)));
  if (jobs.some(({ kind }) => kind === 'close')) answer('close', [attempt(close)]);
});
