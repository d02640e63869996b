import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { calls } from './calls.js';
import { credentials } from './credentials.js';
import { guardrails } from './guardrails.js';
import { history } from './history.js';
import { inbound } from './inbound.js';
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
const parts =
  positionals.length > 0
    ? positionals
    : ['calls', 'credentials', 'guardrails', 'inbound', 'relay', 'memory', 'scale', 'stores', 'history'];
const timing = { rounds: Number(options.rounds), seconds: Number(options.seconds) };
const only = new RegExp(options.only, 'i');
if (process.platform !== 'linux') throw new Error('The benchmark reads CPU time from /proc, so it needs Linux');
if (options.url && !options.pid) throw new Error('--url needs --pid, the process whose CPU time is measured');

function otherGateway() {
  const { origin, pathname } = new URL(options.url);
  return { name: 'other', origin, pid: options.pid, paths: [pathname], tokens: [process.env.BENCH_TOKEN ?? ''] };
}

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; ${timing.rounds} rounds of ${timing.seconds} s`,
);
const agent = await startAgent(options['agent-port']);

if (parts.includes('calls')) {
  const own = [await startGatehouse(agent), await startPlainProxy(agent), await startNginx(agent)].filter(Boolean);
  await calls(options.url ? [...own, otherGateway()] : own, { ...timing, only });
  await Promise.all(own.map((subject) => subject.stop()));
}
if (parts.includes('credentials')) await credentials(agent, timing);
if (parts.includes('guardrails')) await guardrails(agent, timing);
if (parts.includes('inbound')) await inbound(agent, { ...timing, only });
if (parts.includes('relay')) await relay(agent, { ...timing, only });
if (parts.includes('memory')) await memory(await startGatehouse(agent));
if (parts.includes('scale')) await scale(agent, timing);
if (parts.includes('stores')) await stores(agent, timing, process.env.GATEHOUSE_TEST_POSTGRES);
if (parts.includes('history')) await history(agent, timing);
process.exit(0);
