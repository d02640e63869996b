import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as t from 'io-ts';
import { jsonIn } from '../../adapters/cli/http.js';
import { StartupError } from '../startup-error.js';

/**
 * In the order that they are copied. Events share a file with their sealed values. Owners are only ever added, so those
 * that are copied later cover every task that was given out before.
 */
export const DATA_FILES = ['events.db', 'tasks.db', 'traces.db'] as const;

const MANIFEST = 'backup.json';
const FORMAT = 'gatehouse-backup-1';

const Manifest = t.type({
  format: t.literal(FORMAT),
  /** All that had been acknowledged by then is in it. */
  at: t.string,
  sha256: t.intersection([
    t.type({ 'events.db': t.string, 'tasks.db': t.string }),
    t.partial({ 'traces.db': t.string }),
  ]),
});
export type Manifest = t.TypeOf<typeof Manifest>;

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

/** Puts a file, or the names in a directory, beyond the reach of a power cut. */
export async function sync(path: string, kind: 'file' | 'directory'): Promise<void> {
  if (kind === 'directory' && process.platform === 'win32') return;
  const handle = await open(path, kind === 'file' ? 'r+' : 'r');
  await handle.sync().finally(() => handle.close());
}

/** It comes last, and so tells a whole backup from one that was cut short. */
export async function writeManifest(directory: string, at: string, sha256: Record<string, string>): Promise<void> {
  const file = join(directory, MANIFEST);
  const text = `${JSON.stringify({ format: FORMAT, at, sha256 }, null, 2)}\n`;
  writeFileSync(`${file}.new`, text, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  await sync(directory, 'directory');
}

export function readManifest(directory: string): Manifest {
  const file = join(directory, MANIFEST);
  if (!existsSync(file)) throw new StartupError(`${directory} is not a whole backup: it has no ${MANIFEST}`);
  const manifest = jsonIn(new TextDecoder().decode(readFileSync(file)));
  if (Manifest.is(manifest)) return manifest;
  throw new StartupError(`${file} is damaged, or was written by a newer version of Gatehouse`);
}
