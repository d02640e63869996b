import { compare, median, milliseconds, table, whole } from './compare.js';
import { load } from './load.js';
import { AGENTS, CALLERS, send } from './payloads.js';
import { cpuSecondsAtRest, residentBytes } from './processes.js';
import { startGatehouse } from './subjects.js';
import { callsBesideQueries, exporting, growTraces, growTracesOnPostgres, printTracePages } from './traces.js';

const TASKS = 1_000_000;

async function restart(subject) {
  const times = [];
  for (let count = 0; count < 3; count++) {
    await subject.stop();
    times.push(await milliseconds(subject.start, 1));
  }
  await cpuSecondsAtRest(subject.pid);
  return `${whole(median(times))} ms, ${whole(residentBytes(subject.pid) / 1e6)} MB`;
}

async function pageTimes(subject) {
  const times = [];
  for (const [, pathOf] of CONFIGURATION_PAGES)
    times.push(await milliseconds(() => subject.api('GET', pathOf(subject)), 101));
  return times;
}

const CONFIGURATION_PAGES = [
  ['Agents', ({ folder }) => `${folder}/agents`],
  ['Search of agents', ({ folder }) => `${folder}/agents?search=agent-99&limit=1`],
  ["An agent's history", ({ folder }) => `${folder}/agents/agent-50/history`],
];

/** Sets a full gateway against a new one. Both are filled through the API and by real calls. */
export async function scale(agent, { rounds, seconds }) {
  const owning = await startGatehouse(agent);
  let startWithFew;
  const tracePages = await growTraces(owning, TASKS, async () => (startWithFew = await restart(owning)));
  const startWithMany = await restart(owning);

  const small = await startGatehouse(agent, { agents: 100, tokens: 1000 });
  const registered = await startGatehouse(agent, { agents: 10_000, tokens: 100_000 });
  const configurationPages = [];
  for (const subject of [small, registered]) {
    await load(subject, send(), { connections: 32, count: 100 });
    configurationPages.push(await pageTimes(subject));
  }
  await small.stop();
  const startWhenRegistered = await restart(registered);
  registered.paths.length = AGENTS;
  registered.tokens.length = CALLERS;

  const subjects = [await startGatehouse(agent), registered, owning];
  const [empty, ...full] = await compare(subjects, send(), { connections: 32, rounds, seconds });
  const share = ({ rate, ratio }) => `${whole(rate)} (${whole(100 * ratio)}%)`;
  const row = table('A full gateway', ['State', 'Small calls per CPU-second', 'Start-up, resident memory']);
  row(['New; started with 10,000 tasks and traces', whole(empty.rate), startWithFew]);
  row(['1,000,000 tasks and traces', share(full[1]), startWithMany]);
  row(['10,000 agents and 100,000 tokens', share(full[0]), startWhenRegistered]);

  const page = table('Median milliseconds for a page', ['List', 'A hundredth of the data', 'All of it']);
  const [few, many] = configurationPages;
  CONFIGURATION_PAGES.forEach(([title], n) => page([title, few[n].toFixed(2), many[n].toFixed(2)]));
  printTracePages('SQLite', tracePages);
  await callsBesideQueries(owning, seconds);
  await Promise.all(subjects.map((subject) => subject.stop()));

  const server = process.env.GATEHOUSE_TEST_POSTGRES;
  if (server) printTracePages('PostgreSQL', await growTracesOnPostgres(agent, TASKS, server));
  await exporting(agent, { rounds, seconds });
}
