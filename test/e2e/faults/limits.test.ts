import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, codeOf, rpc, sendMessage } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { eventually, useCallBed } from '../../support/call-bed.js';
import { asks, deploy, startModel, talk } from '../../support/inbound.js';
import { sendJson } from '../../support/mock-agent.js';
import { beginPost, pour, readAll } from '../../support/wire.js';

// Every limit is at its default, but for open calls: ten times theirs is more than a machine has ports.
const [MIB, HEAP_MIB, RESIDENT_MIB, CALLS_OF_ONE, CALLS] = [2 ** 20, 256, 768, 20, 30];
const bed = useCallBed({
  flags: { 'max-open-calls-per-identity': CALLS_OF_ONE, 'max-open-calls': CALLS },
  env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` },
});

let deployment;
const remote = async () => bed.agent.a2aUrl;
const deployed = async () => (deployment ??= await deploy(bed.admin, bed.folder)).a2aUrl;
const list = (count, item) => Array.from({ length: count }, (_, n) => item(n));
const zeros = (count) => `[${'0,'.repeat(count - 1)}0]`;
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const valuesIn = (json) =>
  1 + (typeof json === 'object' ? Object.values(json).reduce((n, v) => n + valuesIn(v), 0) : 0);
const withMore = (json, more) => `${JSON.stringify(json).slice(0, -1)},"more":${more}}`;
const post = async (to, body) => call(await to(), bed.alice.token, body);

/** Pads a document with spaces as it sends it, and stops once it is refused. */
function writePadded(stream, json, size) {
  const text = JSON.stringify(json);
  const padding = size - text.length;
  stream.write(text + ' '.repeat(padding % MIB));
  void pour(stream, Buffer.alloc(MIB, ' '), Math.floor(padding / MIB)).done.then(() => stream.end());
}

async function postPadded(url, { token }, json, size, headers = {}) {
  const { upload, head } = beginPost(url, token, headers);
  writePadded(upload, json, size);
  const reply = await readAll(await head);
  upload.destroy();
  return { ...reply, text: String(reply.bytes) };
}

const callLimits = (to) => [
  ['bytes', 32 * MIB, async (n) => postPadded(await to(), bed.alice, sendMessage(), n, { 'content-length': n })],
  ['bytes in chunks', 32 * MIB, async (n) => postPadded(await to(), bed.alice, sendMessage(), n)],
  ['levels', 128, (n) => post(to, withMore(sendMessage(), nested(n - 1)))],
  [
    'values',
    1_000_000,
    (n, request = sendMessage('0.3', { metadata: { all: 'ALL' } })) =>
      post(to, JSON.stringify(request).replace('"ALL"', zeros(n - valuesIn(request)))),
  ],
  ['bytes of a context id', 256, (n) => post(to, sendMessage('0.3', { contextId: randomUUID().padEnd(n, 'c') }))],
  ['bytes of a JSON-RPC id', 256, (n) => post(to, { ...sendMessage(), id: 'i'.repeat(n) })],
];

const registration = (fields) => ({ slug: unique('agent'), name: unique('Agent'), ...fields });
const register = (fields) =>
  bed.admin.post(`/folders/${bed.folder}/agents`, registration({ agentCardJson: bed.upstream.card, ...fields }));
const bareCard = (fields = {}) => ({ url: bed.upstream.origin, ...fields });
const paste = (fields) => register({ agentCardJson: bareCard(fields) });
const interfaces = (count, host) =>
  paste({ additionalInterfaces: list(count, (n) => ({ url: `http://${host(n)}/${n}`, transport: 'GRPC' })) });

function fetchCard(text) {
  bed.upstream.onGet = (_, response) => response.end(text);
  return register({ agentCardJson: undefined, agentCardUrl: bed.upstream.cardUrl });
}

async function nameTasks(count) {
  const { a2aUrl } = await bed.newAgent({ tasks: 'shared' });
  return call(a2aUrl, bed.alice.token, sendMessage('0.3', { referenceTaskIds: list(count, String) }));
}

function guardWith(characters) {
  const words = list(Math.floor(characters / 1000) - 1, (n) => String(n).padEnd(97, 'w'));
  const guardrails = list(10, (n) => ({ name: String(n), check: 'words', action: 'log', words }));
  for (let n = 0, short = characters - JSON.stringify(guardrails).length; n < short; n++)
    guardrails[n % 10].name += 'g';
  return register({ guardrails });
}

const TOO_LARGE = [
  ...callLimits(remote).map(([what, ...rest]) => [`a call's ${what}`, ...rest]),
  ...callLimits(deployed).map(([what, ...rest]) => [`a message's ${what}`, ...rest]),
  [
    "bytes of a message's id",
    256,
    (n) => post(deployed, sendMessage('0.3', { messageId: randomUUID().padEnd(n, 'm') })),
  ],
  [
    "a large message's values, beside its data and metadata",
    100_000,
    (n) => post(deployed, withMore(sendMessage(), zeros(n - valuesIn(sendMessage()) - 1)).padEnd(MIB)),
  ],
  [
    "members of a large message's object",
    50_000,
    (n) => post(deployed, withMore(sendMessage(), `{${list(n, (at) => `"${at}x":0`)}}`)),
  ],
  ['tasks named in a call', 1000, nameTasks],
  [
    "a listing request's bytes",
    64 * 1024,
    (n) => {
      bed.upstream.onCall = (_, response) => sendJson(response, { jsonrpc: '2.0', id: 1, result: { tasks: [] } });
      return post(remote, JSON.stringify(rpc('ListTasks', {})).padEnd(n));
    },
  ],
  [
    "a change's bytes",
    4 * MIB,
    (n) => postPadded(`${bed.gateway.url}/default/default/api/v1/folders`, bed.admin, { name: unique('f') }, n),
  ],
  ["a fetched card's bytes", MIB, (n) => fetchCard(JSON.stringify(bareCard()).padEnd(n))],
  ["a fetched card's levels", 128, (n) => fetchCard(withMore(bareCard(), nested(n - 1)))],
  ["guardrails' characters", 200_000, guardWith],
  ['headers', 64, (n) => register({ headers: list(n, (at) => ({ name: `h${at}`, value: 'v' })) })],
  ["a header's bytes", 8192, (n) => register({ headers: [{ name: 'h', value: 'v'.repeat(n) }] })],
];

/** At ten times, some of these meet the limit on bytes first. */
const OTHERS = [
  ["a card's values", 100_000, (n) => fetchCard(withMore(bareCard(), zeros(n - 3)))],
  ["a pasted card's bytes", MIB, (n) => paste({ more: 'x'.repeat(n - JSON.stringify(bareCard({ more: '' })).length) })],
  ["a card's interfaces", 100, (n) => interfaces(n, () => bed.upstream.host)],
  ["a card's hosts", 16, (n) => interfaces(n - 1, (at) => `h${at}.invalid`)],
  ["a card's skills", 10_000, (n) => paste({ skills: list(n, () => ({})) })],
  ["fields of a card's object", 1000, (n) => paste({ provider: { ...list(n, () => 0) } })],
  ["a name's characters", 200, (n) => register({ name: randomUUID().padEnd(n, 'é') })],
  ["a description's characters", 4000, (n) => register({ description: 'é'.repeat(n) })],
  ["a URL's characters", 8192, (n) => register({ endpointUrl: `${bed.upstream.origin}/`.padEnd(n, 'p') })],
  ["a page's items", 1000, (n) => bed.admin.get(`/users?limit=${n}`)],
];

test.each([...TOO_LARGE.map((row) => [...row, true]), ...OTHERS])(
  '%s: %d pass, and one more or ten times as many are refused by name',
  async (_, limit, send, isOnlyLimit?) => {
    for (const size of [limit - 1, limit]) {
      const { status, body, text } = await send(size);
      expect([status < 300, body.error], text.slice(0, 300)).toEqual([true, undefined]);
    }
    const [over, farOver] = [await send(limit + 1), await send(10 * limit)];
    expect(over.text).toMatch(new RegExp(`\\b${limit}\\b`));
    for (const { status } of [over, farOver]) expect(isOnlyLimit === true ? [413] : [400, 413]).toContain(status);
    if (isOnlyLimit === true) expect(farOver.text).toContain(String(limit));
  },
);

test("a tool's reply of 32 MiB is read, and the model is told of one that is a byte or ten times longer", async () => {
  const [model, limit] = [await startModel(), 32 * MIB];
  const { slug } = await bed.newAgent();
  const assistant = talk(await deploy(bed.admin, bed.folder, { runtime: model.runtime, tools: [slug] }), bed.alice);
  const result = { kind: 'message', messageId: 'm', role: 'agent', parts: [{ kind: 'text', text: 'Sunny' }] };
  for (const size of [limit - 1, limit, limit + 1, 10 * limit]) {
    bed.upstream.onCall = (_, response) => writePadded(response, { jsonrpc: '2.0', id: 1, result }, size);
    model.script.push(asks([slug, 'Weather?']));
    const { id } = await assistant.say('hi');
    expect((await assistant.history(id)).at(-1)).toContain(size > limit ? String(limit) : 'Sunny');
  }
});

/** Begins calls of this size and sends no body. Resolves to the codes of those that are refused, once `kept` are open. */
async function crowd(callers, bytes, kept) {
  const begin = ({ token }) => beginPost(bed.agent.a2aUrl, token, { 'content-length': bytes });
  const [begun, codes] = [callers.map(begin), []];
  for (const { head } of begun) void head.then(readAll).then((reply) => codes.push(codeOf(reply)));
  await eventually(async () => [await bed.openCalls(), codes.length]).toEqual([kept, begun.length - kept]);
  for (const { upload } of begun) upload.destroy();
  await eventually(bed.openCalls).toBe(0);
  return [...new Set(codes)];
}

test.each([
  ["one caller's open calls", CALLS_OF_ONE, 10, 'CALLER_OVER_QUOTA', true],
  ['all open calls', CALLS, 10, 'GATEWAY_FULL', false],
  ["one caller's bodies of the largest size", 4, 32 * MIB, 'CALLER_OVER_QUOTA', true],
  ['all bodies of the largest size', 16, 32 * MIB, 'GATEWAY_FULL', false],
])('%s: %d are let in, of one more or of ten times as many', async (_, limit, bytes, code, isForOne) => {
  const callers = isForOne ? [bed.alice] : await Promise.all(list(3 * limit, () => bed.admin.newUser(bed.folder)));
  for (const count of [limit - 1, limit, limit + 1, 10 * limit]) {
    const who = list(count, (n) => callers[n % callers.length]);
    expect(await crowd(who, bytes, Math.min(count, limit))).toEqual(count > limit ? [code] : []);
  }
});

test("an agent's rate limit lets in as many of ten times its calls as it says", async () => {
  const agent = await bed.newAgent({ rateLimits: { perAgent: { requests: 2, periodSeconds: 3600 } } });
  const replies = await Promise.all(list(20, () => call(agent.a2aUrl, bed.alice.token)));
  expect(replies.map(({ status }) => status).sort()).toEqual(list(20, (n) => (n < 2 ? 200 : 429)));
});

test.runIf(process.platform === 'linux')(`all of that took less than ${RESIDENT_MIB} MiB, and met no bug`, () => {
  const [, peak] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${bed.gateway.pid}/status`, 'utf8'));
  expect(peak / 1024).toBeLessThan(RESIDENT_MIB);
  expect(bed.gateway.output).not.toMatch(/"level":50|Warning/);
});
