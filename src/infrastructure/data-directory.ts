import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tryLock } from '../adapters/sql/sqlite/lock.js';
import { StartupError } from './startup-error.js';

const filesIn = (directory: string) => ({
  events: join(directory, 'events.db'),
  tasks: join(directory, 'tasks.db'),
  traces: join(directory, 'traces.db'),
  masterKey: join(directory, 'master.key'),
});

export type DataDirectory = ReturnType<typeof filesIn> & { close(): void };

export const holdsInstallation = (path: string): boolean => existsSync(filesIn(path).events);

/** Makes the directory if need be, and takes it for this process alone. */
export function openDataDirectory(path: string): DataDirectory {
  const directory = resolve(path);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const close = tryLock(join(directory, 'lock'));
  if (!close) throw new StartupError(`Another Gatehouse process is using the data directory ${directory}`);
  return { ...filesIn(directory), close };
}
