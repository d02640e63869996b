import { counted } from '../../adapters/cli/output.js';
import {
  clearTables,
  copyCheckpoints,
  copyOwners,
  copySlots,
  copyTraces,
  copyValues,
} from '../../adapters/sql/copy-tables.js';
import { copyLog } from '../../application/audit/copy-log.js';
import { mixUp } from '../../application/audit/start-checks.js';
import type { Verdict } from '../../application/audit/verify.js';
import { messageOf } from '../../application/effects.js';
import { unlessBlank } from '../../application/environment.js';
import type { Parts } from '../composition/compose.js';
import { masterKeyFile } from '../keys/master-key.js';
import { COPY_SLOT } from '../keys/open-key-ring.js';
import { RING_SLOT } from '../keys/stored-ring.js';
import { withAdaptersIn } from '../library/adapter-module.js';
import type { Adapters } from '../library/adapters.js';
import { readSecret, type Settings } from '../settings/settings.js';
import { flagOf, SETTINGS } from '../settings/table.js';
import type { SettingType, StoreUrl } from '../settings/types.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import { Job, OWN_STORES, type StoreFlags } from './job.js';
import { rebuildStep } from './rebuild.js';
import { EVIDENCE, verifyStep } from './verify.js';

export interface CopyFlags extends StoreFlags {
  readonly toDataDir?: string;
  readonly toDatabase?: string;
  readonly toEventStore?: string;
  readonly toAdapters?: string;
}

function targetOf(flags: CopyFlags, source: Settings): Settings {
  const urlIn = (name: 'toDatabase' | 'toEventStore', { read }: SettingType<StoreUrl | undefined>) => {
    const given = unlessBlank(flags[name]) ?? readSecret(name, process.env)?.reveal();
    try {
      return given === undefined ? undefined : read(given);
    } catch (error) {
      throw new StartupError(`${flagOf(name)}: ${messageOf(error)}`);
    }
  };
  const [dataDir, database] = [unlessBlank(flags.toDataDir), urlIn('toDatabase', SETTINGS.database)];
  if ((dataDir === undefined) === (database === undefined))
    throw new StartupError('Give either --to-database or --to-data-dir');
  return { ...source, dataDir: dataDir ?? '', database, eventStore: urlIn('toEventStore', SETTINGS.eventStore) };
}

/** No port but the event store's can list all that it holds. */
function copyable(adapters: Adapters): Adapters {
  const own = OWN_STORES.find((name) => name !== 'eventStore' && adapters[name]);
  if (own) throw new StartupError(`Of your own stores only an eventStore can be copied, and not the ${own}`);
  return adapters;
}

/** Marks the target as unfinished, which keeps servers off it, and empties it of an earlier attempt. */
async function claim(target: Wiring<Parts>, installationId: string): Promise<void> {
  const { backend, eventStore } = await target.get(['backend', 'eventStore']);
  const isTaken = new StartupError(`The target holds an installation already: ${backend.name} must be empty`);
  if ((await mixUp(eventStore, installationId, 0)) !== undefined) {
    throw new StartupError('The target holds the events of another installation, and must be empty');
  }
  const { sealedStore } = await target.get(['sealedStore']);
  const marker = await sealedStore.readSlot(COPY_SLOT);
  if (marker ? Buffer.from(marker).toString() !== installationId : await sealedStore.readSlot(RING_SLOT)) throw isTaken;
  if (!marker) await sealedStore.swapSlot(COPY_SLOT, undefined, Buffer.from(installationId));
  await clearTables(backend, COPY_SLOT);
}

function whole(verdict: Verdict, what: string): Verdict {
  const { fault } = verdict;
  if (fault && fault.kind !== 'books') throw new StartupError(`${what} fails verification: ${fault.detail}`);
  return verdict;
}

async function copyAll(job: Job, source: Wiring<Parts>, target: Wiring<Parts>): Promise<void> {
  const from = await source.get(['keys', 'backend', 'eventStore']);
  const { installationId } = from.keys;
  await claim(target, installationId);
  const to = await target.get(['backend', 'eventStore', 'sealedStore']);
  const [fromLog, toLog] = [await from.backend.log(), await to.backend.log()];

  const step = async (noun: string, work: (copied: (count: number) => void) => Promise<void>) => {
    let total = 0;
    await job.step('Copying', noun, (advance) => work((count) => ((total += count), advance(count))));
    job.terminal.remark(`Copied ${counted(total, noun)}.`);
  };
  await step('event', (copied) => copyLog(from.eventStore, to.eventStore, copied));
  await step('stored value', (copied) => copyValues(fromLog, toLog, copied));
  await step('owned task or context id', (copied) => copyOwners(from.backend, to.backend, installationId, copied));
  await step('trace', (copied) => copyTraces(from.backend, to.backend, installationId, copied));
  await copyCheckpoints(fromLog, toLog);
  await copySlots(fromLog, toLog);

  await rebuildStep(
    job,
    target,
    whole(await verifyStep(job, 'Verifying the copy', await target.get(EVIDENCE)), 'The copy'),
  );
  await to.sealedStore.erase([COPY_SLOT]);
}

/** The source is locked and only read. */
export async function copy(flags: CopyFlags): Promise<void> {
  const job = new Job(flags);
  const settings = targetOf(flags, job.settings);
  await job.withStores({ access: 'lock', adapters: copyable(job.adapters) }, async (source) => {
    const evidence = await source.get(EVIDENCE);
    whole(await verifyStep(job, 'Verifying the source', evidence), 'The source');
    await withAdaptersIn(flags.toAdapters, (adapters) =>
      job.withStores(
        { access: 'create', adapters: copyable(adapters), keys: () => evidence.keys },
        (target) => copyAll(job, source, target),
        settings,
      ),
    );
  });

  const flagsToServe = `${settings.database ? '--database' : '--data-dir'}${settings.eventStore ? ' and --event-store' : flags.toAdapters ? ' and --adapters' : ''}`;
  const keyPlace = settings.masterKey ? '' : `, which is in ${masterKeyFile(job.settings) ?? ''}`;
  job.say(
    `The copy is complete and verified. Serve it with the target as ${flagsToServe}, and the same master key${keyPlace}.`,
    'The source is unchanged. Once the copy is in use, do not serve the source again: it would accept what has been revoked since.',
  );
}
