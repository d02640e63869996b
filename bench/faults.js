import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { parseArgs } from 'node:util';
import { request } from 'undici';
import { table } from './compare.js';
import * as heavy from './faults/heavy-inputs.js';
import { startProbedGateway } from './faults/probed-gateway.js';
import { flood, FLOODS } from './faults/relay-floods.js';
import { cpuSecondsAtRest } from './processes.js';
import { times } from './subjects.js';

// Sends the heaviest inputs one at a time, and prints how long each held the gateway's event loop at a stretch.

const MAX_STALL_MS = 100;
const { values: options } = parseArgs({
  options: { only: { type: 'string', default: '' }, users: { type: 'string', default: '20000' } },
});
const only = new RegExp(options.only, 'i');

/** What the agent, which is also the model, answers its next requests with. */
const script = [];
const server = createServer(async (incoming, response) => {
  await once(incoming.resume(), 'end');
  const [body, type = 'application/json', status = 200] = script.shift() ?? heavy.completion({ content: 'Noted' });
  if (type === 'raw') incoming.socket.end(body);
  else response.writeHead(status, { 'content-type': type }).end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const gateway = await startProbedGateway({ origin });
const { api, folder } = gateway;

const { token } = await api('POST', `/users/${(await api('GET', '/me')).id}/tokens`, { name: 'bench' });
const API = '/default/default/api/v1';
let slugs = 0;
const [remote] = gateway.paths;
const guarded = await gateway.register('guarded', { guardrails: [{ name: 'g', check: 'pii', action: 'redact' }] });
const echo = await gateway.deploy({ runtime: { kind: 'echo' } });
const model = await gateway.deploy({ runtime: { kind: 'openai', baseUrl: origin, model: 'm' }, tools: ['agent-0'] });

function outcomeOf(status, text) {
  const [, word = ''] = /"(?:reason|code|state)":"([\w-]+)"/.exec(text.slice(0, 1000)) ?? [];
  return `${status} ${word}`.trim();
}

async function send(path, json, method = json ? 'POST' : 'GET') {
  const headers = { authorization: `Bearer ${token}` };
  const reply = await request(gateway.origin + path, { method, headers, body: json && JSON.stringify(json) });
  const text = await reply.body.text();
  return { outcome: outcomeOf(reply.statusCode, text), id: /"id":"([\w-]+)"/.exec(text)?.[1] };
}

/** Writes to a connection of its own, and reads until that is closed. */
async function sendRaw(text) {
  const socket = connect(new URL(gateway.origin).port, '127.0.0.1').on('error', () => {});
  let first;
  socket.on('data', (bytes) => (first ??= outcomeOf(bytes.latin1Slice(9, 12), String(bytes)))).write(text);
  await new Promise((resolve) => socket.on('close', resolve));
  return { outcome: first ?? 'closed' };
}

const answered = (replies, ...what) => (script.push(...replies), send(...what));
const hello = (method) => heavy.sending([{ text: 'hi' }], {}, method);
const register = (fields) =>
  send(`${API}${folder}/agents`, {
    slug: `heavy-${++slugs}`,
    name: `Heavy ${slugs}`,
    agentCardJson: { url: origin },
    ...fields,
  });
const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;
const inChunksOf = (size, text) =>
  `transfer-encoding: chunked\r\n\r\n${text.replace(new RegExp(`.{1,${size}}`, 'g'), chunk)}${chunk('')}`;
const PADDED = JSON.stringify(hello()).padEnd(2e6);
const postInChunks = (path, bearer = token, chunks = inChunksOf(1, PADDED)) =>
  sendRaw(`POST ${path} HTTP/1.1\r\nhost: x\r\nconnection: close\r\nauthorization: Bearer ${bearer}\r\n${chunks}`);
const pipelined = (path, count) =>
  sendRaw(`${`GET ${path} HTTP/1.1\r\nhost: x\r\n\r\n`.repeat(count)}GET / HTTP/1.0\r\n\r\n`);

const row = table("The longest turn of the event loop, in its thread's CPU time", ['Input', 'Answer', 'ms']);
let failures = 0;

/** `work` resolves to its last reply. What the gateway does about it afterwards counts too. */
async function measure(name, work) {
  if (!only.test(name)) return;
  await gateway.probe('longestTurn');
  const limit = setTimeout(() => (console.log(`${name} has not been answered`), process.exit(1)), 120_000);
  const { outcome } = await work();
  clearTimeout(limit);
  await cpuSecondsAtRest(gateway.pid);
  const stall = await gateway.probe('longestTurn');
  const hasFailed = stall > MAX_STALL_MS || outcome.includes('INTERNAL_ERROR');
  failures += hasFailed;
  script.length = 0;
  row([name, outcome, hasFailed ? `**${Math.round(stall)}**` : Math.round(stall)]);
}

async function measureEach(title, inputs, work) {
  for (const [name, make] of Object.entries(inputs)) await measure(`${title}: ${name}`, () => work(make()));
}

await measureEach('Call', heavy.PARTS, (parts) => send(remote, heavy.sending(parts)));
await measureEach('Call through a guardrail', heavy.PARTS, (parts) => send(guarded, heavy.sending(parts)));
await measureEach('Reply', heavy.REPLIES, (reply) => answered([reply], remote, hello()));
await measure('Reply: a listing of 300,000 tasks', () =>
  answered([heavy.LISTING()], remote, heavy.rpc('ListTasks', {})),
);
await measureEach('Echo, streamed and read back', heavy.PARTS, async (parts) => {
  const sent = await send(echo, heavy.sending(parts, {}, 'message/stream'));
  return sent.id ? send(echo, heavy.rpc('tasks/get', { id: sent.id })) : sent;
});
await measureEach('Model, and a second turn', heavy.PARTS, async (parts) => {
  const sent = await send(model, heavy.sending(parts));
  return sent.id ? send(model, heavy.sending([{ text: 'Go on' }], { taskId: sent.id })) : sent;
});
await measureEach("Model's reply", heavy.MODEL_REPLIES, (reply) => answered([reply], model, hello('message/stream')));
await measureEach("Tool's reply", heavy.REPLIES, (reply) => answered([heavy.askForTool('hi'), reply], model, hello()));
await measureEach('Registration', heavy.REGISTRATIONS, async (fields) => {
  const registered = await register(fields);
  return registered.id ? send(remote.replace('agent-0', `heavy-${slugs}`), hello()) : registered;
});
await measureEach('Card, pasted, served and compared', heavy.CARDS, async (fields) => {
  const registered = await register({ agentCardJson: { url: origin, ...fields } });
  if (!registered.id) return registered;
  await send(remote.replace('agent-0', `heavy-${slugs}`));
  await send(
    `${API}${folder}/agents/heavy-${slugs}`,
    { agentCardJson: { url: origin, ...fields, name: 'New' } },
    'PATCH',
  );
  return send(`${API}${folder}/agents/heavy-${slugs}/diff?from=1`);
});
await measureEach('Card, fetched, checked for drift and extended', heavy.CARDS, async (fields) => {
  const card = (more) => JSON.stringify({ url: origin, ...fields, ...more });
  script.push([card()], [card({ name: 'New' })], [`{"jsonrpc":"2.0","id":1,"result":${card()}}`]);
  const registered = await register({ agentCardJson: undefined, agentCardUrl: `${origin}/card.json` });
  if (!registered.id) return registered;
  await send(`${API}${folder}/agents/heavy-${slugs}/refresh`, { dryRun: true });
  return send(remote, heavy.rpc('GetExtendedAgentCard'));
});

await measure('Chunks of one byte: a call', () => postInChunks(remote));
await measure('Chunks of 4 KiB: a call of 31 MB', () => {
  const body = JSON.stringify(hello()).padEnd(heavy.LARGE);
  return postInChunks(remote, token, inChunksOf(4096, body));
});
await measure('Chunks of one byte: a change', () => postInChunks(`${API}/folders`));
await measure('Chunks of one byte: without a token', () => postInChunks(remote, 'none'));
await measure('Chunks of one byte: a reply', () =>
  answered([[`HTTP/1.1 200 OK\r\n${inChunksOf(1, PADDED)}`, 'raw']], remote, hello()),
);
await measure('Pipelined: 50,000 health checks', () => pipelined('/healthz', 50_000));
await measure('Pipelined: 1,000 OpenAPI documents', () => pipelined('/openapi.json', 1000));

const relay = await api('POST', '/relays', { name: 'Relay', folderKeys: [folder.split('/')[2]] });
const relayed = await gateway.register('relayed', { relayId: relay.id });
for (const [name, work] of Object.entries(FLOODS))
  await measure(`A relay's client: ${name}`, () =>
    flood(gateway.origin, relay.token, () => send(relayed, hello()).catch(() => ({ outcome: 'broken off' })), work),
  );

const USERS = `${Number(options.users).toLocaleString('en')} users`;
if (only.test(USERS)) await times(Number(options.users), (n) => api('POST', '/users', { name: `Üser ${n}` }));
await measure(`${USERS}: who may call`, () => send(`${API}${folder}/agents/agent-0/callers`));
await measure(`${USERS}: who could call`, () =>
  send(`${API}${folder}/agents/agent-0/callers?at=${new Date().toISOString()}`),
);
await measure(`${USERS}: a search`, () => send(`${API}/users?search=nobody`));
await measure(`${USERS}: an export`, () => send(`${API}/audit/export?format=csv`));
await measure(`${USERS}: a verification`, () => send(`${API}/audit/verify`, {}));

console.log(`\n${failures} inputs earned a 500 or held the loop for more than ${MAX_STALL_MS} ms.`);
process.exit(failures > 0 ? 1 : 0);
