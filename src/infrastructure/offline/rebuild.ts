import { readWitnesses } from '../../adapters/cli/read-witnesses.js';
import { rebuildBooks, recordMaintenance } from '../../application/audit/maintenance.js';
import type { Verdict } from '../../application/audit/verify.js';
import type { Maintenance } from '../../domain/installation/installation.js';
import type { Parts } from '../composition/compose.js';
import { orRefuseToStart, StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import { Job, type StoreFlags } from './job.js';
import { EVIDENCE, verifyStep } from './verify.js';

export interface RebuildFlags extends StoreFlags {
  readonly acceptLoss?: true;
  readonly checkpoint?: string;
}

/** What must be recorded for the store to go on in spite of this fault, if it may. */
export function lossIn({ fault, missingCards }: Verdict, isAccepted: boolean): Maintenance[] {
  if (!fault || fault.kind === 'books') return [];
  if (fault.kind === 'event') throw new StartupError(fault.detail);
  if (isAccepted) return [{ type: 'LossAccepted', problem: fault.detail, missingCards }];
  throw new StartupError(`${fault.detail}. Restore a backup, or go on without what is lost: --accept-loss`);
}

/** Records what was done, and makes the index and the bookmark again. */
export async function rebuildStep(
  job: Job,
  wiring: Wiring<Parts>,
  { heldTurn }: Verdict,
  done: readonly Maintenance[] = [],
) {
  if (done.length > 0) {
    const services = await wiring.get(['keys', 'journals', 'directory']);
    await orRefuseToStart(services.directory.load());
    await orRefuseToStart(recordMaintenance(services, done));
  }
  const books = await wiring.get(['keys', 'eventStore', 'followerStore', 'conversationIndex', 'now', 'log']);
  await job.step('Indexing', 'event', (indexed) => orRefuseToStart(rebuildBooks(books, heldTurn, indexed)));
}

export const LOSS_WARNING =
  'Whatever the lost events revoked or removed is in force again. Check tokens, members and agents.';

export async function rebuild({ acceptLoss, checkpoint, ...flags }: RebuildFlags): Promise<void> {
  const job = new Job(flags);
  const witnesses = await readWitnesses(job, checkpoint);
  await job.withStores({ access: 'change' }, async (wiring) => {
    const verdict = await verifyStep(job, 'Verifying', await wiring.get(EVIDENCE), witnesses);
    const loss = lossIn(verdict, acceptLoss === true);
    await rebuildStep(job, wiring, verdict, loss);
    job.say('Rebuilt the index and the bookmark from the log.');
    if (loss.length > 0) job.say(`The history now records this loss: ${verdict.fault?.detail ?? ''}.`, LOSS_WARNING);
  });
  job.sayCheckpoint();
}
