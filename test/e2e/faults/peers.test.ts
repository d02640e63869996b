import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { codeOf } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { eventually } from '../../support/call-bed.js';
import { AGENT_FAULTS, FORGED, messageOf, outcomeOf, startFaultyAgent } from '../../support/faults.js';
import { CALLER_FAULTS, statusesFor } from '../../support/faulty-callers.js';
import { startGateway } from '../../support/gateway.js';
import { deploy, talk } from '../../support/inbound.js';
import { cardFor } from '../../support/mock-agent.js';
import { rawConnection } from '../../support/wire.js';

let gateway, upstream, folder, alice, agent, deployment;
beforeAll(async () => {
  const flags = { 'first-byte-timeout': '4s', 'idle-timeout': '4s', 'request-timeout': '4s', 'connect-timeout': '4s' };
  [gateway, upstream] = await Promise.all([startGateway({ flags }), startFaultyAgent()]);
  folder = await gateway.admin.newFolder();
  alice = await gateway.admin.newUser(folder);
  agent = await gateway.admin.newAgent(folder, { agentCardJson: cardFor(upstream.origin) });
  deployment = await deploy(gateway.admin, folder, {
    runtime: { kind: 'openai', baseUrl: upstream.origin, model: 'm' },
  });
});
afterAll(() => Promise.all([gateway.stop(), upstream.stop()]));

/** All at once, since many of them wait for a timeout. */
const eachOf = async (faults, run) =>
  Object.fromEntries(
    await Promise.all(Object.entries(faults).map(async ([name, [act]]) => [name, await run(name, act)])),
  );
const expectedOf = (faults) => eachOf(faults, (name) => faults[name][1]);

describe.concurrent('whatever fault', () => {
  test('an agent commits, its caller is told how the call ended, and the next call gets its own reply', async () => {
    const endings = await eachOf(AGENT_FAULTS, async (name) => {
      const { ending } = await outcomeOf(agent.a2aUrl, alice.token, messageOf(`<${name}>`));
      const next = await outcomeOf(agent.a2aUrl, alice.token, messageOf('hi'));
      expect(next.text).not.toContain(FORGED);
      return ending;
    });
    expect(endings).toEqual(await expectedOf(AGENT_FAULTS));
  });

  test('a model commits, the turn fails and says so', async () => {
    const states = await eachOf(
      AGENT_FAULTS,
      async (name) => (await talk(deployment, alice).say(`<${name}>`)).status.state,
    );
    expect(states).toEqual(await eachOf(AGENT_FAULTS, () => 'failed'));
  });

  test("a card's server commits, the registration is refused", async () => {
    await eachOf(AGENT_FAULTS, async (name) => {
      const fields = { slug: unique('agent'), agentCardUrl: `${upstream.origin}/<${name}>.json` };
      const reply = await gateway.admin.post(`/folders/${folder}/agents`, fields);
      expect(['CARD_FETCH_FAILED', 'CARD_UNUSABLE'], name).toContain(codeOf(reply));
    });
  });

  test.each([
    ['a remote agent', () => agent.a2aUrl],
    ['a deployed agent', () => deployment.a2aUrl],
  ])('a caller of %s commits, it is answered if it is still there, and its connection is closed', async (_, url) => {
    const statuses = await eachOf(CALLER_FAULTS, (_, act) => statusesFor(act, url(), alice.token));
    expect(statuses).toEqual(await expectedOf(CALLER_FAULTS));
  });
});

test('a hundred pipelined requests are answered, and a flood of them loses its connection', async () => {
  const answered = async (count) => {
    const connection = await rawConnection(gateway.url);
    connection.socket.write(
      `${'GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n'.repeat(count - 1)}GET /healthz HTTP/1.0\r\n\r\n`,
    );
    await connection.closed;
    return connection.text.split('200 OK').length - 1;
  };
  expect(await answered(100)).toBe(100);
  expect(await answered(1000)).toBeLessThan(1000);
});

test('a body in thousands of chunks arrives whole', async () => {
  const text = 'x'.repeat(5000);
  const chunks = `${messageOf(text).replace(/./g, '1\r\n$&\r\n')}0\r\n\r\n`;
  const send = (socket, head) => socket.write(head('transfer-encoding: chunked', 'connection: close') + chunks);
  expect(await statusesFor(send, agent.a2aUrl, alice.token)).toBe('200');
});

test('afterwards no call is open, no connection to the agent is left, and no bug was met', async () => {
  await eventually(async () => (await gateway.admin.get('/status')).body.openCalls).toBe(0);
  await eventually(upstream.connections).toBe(0);
  expect(gateway.output).not.toMatch(/"level":50|Warning/);
  expect((await outcomeOf(agent.a2aUrl, alice.token, messageOf('hi'))).ending).toBe('200 whole');
});
