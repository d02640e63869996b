import { open, type FileHandle } from 'node:fs/promises';
import { CommandError } from '../command-error.js';
import { Refusal } from '../refusal.js';
import { inParallel } from './in-parallel.js';
import { STAGES, type Outcome, type Plan, type Step } from './plan/plan.js';
import { fieldIn, Problem, within } from './problem.js';

/** It is opened before the first change, so that a path that cannot be written loses no secret. */
export async function openSecretsOut(path: string): Promise<FileHandle> {
  try {
    const file = await open(path, 'a', 0o600);
    if ((await file.stat()).isFile()) await file.chmod(0o600);
    return file;
  } catch (error) {
    throw new CommandError(`--secrets-out cannot be written (${(error as NodeJS.ErrnoException).code ?? 'error'}).`);
  }
}

/** Carries out a plan. Nothing is kept of a run: a repeat plans again from what the gateway has by then. */
export class Run {
  /** The steps that changed something. */
  readonly done: Step[] = [];
  finished = 0;

  constructor(
    private readonly plan: Plan,
    private readonly secretsOut: FileHandle | undefined,
  ) {}

  /** A refusal lets the rest of its stage go on, and no later stage begin, since those build on it. */
  async toEnd(): Promise<void> {
    for (const stage of STAGES) {
      const steps = this.plan.steps.filter((step) => step.stage === stage);
      await inParallel(steps, (step) => this.#take(step));
      if (this.plan.problems.length > 0) return;
    }
  }

  async #take(step: Step): Promise<void> {
    const { what, at, action } = step;
    try {
      const { revision, warnings = [], shownOnce } = (await step.run()) ?? {};
      if (action === 'compare' && revision === step.revision) return;
      this.done.push(action === 'compare' ? { ...step, action: 'change' } : step);
      this.plan.notes.push(...warnings.map((warning) => `${what}: ${warning}`));
      if (shownOnce) await this.#save(what, shownOnce);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code.startsWith('TOKEN_')) throw error;
      const words =
        error.code === 'STALE_REVISION'
          ? 'Someone else has just changed it.'
          : error.inApiWords.replace('the request with confirmOrigin', 'with --confirm-origin');
      this.plan.problems.push(new Problem(within(at, fieldIn(words)), `${what}: ${words}`));
    } finally {
      this.finished++;
    }
  }

  async #save(what: string, { values, another }: Required<Outcome>['shownOnce']): Promise<void> {
    if (this.secretsOut) return this.secretsOut.appendFile(`${JSON.stringify(values)}\n`);
    this.plan.notes.push(
      `${what}: Without --secrets-out, its secret was not kept. Get one with "gatehouse ${another}".`,
    );
  }
}
