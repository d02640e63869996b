import { writeFileSync } from 'node:fs';
import { BUSY_TIMEOUT_MS, openPrivately, valueOf } from './connection.js';

/**
 * Writes a new file with all that had been committed when it began. It blocks this thread, and no writer. Only live
 * rows are copied, so nothing that was erased comes along.
 */
export function snapshot(from: string, to: string): void {
  writeFileSync(to, '', { flag: 'wx', mode: 0o600 });
  const connection = openPrivately(from);
  try {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    connection.prepare('VACUUM INTO ?').run([to]);
  } finally {
    connection.close();
  }
}

/** How many events a snapshot of the log's file holds. */
export function eventsIn(path: string): number {
  const connection = openPrivately(path);
  try {
    return Number(valueOf(connection.prepare('SELECT count(*) FROM events')));
  } finally {
    connection.close();
  }
}
