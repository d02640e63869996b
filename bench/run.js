import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { apply } from './apply.js';
import { calls } from './calls.js';
import { commands } from './commands.js';
import { consolePages } from './console.js';
import { credentials } from './credentials.js';
import { guardrails } from './guardrails.js';
import { history } from './history.js';
import { inbound } from './inbound.js';
import { lists } from './lists.js';
import { memory } from './memory.js';
import { relay } from './relay.js';
import { scale } from './scale.js';
import { stores } from './stores.js';
import { startAgent, startGatehouse, startNginx, startPlainProxy } from './subjects.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '5' },
    seconds: { type: 'string', default: '2' },
    only: { type: 'string', default: '' },
    // Another gateway, already running in front of the bench agent. Its token is in BENCH_TOKEN.
    url: { type: 'string' },
    pid: { type: 'string' },
    'agent-port': { type: 'string', default: '0' },
  },
});
const timing = { rounds: Number(options.rounds), seconds: Number(options.seconds) };
const only = new RegExp(options.only, 'i');
if (process.platform !== 'linux') throw new Error('The benchmark reads CPU time from /proc, so it needs Linux');
if (options.url && !options.pid) throw new Error('--url needs --pid, the process whose CPU time is measured');

function otherGateway() {
  const { origin, pathname } = new URL(options.url);
  return { name: 'other', origin, pid: options.pid, paths: [pathname], tokens: [process.env.BENCH_TOKEN ?? ''] };
}

async function againstPeers(agent) {
  const own = [await startGatehouse(agent), await startPlainProxy(agent), await startNginx(agent)].filter(Boolean);
  await calls(options.url ? [...own, otherGateway()] : own, { ...timing, only });
  await Promise.all(own.map((subject) => subject.stop()));
}

const PARTS = {
  calls: againstPeers,
  credentials: (agent) => credentials(agent, timing),
  guardrails: (agent) => guardrails(agent, timing),
  inbound: (agent) => inbound(agent, { ...timing, only }),
  relay: (agent) => relay(agent, { ...timing, only }),
  memory: async (agent) => memory(await startGatehouse(agent)),
  scale: (agent) => scale(agent, timing),
  lists,
  stores: (agent) => stores(agent, timing, process.env.GATEHOUSE_TEST_POSTGRES),
  history: (agent) => history(agent, timing),
  commands,
  console: consolePages,
  apply,
};
const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part ${unknown}. The parts are ${Object.keys(PARTS).join(', ')}`);

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; ${timing.rounds} rounds of ${timing.seconds} s`,
);
const agent = await startAgent(options['agent-port']);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[name](agent);
process.exit(0);
