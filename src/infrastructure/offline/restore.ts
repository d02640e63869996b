import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { counted } from '../../adapters/cli/output.js';
import { lockDirectory } from '../../adapters/sql/sqlite/sqlite-backend.js';
import { Secret } from '../../domain/secret.js';
import { masterKeyFile, masterKeyFrom } from '../keys/master-key.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import { DATA_FILES, readManifest, sha256Of, sync, type Manifest } from './backup-files.js';
import { Job } from './job.js';
import { lossIn, rebuildStep, type RebuildFlags } from './rebuild.js';
import { EVIDENCE, verifyStep } from './verify.js';

export interface RestoreFlags extends Omit<RebuildFlags, 'checkpoint'> {
  readonly from: string;
}

/** A log that is left beside a restored file would be played into it. */
function refuseToOverwrite(dataDir: string): void {
  const taken = DATA_FILES.flatMap((name) => [name, `${name}-wal`]).find((name) => existsSync(join(dataDir, name)));
  if (taken === undefined) return;
  throw new StartupError(
    `${dataDir} holds ${taken}, and a restore overwrites nothing. Move its databases away, or name a new directory`,
  );
}

async function copyChecked(job: Job, from: string, { sha256 }: Manifest, to: string): Promise<string[]> {
  const names = DATA_FILES.filter((name) => sha256[name] !== undefined);
  for (const name of names) {
    const [source, target] = [join(from, name), join(to, name)];
    if (!existsSync(source)) throw new StartupError(`The backup is damaged: ${source} is missing`);
    job.terminal.remark(`Copying ${name}…`);
    await copyFile(source, target);
    await chmod(target, 0o600);
    if ((await sha256Of(target)) !== sha256[name]) {
      throw new StartupError(`The backup is damaged: ${source} has changed since it was made`);
    }
    await sync(target, 'file');
  }
  return names;
}

/** Verifies the copy, and puts the restore on record, which excuses the checkpoints of what it has lost. */
function adopt(job: Job, settings: Settings, { at }: Manifest, acceptLoss: boolean): Promise<number> {
  const problem = `The store was restored from a backup of ${at}`;
  return job.withStores(
    { access: 'change' },
    async (wiring) => {
      const verdict = await verifyStep(job, 'Verifying', await wiring.get(EVIDENCE));
      const restored = { type: 'LossAccepted', problem, missingCards: verdict.missingCards } as const;
      await rebuildStep(job, wiring, verdict, [...lossIn(verdict, acceptLoss), restored]);
      return verdict.events;
    },
    settings,
  );
}

/** All the work is done in a folder of its own, so that no server ever starts on half of it. */
export async function restore({ from, acceptLoss, ...flags }: RestoreFlags): Promise<void> {
  const job = new Job(flags);
  const { settings } = job;
  if (settings.database) throw new StartupError('Restore into a data directory, and then run gatehouse store copy');
  const [manifest, dataDir] = [readManifest(from), resolve(settings.dataDir)];
  refuseToOverwrite(dataDir);
  const masterKey = new Secret(masterKeyFrom(settings.masterKey, masterKeyFile(settings))(false).toString('base64'));

  const release = lockDirectory(dataDir);
  const staging = join(dataDir, 'restoring');
  try {
    refuseToOverwrite(dataDir);
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging, { mode: 0o700 });
    const names = await copyChecked(job, from, manifest, staging);
    const events = await adopt(job, { ...settings, masterKey, dataDir: staging }, manifest, acceptLoss === true);
    // The events go last. Without them, a server refuses a directory that has the others.
    for (const name of names.toReversed()) renameSync(join(staging, name), join(dataDir, name));
    await sync(dataDir, 'directory');

    const traces = names.includes('traces.db') ? ', task owners and traces' : ' and task owners';
    job.say(
      `Restored ${counted(events, 'event')}, with their secrets, messages${traces}, as of ${manifest.at}.`,
      'Whatever was revoked, removed or erased since then is back: tokens, members, agents, secrets and conversations.',
      'Whatever was added since is gone. Before you serve callers, revoke and erase again what must not be there.',
      'The history is verified, and records this restore.',
    );
  } finally {
    rmSync(staging, { recursive: true, force: true });
    release();
  }
  job.sayCheckpoint();
}
