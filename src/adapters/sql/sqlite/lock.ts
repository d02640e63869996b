import { isBusy, openPrivately } from './connection.js';

/**
 * Takes a lock that the system lets go of when the process ends, however it ends. Returns the way to release it
 * sooner, or undefined if someone else holds it.
 */
export function tryLock(path: string): (() => void) | undefined {
  const connection = openPrivately(path);
  try {
    connection.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return () => connection.close();
  } catch (error) {
    connection.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}
