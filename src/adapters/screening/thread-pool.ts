import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { JobInput, JobName, JobOutput } from '../../application/guardrail/jobs.js';
import type { Log } from '../../application/ports/log.js';
import type { ScreeningThreads } from '../../application/ports/screening.js';
import type { Trouble } from '../../domain/guardrail/result.js';
import { movableIn } from './handover.js';

const WORKER = createRequire(import.meta.url).resolve('#screening-worker');
const IDLE_MS = 60_000;

interface Job {
  readonly message: { readonly name: JobName; readonly input: object };
  readonly sharers: readonly string[];
  readonly settle: (output: object) => void;
}

interface Thread {
  readonly worker: Worker;
  /** Ends it when it has been idle for long enough. */
  readonly retirement: NodeJS.Timeout;
  job: Job | undefined;
}

/** Threads start when there is work for them. One caller or one agent gets half of them, and the rest go on working. */
export class ThreadPool implements ScreeningThreads {
  readonly #threads = new Set<Thread>();
  readonly #waiting = new Set<Job>();

  constructor(
    private readonly size: number,
    private readonly timeoutMs: number,
    private readonly log: Log,
  ) {}

  run<Name extends JobName>(name: Name, input: JobInput<Name>, sharers: readonly string[], signal?: AbortSignal) {
    return new Promise<JobOutput<Name> | Trouble>((resolve) => {
      const settle = (output: object) => {
        clearTimeout(deadline);
        signal?.removeEventListener('abort', abandon);
        resolve(output as JobOutput<Name> | Trouble);
      };
      const job = { message: { name, input }, sharers, settle };
      // A job that has begun runs on, since a new thread costs more than most do.
      const abandon = () => this.#waiting.delete(job) && settle({ problem: 'the call has ended' });
      const deadline = setTimeout(() => this.#expire(job), this.timeoutMs).unref();
      signal?.addEventListener('abort', abandon);
      this.#waiting.add(job);
      if (signal?.aborted) abandon();
      this.#assign();
    });
  }

  close(): void {
    for (const job of this.#waiting) job.settle({ problem: 'the gateway is shutting down' });
    this.#waiting.clear();
    for (const thread of this.#threads) this.#end(thread, 'the gateway is shutting down');
  }

  #assign(): void {
    const threads = [...this.#threads];
    const idle = threads.find(({ job }) => !job);
    if (!idle && threads.length >= this.size) return;
    const busyFor = threads.flatMap(({ job }) => job?.sharers ?? []);
    const share = Math.floor(this.size / 2);
    const served = new Set(busyFor.filter((sharer) => busyFor.filter((each) => each === sharer).length >= share));

    for (const job of this.#waiting) {
      if (job.sharers.some((sharer) => served.has(sharer))) continue;
      const thread = idle ?? this.#start();
      this.#waiting.delete(job);
      this.#sendToBack(job.sharers[0]);
      thread.job = job;
      thread.worker.postMessage(job.message, movableIn(job.message.input));
      return this.#assign();
    }
  }

  /** Callers take turns, or one's backlog would keep the others of that agent waiting until their time was up. */
  #sendToBack(caller: string | undefined): void {
    for (const job of [...this.#waiting].filter(({ sharers }) => sharers[0] === caller)) {
      this.#waiting.delete(job);
      this.#waiting.add(job);
    }
  }

  #start(): Thread {
    const worker = new Worker(WORKER);
    const retirement = setTimeout(() => thread.job ?? this.#end(thread, ''), IDLE_MS).unref();
    const thread: Thread = { worker, retirement, job: undefined };
    worker.on('message', (output: object) => {
      thread.job?.settle(output);
      thread.job = undefined;
      retirement.refresh();
      this.#assign();
    });
    worker.on('error', (error) => {
      this.log.error({ err: error }, 'A screening thread met a bug');
      this.#end(thread, 'screening broke down');
    });
    worker.unref();
    this.#threads.add(thread);
    return thread;
  }

  #expire(job: Job): void {
    const problem = `screening took over ${this.timeoutMs / 1000} s`;
    const thread = [...this.#threads].find((each) => each.job === job);
    if (thread) return this.#end(thread, problem);
    this.#waiting.delete(job);
    job.settle({ problem });
  }

  #end(thread: Thread, problem: string): void {
    this.#threads.delete(thread);
    clearTimeout(thread.retirement);
    thread.job?.settle({ problem });
    thread.job = undefined;
    void thread.worker.terminate();
    this.#assign();
  }
}
