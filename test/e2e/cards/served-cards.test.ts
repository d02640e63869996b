import { describe, expect, test } from 'vitest';
import { call, fetchCard, rpc, V1 } from '../../support/a2a.js';
import { cardFor, sendJson } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';
import { expectServedAt } from '../../support/served-cards.js';

const scene = useScene();
const cardOf = (agent, headers = {}) => fetchCard(agent.a2aCardUrl, scene.admin.token, headers);
const offering = (...versions) => scene.newAgent({ agentCardJson: cardFor(scene.upstream.origin, versions) });

test("an agent's URL ends in a slash, and works with none, one or two", async () => {
  const agent = await scene.newAgent({ slug: 'weather' });
  const base = `${scene.gateway.url}/default/default/agenthub_/a2a/remote/${scene.folder}/weather`;
  expect(agent).toMatchObject({ a2aUrl: `${base}/`, a2aCardUrl: `${base}/.well-known/agent-card.json` });

  for (const end of ['', '/', '//', '/.well-known/agent-card.json', '//.well-known/agent-card.json']) {
    expect((await fetchCard(base + end, scene.admin.token)).body.url).toBe(`${base}/`);
  }
  for (const end of ['', '/', '//']) expect((await call(base + end, scene.admin.token)).status).toBe(200);
  expectRefusal(await fetchCard(`${base}/.well-known/agent.json`, scene.admin.token), 404, 'NOT_FOUND');
});

describe('versions', () => {
  test.each([
    [undefined, '0.3'],
    ['', '0.3'],
    ['0.3', '0.3'],
    ['1.0', '1.0'],
    ['1.0.2', '1.0'],
  ])('A2A-Version %j gets the %s card', async (asked, version) => {
    const agent = await offering('0.3', '1.0');
    const { body } = await cardOf(agent, asked === undefined ? {} : { 'a2a-version': asked });
    await expectServedAt(agent.a2aUrl, body, version);
  });

  test.each([[['0.3']], [['1.0']], [['1.0', '0.3']]])(
    'the 1.0 card of an agent with %j lists just that',
    async (has) => {
      const { body } = await cardOf(await offering(...has), V1);
      expect(body.supportedInterfaces.map(({ protocolVersion }) => protocolVersion)).toEqual(has);
    },
  );

  test('one that the agent lacks is refused, naming what it offers', async () => {
    const reply = await cardOf(await offering('1.0'));
    expectRefusal(reply, 400, 'VERSION_NOT_SUPPORTED', 'version 0.3', 'offers 1.0:');
    expect(reply.body.error.code).toBe(-32009);
    expectRefusal(
      await cardOf(await offering('0.3'), { 'a2a-version': '2.0' }),
      400,
      'VERSION_NOT_SUPPORTED',
      'offers 0.3:',
    );
  });
});

test('a card is cached privately, per version, until it changes', async () => {
  const agent = await scene.newAgent();
  const { headers } = await cardOf(agent);
  expect(headers.get('cache-control')).toContain('private');
  expect(headers.get('vary')).toBe('A2A-Version, Authorization');

  const cached = { 'if-none-match': headers.get('etag') };
  expect((await cardOf(agent, cached)).status).toBe(304);
  expect((await cardOf(agent, { ...cached, ...V1 })).status).toBe(200);
  expect((await fetchCard(agent.a2aCardUrl, 'no token', cached)).status).toBe(401);

  await scene.admin.patch(agent.path, { pushNotifications: false });
  expect((await cardOf(agent, cached)).body.capabilities.pushNotifications).toBe(false);
});

test.each([
  ['0.3', 'agent/getAuthenticatedExtendedCard'],
  ['1.0', 'GetExtendedAgentCard'],
])('the extended card of %s is served like any other', async (version, method) => {
  const agentCardJson = cardFor('https://published.example');
  const agent = await scene.newAgent({ agentCardJson, endpointUrl: scene.upstream.origin });
  const result = {
    ...cardFor('https://extended.example'),
    description: 'More, at published.example and extended.example',
    securitySchemes: { own: { type: 'apiKey', in: 'header', name: 'X-Key' } },
    signatures: [{ protected: 'a', signature: 'b' }],
  };
  scene.upstream.onCall = ({ json }, response) => sendJson(response, { jsonrpc: '2.0', id: json.id, result });

  const reply = await call(agent.a2aUrl, scene.admin.token, rpc(method, {}), { 'a2a-version': version });
  await expectServedAt(agent.a2aUrl, reply.body.result, version);
  expect(reply.body.result.description).toMatch(/^More/);
  expect(reply.text).not.toContain('.example');
});
