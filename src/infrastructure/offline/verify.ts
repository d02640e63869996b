import { readWitnesses } from '../../adapters/cli/read-witnesses.js';
import type { Checkpoint } from '../../application/audit/checkpoint.js';
import type { Evidence } from '../../application/audit/verification.js';
import { verdictView, verifyHistory, type Verdict } from '../../application/audit/verify.js';
import { Job, type StoreFlags } from './job.js';

export const EVIDENCE = ['keys', 'eventStore', 'sealedStore', 'followerStore'] as const;

export const verifyStep = (
  job: Job,
  doing: string,
  evidence: Evidence,
  witnesses?: readonly Checkpoint[],
): Promise<Verdict> => job.step(doing, 'event', (checked) => verifyHistory(evidence, { witnesses, checked }));

export async function verify(flags: StoreFlags & { readonly checkpoint?: string }) {
  const job = new Job(flags);
  const witnesses = await readWitnesses(job, flags.checkpoint);
  const verdict = await job.withStores({ access: 'read' }, async (wiring) =>
    verifyStep(job, 'Verifying', await wiring.get(EVIDENCE), witnesses),
  );
  return verdictView(verdict, witnesses);
}
