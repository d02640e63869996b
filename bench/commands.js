import { median, table, whole } from './compare.js';
import { here, runToEnd } from './processes.js';
import { startGatehouse } from './subjects.js';

const RUNS = 11;

/** Whole commands, from the start of the process to its end, beside Node with nothing to do. */
export async function commands(agent) {
  const subject = await startGatehouse(agent, { agents: 100, tokens: 0 });
  await subject.api('POST', `${subject.folder}/deployments`, { name: 'Echo', runtime: { kind: 'echo' } });
  const [me] = (await subject.api('GET', '/users')).items;
  const { token } = await subject.api('POST', `/users/${me.id}/tokens`, { name: 'bench' });
  const env = { GATEHOUSE_URL: subject.origin, GATEHOUSE_TOKEN: token };
  const gatehouse = (...words) => [here('../bin/gatehouse.js'), ...words];

  const row = table('Commands', ['Command', 'Milliseconds', 'Peak memory']);
  for (const [title, args, expected] of [
    ['`node -p 1`', ['-p', '1'], /^1\n/],
    ['`gatehouse --help`', gatehouse('--help'), /Usage/],
    ['`gatehouse agent list`, of 100', gatehouse('agent', 'list'), /agent-99/],
    ['`gatehouse call`, to a deployed agent', gatehouse('call', 'Echo', 'Hello'), /Hello/],
  ]) {
    const runs = [];
    while (runs.length < RUNS) runs.push(await runToEnd(args, expected, env));
    const [seconds, bytes] = ['seconds', 'bytes'].map((figure) => median(runs.map((run) => run[figure])));
    row([title, whole(1000 * seconds), `${whole(bytes / 1e6)} MB`]);
  }
  await subject.stop();
}
