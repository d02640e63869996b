import { once } from 'node:events';
import { createServer } from 'node:net';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { apiClient } from '../../support/api.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { cardFor, startMockAgent } from '../../support/mock-agent.js';
import { expectRefusal } from '../../support/scene.js';

// Every address here is a listener of the test's own, so even a broken guard would dial nothing else.
let upstream, port, connections, lookups, answers;
beforeEach(async ({ onTestFinished }) => {
  upstream = await startMockAgent();
  onTestFinished(upstream.stop);
  [port, connections, lookups, answers] = [new URL(upstream.origin).port, 0, [], ['127.0.0.1']];
  upstream.server.on('connection', () => connections++);
  upstream.card = cardFor(`http://agent.test:${port}/rpc`);
});

async function resolver(hostname) {
  lookups.push(hostname);
  return answers.map((address) => ({ address, family: 4 }));
}
const allowing = (allowPrivate) => embedGateway({ allowPrivate }, { resolver });

const registerAt = (host, { admin, folder }) =>
  admin.post(`/folders/${folder}/agents`, { slug: 'weather', agentCardUrl: `http://${host}:${port}` });

test('a card URL at a private address is refused with the flag to add, however it is written', async () => {
  const gateway = await allowing('');
  const spellings = { '127.0.0.1': '127.0.0.1', 2130706433: '127.0.0.1', '[::ffff:127.0.0.1]': '[::ffff:7f00:1]' };
  for (const [written, shown] of Object.entries({ ...spellings, 'agent.test': 'agent.test' })) {
    expectRefusal(await registerAt(written, gateway), 400, 'ADDRESS_GUARDED', `--allow-private ${shown}:${port}`);
  }
  expect(connections).toBe(0);
});

test('a pasted card gets a warning at most, and its calls are refused with the flag in the trace alone', async () => {
  const { admin, folder } = await allowing('');
  const named = await admin.newAgent(folder, { agentCardJson: upstream.card });
  const literal = await admin.newAgent(folder, { agentCardJson: cardFor(upstream.origin) });
  expect(lookups).toEqual([]);
  expect(named.warnings).toEqual([]);
  expect(literal.warnings).toEqual([expect.stringContaining(`--allow-private ${upstream.host}`)]);

  for (const agent of [named, literal]) {
    const { host } = new URL(agent.endpoints[0].url);
    const reply = await call(agent.a2aUrl, admin.token);
    expectRefusal(reply, 502, 'AGENT_GUARDED');
    expect(reply.text).not.toContain(host);
    expect((await admin.get(`/traces?agentId=${agent.id}`)).body.items[0].detail).toContain(`--allow-private ${host}`);
  }
  expect(connections).toBe(0);
});

test('an allowed host and port opens no other name for the same address', async () => {
  const gateway = await allowing(`agent.test:${port}`);
  for (const host of ['alias.test', '127.0.0.1'])
    expectRefusal(await registerAt(host, gateway), 400, 'ADDRESS_GUARDED');
  const { body: agent } = await registerAt('agent.test', gateway);
  expect((await call(agent.a2aUrl, gateway.admin.token)).status).toBe(200);
});

test('an allowance for one tenant, and its open connections, are of no use to another', async () => {
  const gateway = await allowing('default/default=127.0.0.1/32');
  expect((await registerAt('agent.test', gateway)).status).toBe(201);

  const { adminToken } = (await gateway.admin.post('/tenants', { name: 'other' })).body;
  const admin = apiClient(gateway.url, adminToken, 'default/other');
  const folder = await admin.newFolder();
  expectRefusal(await registerAt('agent.test', { admin, folder }), 400, 'ADDRESS_GUARDED');
  const pasted = await admin.newAgent(folder, { agentCardJson: upstream.card });
  expectRefusal(await call(pasted.a2aUrl, adminToken), 502, 'AGENT_GUARDED');
});

// Only Linux has a second loopback address without being set up for it.
test.runIf(process.platform === 'linux')('each DNS answer is checked at the moment that it is dialled', async () => {
  let trespasses = 0;
  const forbidden = createServer((socket) => socket.destroy()).on('connection', () => trespasses++);
  await once(forbidden.listen(port, '127.0.0.2'), 'listening');
  onTestFinished(() => void forbidden.close());
  // Each request then needs a connection of its own.
  upstream.server.on('request', (_, response) => response.setHeader('connection', 'close'));
  const gateway = await allowing('127.0.0.1/32');

  answers = ['127.0.0.2', '127.0.0.1'];
  const { body: agent } = await registerAt('agent.test', gateway);
  expect((await call(agent.a2aUrl, gateway.admin.token)).status).toBe(200);

  answers = ['127.0.0.2'];
  expectRefusal(await call(agent.a2aUrl, gateway.admin.token), 502, 'AGENT_GUARDED');
  const refresh = await gateway.admin.post(`/folders/${gateway.folder}/agents/weather/refresh`);
  expectRefusal(refresh, 502, 'CARD_FETCH_FAILED', '--allow-private');
  expect(trespasses).toBe(0);
});
