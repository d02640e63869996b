import { existsSync, mkdirSync, readdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { join, resolve } from 'node:path';
import { counted } from '../../adapters/cli/output.js';
import { eventsIn, snapshot } from '../../adapters/sql/sqlite/snapshot.js';
import { holdsInstallation } from '../../adapters/sql/sqlite/sqlite-backend.js';
import { messageOf } from '../../application/effects.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import { DATA_FILES, sha256Of, sync, writeManifest } from './backup-files.js';
import { Job, OWN_STORES, type StoreFlags } from './job.js';

export interface BackupFlags extends StoreFlags {
  readonly to: string;
  readonly traces: boolean;
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const inMiB = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MiB`;

/** A backup on the gateway's own disk must leave it the room that it keeps for revoking a token. */
function checkRoom({ dataDir, minFreeBytes }: Settings, names: readonly string[], to: string): void {
  const sizes = names.flatMap((name) => [name, `${name}-wal`]).map((name) => sizeOf(join(dataDir, name)));
  const reserve = statSync(to).dev === statSync(dataDir).dev ? minFreeBytes : 0;
  const needed = sizes.reduce((sum, size) => sum + size, reserve);
  const { bavail, bsize } = statfsSync(to);
  if (bavail * bsize >= needed) return;
  const kept = reserve > 0 ? ', with what GATEHOUSE_MIN_FREE_BYTES keeps for the gateway' : '';
  throw new StartupError(`The disk of ${to} has ${inMiB(bavail * bsize)} free, and needs ${inMiB(needed)}${kept}`);
}

function filesOf({ dataDir, database }: Settings, wantsTraces: boolean): string[] {
  if (database) throw new StartupError('Back PostgreSQL up with its own tools, such as: pg_dump --schema gatehouse');
  if (!holdsInstallation(dataDir)) throw new StartupError(`There is no Gatehouse data in ${dataDir}`);
  if (!existsSync(join(dataDir, 'tasks.db'))) throw new StartupError(`tasks.db is missing from ${dataDir}`);
  return DATA_FILES.filter((name) => name !== 'traces.db' || (wantsTraces && sizeOf(join(dataDir, name)) > 0));
}

/** It takes no lock, needs no key, and copies no file but the databases, so the master key is never among them. */
export async function backup({ traces, ...flags }: BackupFlags): Promise<void> {
  const job = new Job(flags);
  const { settings, terminal } = job;
  const [names, to] = [filesOf(settings, traces), resolve(flags.to)];
  mkdirSync(to, { recursive: true, mode: 0o700 });
  if (readdirSync(to).length > 0) throw new StartupError(`${to} is not empty, and a backup overwrites nothing`);
  checkRoom(settings, names, to);
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

  const at = new Date().toISOString();
  const sha256: Record<string, string> = {};
  try {
    for (const name of names) {
      terminal.remark(`Copying ${name}, of ${inMiB(sizeOf(join(settings.dataDir, name)))}…`);
      snapshot(join(settings.dataDir, name), join(to, name));
      await sync(join(to, name), 'file');
      sha256[name] = await sha256Of(join(to, name));
    }
    await writeManifest(to, at, sha256);
  } catch (error) {
    for (const name of names) rmSync(join(to, name), { force: true });
    throw new StartupError(`The backup failed, and nothing of it is kept: ${messageOf(error)}`);
  }

  const events = eventsIn(join(to, 'events.db'));
  const elsewhere = OWN_STORES.filter((name) => (name === 'eventStore' ? events === 0 : job.adapters[name]));
  job.say(
    `Backed up ${counted(events, 'event')} to ${to}, as of ${at}.`,
    ...elsewhere.map((name) => `The ${name} is outside the data directory, and needs a backup of its own.`),
    'The master key is not in the backup, which cannot be restored without it. Keep a copy of the key elsewhere.',
  );
}
