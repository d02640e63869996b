import { parentPort } from 'node:worker_threads';
import { JOBS, type JobName } from '../../application/guardrail/jobs.js';
import { movableIn } from './handover.js';

parentPort?.on('message', ({ name, input }: { name: JobName; input: never }) => {
  // A rejection ends the thread, which the pool takes for the job's failure.
  void JOBS[name](input).then((output) => parentPort?.postMessage(output, movableIn(output)));
});
