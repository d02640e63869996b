import { randomUUID } from 'node:crypto';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { here, scratch } from '../processes.js';
import { startGatehouse } from '../subjects.js';

/** A gateway in front of this agent, with `probe` to give the commands of probe.js. */
export async function startProbedGateway(agent, { nodeFlags = [], env = {}, ...size } = {}) {
  const path = join(scratch, `${randomUUID()}.sock`);
  const gateway = await startGatehouse(agent, {
    agents: 1,
    tokens: 1,
    ...size,
    nodeFlags: ['--expose-gc', '--import', here('faults/probe.js'), ...nodeFlags],
    env: { ...env, PROBE_SOCKET: path },
  });
  const socket = connect(path);
  const answers = createInterface(socket)[Symbol.asyncIterator]();
  gateway.probe = async (...command) => {
    socket.write(`${JSON.stringify(command)}\n`);
    return JSON.parse((await answers.next()).value);
  };
  gateway.deploy = async (fields) =>
    new URL((await gateway.api('POST', `${gateway.folder}/deployments`, { name: randomUUID(), ...fields })).a2aUrl)
      .pathname;
  return gateway;
}
