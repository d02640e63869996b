import { expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../../adapters/cli/harness.js';
import { anotherServer, attach, newConnection, receivedBy, startTokenEndpoint } from '../../support/credentials.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { cardFor, sendJson } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';
import { startSdkAgent } from '../../support/sdk-peers.js';

const scene = useScene();
const KEY = { headers: [{ name: 'X-Api-Key', value: 'hunter2' }] };
const walk = async (agent, client = scene.admin) => (await client.post(`${agent.path}/test`)).body;
const outcomes = ({ steps }) => steps.map(({ step, outcome }) => `${step} ${outcome}`).join(', ');
const stepIn = ({ steps }, name) => steps.find(({ step }) => step === name);
const rpcError = (response, code) => sendJson(response, { jsonrpc: '2.0', id: 1, error: { code, message: 'hunter2' } });

test.each(['0.3', '1.0'])('an agent on the official %s SDK passes with its key, and not without', async (version) => {
  const peer = await startSdkAgent(version, 'hunter2');
  onTestFinished(peer.stop);
  const agent = await scene.newAgent({ agentCardUrl: peer.origin, ...KEY });
  const dialled = 'dns skipped, guard passed, tcp passed, tls skipped';
  const good = await walk(agent);
  expect([good.passed, outcomes(good)]).toEqual([
    true,
    `${dialled}, credential passed, card passed, version ${version} passed`,
  ]);

  await scene.admin.patch(agent.path, { headers: [{ name: 'X-Api-Key', value: 'stale' }] });
  const bad = await walk(agent);
  expect([bad.passed, outcomes(bad)]).toEqual([
    false,
    `${dialled}, credential failed, card failed, version ${version} skipped`,
  ]);
  expect(stepIn(bad, 'credential').detail).toContain('HTTP 401');
});

test('it only reads, with the credential that a call by the same person would get, and changes nothing', async () => {
  const [user, tokens] = [await scene.newUser('Automation Developer'), await startTokenEndpoint()];
  const agent = await scene.newAgent({ ...KEY, isActive: false });
  await attach(user, agent, await newConnection(user, scene.folder, { ...tokens.client('mine'), personal: true }));
  scene.upstream.card.version = '2.0.0';

  const result = await walk(agent, user);
  expect(result).toMatchObject({ passed: true, isActive: false });
  expect(stepIn(result, 'card').outcome).toBe('warning');
  const sent = scene.upstream.calls.map(({ json, headers }) => [
    json.method,
    headers['a2a-version'],
    headers.authorization,
  ]);
  expect(sent).toEqual([
    ['GetTask', '1.0', 'Bearer mine-1'],
    ['tasks/get', '0.3', 'Bearer mine-1'],
  ]);
  expect((await user.get(agent.path)).body.revision).toBe(1);
});

test('only an editor may run it, and it takes no address', async () => {
  const [agent, elsewhere] = [await scene.newAgent({ agentCardJson: scene.upstream.card }), await anotherServer()];
  const reader = await scene.newUser('Automation User', 'Auditor');
  expectRefusal(await reader.post(`${agent.path}/test`), 403, 'PERMISSION_MISSING');
  expectRefusal(await scene.admin.post(`${agent.path}/test`, { endpointUrl: elsewhere.origin }), 400, 'INVALID_INPUT');
  expect([...receivedBy(scene.upstream), ...receivedBy(elsewhere)]).toEqual([]);
});

test('a card that names a new origin is not followed there', async () => {
  const [agent, elsewhere] = [await scene.newAgent(KEY), await anotherServer()];
  let connections = 0;
  elsewhere.server.on('connection', () => connections++);
  scene.upstream.card = elsewhere.card;
  expect([stepIn(await walk(agent), 'card').outcome, connections]).toEqual(['warning', 0]);
});

test('a credential that cannot be obtained fails its step, and nothing is sent', async () => {
  const headers = [{ name: 'X-Key', value: '%ASSETS/Missing%' }];
  const result = await walk(await scene.newAgent({ agentCardJson: scene.upstream.card, headers }));
  expect(outcomes(result)).toContain('credential failed, version 1.0 skipped, version 0.3 skipped, card skipped');
  expect(stepIn(result, 'credential').fix).toContain('Missing');
  expect(receivedBy(scene.upstream)).toEqual([]);
});

test.each([
  ['refuses the version', (_, response) => rpcError(response, -32009), 'failed', 'refuses A2A 1.0'],
  [
    'speaks the other',
    ({ json }, response) => rpcError(response, json.method === 'GetTask' ? -32601 : -32001),
    'failed',
    'speaks 0.3',
  ],
  ['keeps no tasks', (_, response) => rpcError(response, -32601), 'warning', 'unconfirmed'],
  ['is a web page', (_, response) => response.end('<p>hunter2'), 'failed', 'HTTP 200, and not in JSON-RPC'],
  ['redirects', (_, response) => response.writeHead(307, { location: '/hunter2' }).end(), 'failed', 'HTTP 307'],
  ['never ends', (_, response) => response.write('hunter2'.repeat(20_000)), 'failed', 'not in JSON-RPC'],
  ['is silent', () => {}, 'failed', 'in time'],
  ['is no HTTP server', (_, response) => response.socket.end('SSH-2.0-hunter2\r\n'), 'failed', 'whole HTTP reply'],
])('an endpoint that %s is reported without a word of its own', async (name, onCall, outcome, detail) => {
  const timeouts = name === 'is silent' ? { firstByteMs: 100 } : {};
  const agent = await scene.newAgent({
    agentCardJson: cardFor(`${scene.upstream.origin}/?key=hunter2`, ['1.0']),
    timeouts,
  });
  scene.upstream.onCall = onCall;
  const result = await walk(agent);
  expect(stepIn(result, 'version 1.0')).toMatchObject({ outcome, detail: expect.stringContaining(detail) });
  expect(JSON.stringify(result)).not.toContain('hunter2');
});

test('the command prints each step, and ends with the one that failed and its fix', async () => {
  const cli = commandLine(scene.gateway.url, scene.admin.token, { GATEHOUSE_FOLDER: scene.folder });
  const { slug } = await scene.newAgent();
  expect(await cli.ok(`agent test ${slug}`)).toMatch(/version 0\.3 +passed/);
  await scene.upstream.stop();
  expect(await cli.fails(`agent test ${slug}`)).toMatch(/"tcp" failed\. Nothing listens .* Start the agent/);
});

// Every address here is a listener of the test's own, so even a broken guard would dial nothing else.
test("the gateway's own resolver and guard decide, and what the guard refuses is neither dialled nor shown", async () => {
  const { port } = new URL(scene.upstream.origin);
  let connections = 0;
  scene.upstream.server.on('connection', () => connections++);
  async function resolver(hostname) {
    if (hostname === 'typo.test') throw Object.assign(new Error('no such name'), { code: 'ENOTFOUND' });
    return hostname === 'slow.test' ? new Promise(() => {}) : [{ address: '127.0.0.1', family: 4 }];
  }
  const { admin, folder } = await embedGateway({ allowPrivate: `allowed.test:${port}` }, { resolver });
  const at = async (host, more = {}) =>
    walk(await admin.newAgent(folder, { agentCardJson: cardFor(`http://${host}:${port}/`, ['1.0']), ...more }), admin);

  const refused = await at('private.test');
  expect(outcomes(refused)).toContain('dns passed, guard failed, tcp skipped, tls skipped, credential skipped');
  expect(stepIn(refused, 'guard').fix).toContain(`--allow-private private.test:${port}`);
  expect(JSON.stringify(refused)).not.toContain('127.0.0.1');
  expect(outcomes(await at('127.0.0.1'))).toContain('dns skipped, guard failed, tcp skipped');
  expect(stepIn(await at('typo.test'), 'dns').detail).toContain('unknown');
  expect(stepIn(await at('slow.test', { timeouts: { connectMs: 50 } }), 'dns').detail).toContain('no answer');
  expect(connections).toBe(0);
  expect((await at('allowed.test')).passed).toBe(true);
});
