import { once } from 'node:events';
import { Client } from 'undici';
import { compare, median, table, whole } from './compare.js';
import { load, optionsFor } from './load.js';
import { AGENTS, HUGE_REPLY_MB, send, trigger } from './payloads.js';
import { here, launch, residentBytes } from './processes.js';
import { startGatehouse, times } from './subjects.js';

const ROWS = [
  ['Small call', 32, () => send()],
  ['Small call, 1 connection', 1, () => send()],
  ['20 KB of prose', 32, () => send({ content: 'prose', bytes: 20e3 })],
  ['5 MB file', 4, () => send({ content: 'file', bytes: 5e6 })],
  ['SSE events, in bursts', 32, () => trigger('burst')],
];

async function startClient(gatehouse, agent, token) {
  const args = [here('../bin/gatehouse.js'), 'relay', 'connect', '--url', gatehouse.origin, '--allow', agent.origin];
  const client = launch(process.execPath, args, { GATEHOUSE_RELAY_TOKEN: token, NO_PROXY: '*', no_proxy: '*' });
  await Promise.race([once(client.child.stdout, 'data'), client.failed()]);
  return client;
}

async function rates(direct, relayed, client, { only, ...timing }) {
  const columns = ['Work', 'Direct', 'Relayed', 'Relayed ÷ direct', "The relay's client", 'With its CPU counted too'];
  const row = table('Calls (or events) per CPU-second, of the gateway', columns);
  for (const [title, connections, kind] of ROWS.filter(([title]) => only.test(title))) {
    const [own, through, its] = await compare([direct, relayed, { ...relayed, pid: client.pid }], kind(), {
      connections,
      ...timing,
    });
    const both = 1 / (1 / through.ratio + 1 / its.ratio);
    row([
      title,
      whole(own.rate),
      whole(through.rate),
      `${through.ratio.toFixed(2)}×`,
      whole(its.rate),
      `${both.toFixed(2)}×`,
    ]);
  }
}

async function stall(relayed) {
  const reader = new Client(relayed.origin);
  const { body } = await reader.request(optionsFor(relayed, trigger('huge'), 0));
  return { reader, body };
}

/** In alternating rounds, since the machine drifts by more than the difference. */
async function latencyBeside(relayed, { rounds, seconds }) {
  const latency = async () => median((await load(relayed, send(), { connections: 1, seconds })).latencies);
  const [alone, beside] = [[], []];
  for (let round = 0; round < rounds; round++) {
    alone.push(await latency());
    const { reader, body } = await stall(relayed);
    beside.push(await latency());
    body.on('error', () => {});
    await reader.destroy();
  }
  table('Median milliseconds of a small call on the same link', ['Alone', 'Beside a stalled reader'])(
    [alone, beside].map((times) => median(times).toFixed(3)),
  );
}

async function stalledReader(relayed, client, seconds) {
  const resident = () => [relayed.pid, client.pid].map((pid) => residentBytes(pid));
  await load(relayed, send(), { connections: 8, seconds: 4 * seconds });

  const before = resident();
  const { reader, body } = await stall(relayed);
  await load(relayed, send(), { connections: 1, seconds });
  const stalled = resident();
  let [received, peaks] = [0, stalled];
  for await (const chunk of body) {
    received += chunk.length;
    peaks = resident().map((bytes, end) => Math.max(bytes, peaks[end]));
  }
  await reader.close();
  if (received < HUGE_REPLY_MB * 1e6) throw new Error(`Only ${received} bytes arrived`);

  const growth = (after) => after.map((bytes, end) => `${((bytes - before[end]) / 1e6).toFixed(1)} MB`);
  const row = table(`Growth of resident memory, with a ${HUGE_REPLY_MB} MB reply`, [
    '',
    'Gatehouse',
    "The relay's client",
  ]);
  row(['While its reader is stalled', ...growth(stalled)]);
  row(['At most, as it is then read', ...growth(peaks)]);
}

/** One gateway, with as many agents behind a relay as it dials directly. */
export async function relay(agent, timing) {
  const direct = await startGatehouse(agent);
  const { id: relayId, token } = await direct.api('POST', '/relays', {
    name: 'Bench',
    folderKeys: [direct.folder.split('/').at(-1)],
  });
  const paths = await times(AGENTS, (n) => direct.register(`relayed-${n}`, { relayId }));

  let client = await startClient(direct, agent, token);
  await rates(direct, { ...direct, paths }, client, timing);

  // In new processes, so that no heap is left over from the other work for growth to hide in.
  await client.stop();
  await direct.stop();
  await direct.start();
  client = await startClient(direct, agent, token);
  await stalledReader({ ...direct, paths }, client, timing.seconds);
  await latencyBeside({ ...direct, paths }, timing);
  await client.stop();
  await direct.stop();
}
