import { parentPort } from 'node:worker_threads';
import { JOBS, type JobInput, type JobName } from '../../application/guardrail/jobs.js';
import { movableIn } from './handover.js';

/** The pool's own types see to it that each job gets its input. */
type Input = JobInput<'screen'> & JobInput<'vet'>;

parentPort?.on('message', ({ name, input }: { name: JobName; input: Input }) => {
  // A rejection ends the thread, which the pool takes for the job's failure.
  void JOBS[name](input).then((output) => parentPort?.postMessage(output, movableIn(output)));
});
