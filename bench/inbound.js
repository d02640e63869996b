import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import { compare, median, milliseconds, table, whole } from './compare.js';
import { load } from './load.js';
import { here, launchServer, residentBytes } from './processes.js';
import { startGatehouse, times } from './subjects.js';

const DEPLOYMENTS = 100;
const SENTENCE = 'Will it rain in Lisbon tomorrow, and should I bring a coat? ';

/** Every message has a new id, or the gateway would take it for a repeat. */
export function turn({ bytes = 60, method = 'message/send', more = () => '' } = {}) {
  const text = SENTENCE.repeat(Math.ceil(bytes / SENTENCE.length));
  const reply = `"role":"agent","parts":[{"kind":"text","text":"${SENTENCE}`;
  return {
    method: 'POST',
    headers: ['content-type', 'application/json'],
    body: (caller) =>
      `{"jsonrpc":"2.0","id":1,"method":"${method}","params":{"message":{"kind":"message","messageId":"${randomUUID()}",` +
      `"role":"user","parts":[{"kind":"text","text":"${text}"}]${more(caller)}}}}`,
    isRight: (body) => body.includes('"input-required"') && body.includes(reply),
  };
}

/** The same gateway, with deployed agents to call in place of the remote ones. */
export async function withDeployments(gatehouse) {
  const paths = await times(DEPLOYMENTS, async (n) => {
    const { a2aUrl } = await gatehouse.api('POST', `${gatehouse.folder}/deployments`, {
      name: `echo-${n}`,
      runtime: { kind: 'echo' },
    });
    return new URL(a2aUrl).pathname;
  });
  return Object.assign(Object.create(gatehouse), { paths });
}

const startDeployed = async (agent, options) => withDeployments(await startGatehouse(agent, { agents: 0, ...options }));

async function post({ origin, paths: [path], tokens: [token] }, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const { result, error } = await (await request(origin + path, { method: 'POST', headers, body })).body.json();
  if (!result) throw new Error(error.message);
  return result;
}
const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });

async function rates(subjects, { only, ...timing }) {
  const row = table('Inbound echo turns per CPU-second', ['Work', ...subjects.map(({ name }) => name), 'Ratio']);
  const rows = [
    ['First turn', 32, turn()],
    ['First turn, in a context that the caller chose', 32, turn({ more: () => `,"contextId":"${randomUUID()}"` })],
    ['First turn, streamed', 32, turn({ method: 'message/stream' })],
    ['First turn, 512 connections', 512, turn()],
    ['First turn, 1 connection', 1, turn()],
    ['20 KB of prose', 32, turn({ bytes: 20e3 })],
  ];
  for (const [title, connections, kind] of rows.filter(([title]) => only.test(title))) {
    const results = await compare(subjects, kind, { connections, ...timing });
    row([title, ...results.map(({ rate }) => whole(rate)), `${(1 / results[1].ratio).toFixed(2)}×`]);
  }
}

/** One caller holds conversations of 200 turns, one after another. */
async function longConversations(subjects) {
  const row = table('Median milliseconds for a turn', ['', 'Turn 2', 'Turn 200', 'Ratio']);
  for (const subject of subjects) {
    const [second, last] = [[], []];
    for (let conversation = 0; conversation < 21; conversation++) {
      const { id, contextId } = await post(subject, turn().body());
      const next = turn({ more: () => `,"taskId":"${id}","contextId":"${contextId}"` });
      const spent = [];
      for (let count = 2; count <= 200; count++) spent.push(await milliseconds(() => post(subject, next.body()), 1));
      second.push(spent[0]);
      last.push(spent.at(-1));
    }
    row([
      subject.name,
      median(second).toFixed(2),
      median(last).toFixed(2),
      `${(median(last) / median(second)).toFixed(2)}×`,
    ]);
  }
}

/** One caller's conversations with one agent, which is the hardest case for its listing. */
async function manyConversations(agent) {
  const gatehouse = await startDeployed(agent, { tokens: 1 });
  gatehouse.paths.length = 1;
  const row = table('A gateway with stored conversations', [
    'Conversations',
    'Start, ms',
    'Resident, MB',
    'A page of 50, ms',
  ]);
  let stored = 0;
  for (const count of [1000, 100_000]) {
    await load(gatehouse, turn(), { connections: 64, count: count - stored });
    stored = count;
    const starts = [];
    for (let repeat = 0; repeat < 5; repeat++) {
      await gatehouse.stop();
      starts.push(await milliseconds(gatehouse.start, 1));
    }
    const resident = residentBytes(gatehouse.pid) / 1e6;
    const page = await milliseconds(async () => {
      const { tasks, totalSize } = await post(gatehouse, rpc('ListTasks', {}));
      if (tasks.length !== 50 || totalSize !== count) throw new Error(`${tasks.length} of ${totalSize} were listed`);
    }, 41);
    row([whole(count), whole(median(starts)), whole(resident), page.toFixed(1)]);
  }
  await gatehouse.stop();
}

export async function inbound(agent, timing) {
  const sdk = {
    name: 'SDK server',
    ...(await launchServer([here('peers/sdk-server.js')])),
    paths: ['/'],
    tokens: [''],
  };
  const subjects = [await startDeployed(agent), sdk];
  await rates(subjects, timing);
  if (timing.only.test('long conversations')) await longConversations(subjects);
  await Promise.all(subjects.map((subject) => subject.stop()));
  if (timing.only.test('stored conversations')) await manyConversations(agent);
}
