import type { Environment } from '../../../application/environment.js';
import type { Confirmation } from '../../../domain/credentials/confirmation.js';
import { CommandError } from '../command-error.js';
import type { Invocation } from '../command-group.js';
import { counted } from '../output.js';
import { Source } from './file/source.js';
import { makePlan } from './plan/make-plan.js';
import type { Problem } from './problem.js';
import { report } from './report.js';
import { openSecretsOut, Run } from './run-plan.js';
import { readSnapshot } from './snapshot.js';

export interface ApplyFlags {
  readonly file: string;
  readonly dryRun?: true;
  readonly prune?: true;
  readonly secretsOut?: string;
  readonly confirmOrigin?: Confirmation;
}

const MOST_PROBLEMS = 50;
const NOTHING_CHANGED = 'Nothing was changed.';

export async function apply({ api, flags, terminal, print }: Invocation<ApplyFlags>, environment: Environment) {
  const source = new Source(flags.file);
  const failure = (problems: readonly Problem[], outcome: string): CommandError => {
    const lines = source.describe(problems);
    if (lines.length === 1) return new CommandError(`${lines.join()} ${outcome}`);
    for (const line of lines.slice(0, MOST_PROBLEMS)) terminal.remark(line);
    const shown = lines.length > MOST_PROBLEMS ? `, of which the first ${MOST_PROBLEMS} are shown` : '';
    return new CommandError(`There are ${counted(lines.length, 'problem')}${shown}. ${outcome}`);
  };

  const file = await source.read();
  if (Array.isArray(file)) throw failure(file, NOTHING_CHANGED);
  const given = { api, source, environment, prune: flags.prune === true, confirmOrigin: flags.confirmOrigin };
  const planning = makePlan({ ...given, tenant: await readSnapshot(api) }, file);
  const plan = await terminal.during(() => 'Comparing the file with the gateway', planning);
  if (plan.problems.length > 0) throw failure(plan.problems, NOTHING_CHANGED);
  if (flags.dryRun) return report(print, plan, plan.steps, true, true);

  const secretsOut = flags.secretsOut === undefined ? undefined : await openSecretsOut(flags.secretsOut);
  const run = new Run(plan, secretsOut);
  const stopped = 'The apply is incomplete, and finishes when it is repeated.';
  try {
    await terminal.during(() => `Applying, ${run.finished} of ${plan.steps.length}`, run.toEnd());
  } catch (error) {
    report(print, plan, run.done, false, false);
    throw error instanceof CommandError ? new CommandError(`${error.message} ${stopped}`) : error;
  } finally {
    await secretsOut?.close();
  }
  report(print, plan, run.done, false, plan.problems.length === 0);
  if (plan.problems.length > 0) throw failure(plan.problems, stopped);
}
