import type { Trouble } from '../../domain/guardrail/result.js';
import type { JobName, JobInput, JobOutput } from '../guardrail/jobs.js';

/** Runs what would hold the event loop for too long. It never rejects. */
export interface ScreeningThreads {
  /**
   * `sharers` are those whose work it is, the caller first. Each gets only a share of the threads. Byte arrays in the
   * input are handed over, and must not be used again.
   */
  run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    sharers: readonly string[],
    signal?: AbortSignal,
  ): Promise<JobOutput<Name> | Trouble>;
}

export interface Question {
  /** `organization/tenant`, which decides the private addresses that may be dialled. */
  readonly tenant: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** In pieces, since several hooks may share a large one. */
  readonly json: readonly Buffer[];
  readonly timeoutMs: number;
  readonly signal: AbortSignal | undefined;
}

/** Posts to a hook or judge through the network guard. It follows no redirect, and never rejects. */
export type AskService = (question: Question) => Promise<{ readonly answer: unknown } | Trouble>;
