import { toJson } from '../../adapters/cli/text.js';
import type { Checkpoint } from '../../application/audit/checkpoint.js';
import type { Evidence } from '../../application/audit/verification.js';
import { verifyHistory, type Verdict } from '../../application/audit/verify.js';
import type { Envelope } from '../../application/history/envelope.js';
import { StartupError } from '../startup-error.js';
import { counted, Job, type StoreFlags } from './job.js';
import { readWitnesses } from './witnesses.js';

export interface VerifyFlags extends StoreFlags {
  readonly checkpoint?: string;
  readonly json?: true;
}

export const EVIDENCE = ['keys', 'eventStore', 'sealedStore', 'followerStore'] as const;

export const verifyStep = (
  job: Job,
  doing: string,
  evidence: Evidence,
  witnesses?: readonly Checkpoint[],
): Promise<Verdict> => job.step(doing, 'event', (checked) => verifyHistory(evidence, { witnesses, checked }));

const caveatOf = ({ type, at, data }: Envelope): string =>
  type === 'KeysReplaced'
    ? `The keys were replaced at ${at}, and what the store held then was taken as true.`
    : `A loss was accepted at ${at}: ${String(data.problem)}.`;

export async function verify({ checkpoint, json, ...flags }: VerifyFlags): Promise<void> {
  const job = new Job(flags);
  const witnesses = await readWitnesses(job, checkpoint);
  const { fault, events, signed, caveats } = await job.withStores({ access: 'read' }, async (wiring) =>
    verifyStep(job, 'Verifying', await wiring.get(EVIDENCE), witnesses),
  );

  const witnessed = witnesses.toSorted((a, b) => a.at.localeCompare(b.at)).at(-1)?.events ?? 0;
  if (json) {
    const covered = fault
      ? {}
      : { signedEvents: signed?.events ?? 0, witnessedEvents: witnessed, checkpoint: signed?.checkpoint ?? null };
    job.say(
      toJson({ ok: !fault, problem: fault?.detail ?? null, events, ...covered, caveats: caveats.map(caveatOf) }, 2),
    );
  }
  if (fault) throw new StartupError(fault.detail);
  if (json) return;

  job.say(
    `The history is whole: ${counted(events, 'event')}, of which a checkpoint covers ${(signed?.events ?? 0).toLocaleString('en')}.`,
    witnessed > 0
      ? `It agrees with the checkpoints in ${checkpoint ?? ''}, the newest of which covers ${counted(witnessed, 'event')}.`
      : 'To rule out that the whole store was set back to an earlier state, give a checkpoint that was kept elsewhere: --checkpoint FILE',
    ...caveats.map(caveatOf),
  );
  job.sayCheckpoint(signed?.checkpoint);
}
