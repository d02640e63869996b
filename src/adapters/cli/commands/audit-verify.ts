import { MAX_CHECKPOINTS, type Verdict } from '../../../application/api/proof-routes.js';
import { CommandError } from '../command-error.js';
import type { Anonymous, Invocation } from '../command-group.js';
import { counted } from '../output.js';
import { readWitnesses } from '../read-witnesses.js';
import { coverageOf, verifyExport } from './read-export.js';

export type VerifyFlags = Readonly<Partial<Record<'checkpoint' | 'file' | 'publicKey', string>>>;

/** Fails if the history did not hold. */
export function printVerdict(
  { print, flags }: Pick<Anonymous<VerifyFlags>, 'print' | 'flags'>,
  verdict: Verdict,
): void {
  const { problem, events, signedEvents = 0, witnessedEvents = 0, checkpoint, caveats } = verdict;
  if (problem !== null) {
    print.lines(verdict, []);
    throw new CommandError(problem);
  }
  print.lines(verdict, [
    `The history is whole: ${counted(events, 'event')}, of which a checkpoint covers ${signedEvents.toLocaleString('en')}.`,
    witnessedEvents > 0
      ? `It agrees with the checkpoints in ${flags.checkpoint ?? ''}, the newest of which covers ${counted(witnessedEvents, 'event')}.`
      : 'To rule out that the whole store was set back to an earlier state, give a checkpoint that was kept elsewhere: --checkpoint FILE',
    ...caveats,
    ...(checkpoint ? ['Keep this checkpoint away from the store:', checkpoint] : []),
  ]);
}

export async function verifyLive(invocation: Invocation<VerifyFlags>): Promise<void> {
  const { api, flags } = invocation;
  const checkpoints = [...new Set((await readWitnesses(invocation, flags.checkpoint)).map(({ text }) => text))];
  if (checkpoints.length > MAX_CHECKPOINTS) {
    throw new CommandError(
      `--checkpoint holds ${counted(checkpoints.length, 'checkpoint')}, and a gateway takes ${MAX_CHECKPOINTS} at once. ` +
        'Give fewer, or verify the store itself with --data-dir.',
    );
  }
  printVerdict(invocation, await api.send('verifyHistory', { body: { checkpoints } }));
}

export async function verifyFile({ flags: { file, publicKey }, print, terminal }: Anonymous<VerifyFlags>) {
  // An export names its own key, and so would a forgery.
  if (file === undefined || publicKey === undefined)
    throw new CommandError('--file and --public-key go together. "gatehouse audit public-key" prints the key.');
  const seal = await verifyExport(terminal, file, publicKey);
  print.lines({ ok: true, ...seal }, [
    `The export is whole: ${counted(seal.count, 'event')}, signed at ${seal.at} by the installation ${seal.installation}.`,
    `It covers ${coverageOf(seal)}.`,
  ]);
}
