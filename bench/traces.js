import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import pg from 'pg';
import { compare, milliseconds, table, whole } from './compare.js';
import { load } from './load.js';
import { send } from './payloads.js';
import { cpuSecondsAtRest } from './processes.js';
import { startGatehouse } from './subjects.js';

/** Each list has as many items at both sizes, so an agent's and a caller's pages are short. */
const PAGES = [
  ['Traces', () => '/traces'],
  ['Traces of a folder', ({ folderKey }) => `/traces?folderKey=${folderKey}`],
  ['Traces of an agent', ({ agentId }) => `/traces?agentId=${agentId}&limit=5`],
  ['Traces of a caller', ({ callerId }) => `/traces?callerId=${callerId}&limit=5`],
  [
    'Traces of a caller with an agent',
    ({ agentId, callerId }) => `/traces?agentId=${agentId}&callerId=${callerId}&limit=1`,
  ],
  ['Failures', () => '/traces?failed=true&limit=50'],
  ['Failures of an agent that has none', ({ agentId }) => `/traces?agentId=${agentId}&failed=true`],
  ['Traces of a method', () => '/traces?method=message/send'],
  ['Traces of a method that nobody used', () => '/traces?method=SendMessage'],
  ['Traces before a time', ({ at }) => `/traces?to=${at}`],
  ['Traces of a task', ({ taskId }) => `/traces?taskId=${taskId}`],
  ['Traces of a context', ({ contextId }) => `/traces?contextId=${contextId}`],
  ['One trace in detail', ({ traceId }) => `/traces/${traceId}`],
  ['Statistics of one agent, by minute', ({ agentId }) => `/traces/statistics?agentId=${agentId}&by=minute`],
  ['Statistics of all agents, by minute', () => '/traces/statistics?by=minute'],
  ['Statistics of the 100 busiest agents', () => '/traces/statistics'],
];

const REFUSED = {
  ...send(),
  body: () => Buffer.from('{"jsonrpc":"2.0","id":1,"method":"tasks/get","params":{"id":"unknown"}}'),
  isRight: (reply) => reply.includes('TASK_NOT_FOUND'),
};

/** Real calls. For each hundred there is one more that is refused, and those go to the first few agents alone. */
async function fill(subject, count) {
  for (let left = count; left > 0; left -= 5000) {
    const calls = Math.min(left, 5000);
    await load({ ...subject, paths: subject.paths.slice(0, 10) }, REFUSED, { connections: 4, count: calls / 100 });
    await load(subject, send(), { connections: 32, count: calls });
  }
}

async function pageTimes(subject) {
  const isFaultless = ({ agentSlug }) => Number(agentSlug.slice('agent-'.length)) >= 100;
  const trace = (await subject.api('GET', '/traces?limit=1000')).items.findLast(isFaultless);
  await cpuSecondsAtRest(subject.pid);
  const times = [];
  for (const [, pathOf] of PAGES) {
    const read = () => subject.api('GET', pathOf(trace));
    await milliseconds(read, 51);
    times.push(await milliseconds(read, 101));
  }
  return times;
}

/** Page times with a hundredth of the traces, and then with all. `atFew` runs in between. */
export async function growTraces(subject, count, atFew = () => undefined) {
  await fill(subject, count / 100);
  const few = await pageTimes(subject);
  await atFew();
  await fill(subject, count - count / 100);
  return [few, await pageTimes(subject)];
}

/** The same, in a database of its own on that server. */
export async function growTracesOnPostgres(agent, count, server) {
  const [client, name] = [new pg.Client(server), `gatehouse_bench_${randomBytes(4).toString('hex')}`];
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`);
  const GATEHOUSE_DATABASE = Object.assign(new URL(server), { pathname: name }).href;
  const subject = await startGatehouse(agent, {
    env: { GATEHOUSE_DATABASE, GATEHOUSE_MASTER_KEY: randomBytes(32).toString('base64') },
  });
  try {
    return await growTraces(subject, count);
  } finally {
    await subject.stop();
    await client.query(`DROP DATABASE ${name} WITH (FORCE)`);
    await client.end();
  }
}

export function printTracePages(store, [few, many]) {
  const row = table(`Median milliseconds for traces, on ${store}`, ['Page', 'A hundredth', 'All', 'Ratio']);
  PAGES.forEach(([title], n) => row([title, few[n].toFixed(2), many[n].toFixed(2), (many[n] / few[n]).toFixed(1)]));
}

/** One caller's waits, alone and while the longest query there is runs again and again. */
export async function callsBesideQueries(subject, seconds) {
  const row = table('Milliseconds for a call at one connection', ['Meanwhile', 'Median', '99th percentile', 'Longest']);
  for (const isQuerying of [false, true]) {
    const until = performance.now() + seconds * 1000;
    const query = async () => {
      while (isQuerying && performance.now() < until) await subject.api('GET', '/traces/statistics');
    };
    const [{ latencies }] = await Promise.all([load(subject, send(), { connections: 1, seconds }), query()]);
    latencies.sort((a, b) => a - b);
    const at = (share) => latencies[Math.ceil(latencies.length * share) - 1].toFixed(2);
    row([isQuerying ? 'Statistics of all agents' : 'Nothing', at(0.5), at(0.99), at(1)]);
  }
}

/** What exporting spans costs a call. The collector is a stand-in that takes the bytes and reads none of them. */
export async function exporting(agent, timing) {
  const collector = createServer((request, response) => {
    if (request.url === '/hangs') return;
    request.resume().on('end', () => (request.url === '/takes' ? response.end() : response.destroy()));
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  const subjects = [await startGatehouse(agent, { name: 'None' })];
  for (const [name, path] of [
    ['Never answers', 'hangs'],
    ['Drops each connection', 'drops'],
    ['Takes every span', 'takes'],
  ]) {
    const env = { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `http://127.0.0.1:${collector.address().port}/${path}` };
    subjects.push(await startGatehouse(agent, { name, env }));
  }
  const results = await compare(subjects, send(), { connections: 32, ...timing });
  const row = table('Exporting spans', ['Collector', 'Small calls per CPU-second']);
  results.forEach(({ rate, ratio }, n) => row([subjects[n].name, `${whole(rate)} (${whole(100 * ratio)}%)`]));
  await Promise.all(subjects.map((subject) => subject.stop()));
  collector.close().closeAllConnections();
}
