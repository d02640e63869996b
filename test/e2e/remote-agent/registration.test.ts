import { describe, expect, test } from 'vitest';
import { call, fetchCard } from '../../support/a2a.js';
import { cardFor } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const paste = (fields = {}) => scene.register({ agentCardJson: scene.upstream.card, ...fields });

describe('a pasted card', () => {
  test('wins over a URL, which is neither fetched nor kept', async () => {
    const agent = await scene.newAgent({ agentCardJson: `\ufeff${JSON.stringify(scene.upstream.card)}` });
    expect(agent).toMatchObject({ revision: 1, agentCardUrl: null, warnings: [] });
    expectRefusal(await scene.admin.post(`${agent.path}/refresh`), 409, 'CARD_HAS_NO_URL');
    expect(scene.upstream.gets).toEqual([]);
    expect((await call(agent.a2aUrl, scene.admin.token)).status).toBe(200);
  });

  test("fills in a missing name and description, without the agent's host", async () => {
    const agentCardJson = { url: 'https://agent.example', name: 'Weather\nagent', description: 'At agent.example' };
    const { body: filled } = await paste({ agentCardJson, name: undefined });
    expect(filled).toMatchObject({ name: 'Weather agent', description: `At ${new URL(scene.gateway.url).host}` });

    const given = { name: 'Mine', description: 'As given' };
    expect((await paste({ agentCardJson, ...given })).body).toMatchObject(given);
  });

  test('is refused if it has no JSON-RPC endpoint, saying what it offers', async () => {
    const agentCardJson = { url: 'https://agent.example', preferredTransport: 'GRPC' };
    expectRefusal(await paste({ agentCardJson }), 400, 'CARD_UNUSABLE', 'GRPC');
    expectRefusal(await scene.register({}), 400, 'INVALID_INPUT', 'agentCardUrl or agentCardJson');
    expect(await scene.agents()).toEqual([]);
  });
});

describe('slugs and names', () => {
  test.each(['Weather', 'a_b', 'a/b', '..', '', 'a'.repeat(65)])('"%s" is no slug', async (slug) => {
    expectRefusal(await paste({ slug }), 400, 'INVALID_INPUT', 'slug must be');
  });

  test('a slug never changes', async () => {
    const agent = await scene.newAgent();
    expectRefusal(await scene.admin.patch(agent.path, { slug: 'other' }), 400, 'INVALID_INPUT', 'slug');
  });

  test.each([
    [{ slug: 'contested' }, 'SLUG_TAKEN'],
    [{ name: 'Contested' }, 'NAME_TAKEN'],
  ])('twenty registrations of %j at once give exactly one agent', async (fields, code) => {
    // No card is sent until all have asked for it, so each has passed every early check.
    const [waiting, { onGet }] = [[], scene.upstream];
    scene.upstream.onGet = (...exchange) => waiting.push(exchange) === 20 && waiting.forEach((each) => onGet(...each));
    const register = () => scene.register({ agentCardUrl: scene.upstream.cardUrl, ...fields });
    const [winner, ...losers] = (await Promise.all(Array.from({ length: 20 }, register))).sort(
      (a, b) => a.status - b.status,
    );

    for (const reply of losers) expectRefusal(reply, 409, code);
    expect(await scene.agents()).toMatchObject([{ id: winner.body.id }]);
  });

  test('another folder may use both', async () => {
    const fields = { slug: 'weather', name: 'Weather', agentCardJson: scene.upstream.card };
    const agents = [await scene.newAgent(fields), await scene.admin.newAgent(await scene.admin.newFolder(), fields)];
    expect(agents[0].a2aUrl).not.toBe(agents[1].a2aUrl);
  });

  test('a slug that is used again is a new agent, with none of the old headers or history', async () => {
    const old = await scene.newAgent({ slug: 'weather', headers: [{ name: 'X-Key', value: 'old' }] });
    expect((await scene.admin.delete(old.path)).status).toBe(204);
    expectRefusal(await scene.admin.get(old.path), 404, 'AGENT_NOT_FOUND');
    expectRefusal(await call(old.a2aUrl, scene.admin.token), 404, 'AGENT_NOT_FOUND');

    const agent = await scene.newAgent({ slug: 'weather' });
    await call(agent.a2aUrl, scene.admin.token);
    expect(agent.id).not.toBe(old.id);
    expect(scene.upstream.calls[0].headers).not.toHaveProperty('x-key');
    expect((await scene.admin.get(`${agent.path}/history`)).body.items).toMatchObject([{ revision: 1 }]);
  });
});

describe('addresses', () => {
  test('endpointUrl overrides the one in the card, until it is lifted', async () => {
    const agent = await scene.newAgent({ endpointUrl: `${scene.upstream.origin}/real?key=1` });
    await call(agent.a2aUrl, scene.admin.token);
    await scene.admin.patch(agent.path, { endpointUrl: null });
    await call(agent.a2aUrl, scene.admin.token);
    expect(scene.upstream.calls.map(({ url }) => url)).toEqual(['/real?key=1', '/rpc']);
  });

  test.each([
    ['holds a password', () => `http://user:pass@${scene.upstream.host}/`, /INVALID_INPUT|CARD_UNUSABLE/],
    ["is the gateway's own", () => `${scene.gateway.url}/default/default/agenthub_/a2a/x`, /ADDRESS_IS_GATEWAY/],
  ])('one that %s is refused wherever it stands', async (_, urlOf, code) => {
    const [url, { card }] = [urlOf(), scene.upstream];
    const agent = await scene.newAgent();
    scene.upstream.card = cardFor(url);
    const replies = [
      await scene.register({ agentCardUrl: url }),
      await scene.register({ agentCardJson: cardFor(url) }),
      await scene.register({ agentCardJson: card, endpointUrl: url }),
      await scene.admin.patch(agent.path, { endpointUrl: url }),
      await scene.admin.post(`${agent.path}/refresh`),
    ];
    for (const reply of replies)
      expect(reply).toMatchObject({ status: 400, body: { code: expect.stringMatching(code) } });
  });

  test('a card may name the gateway only while an override stands', async () => {
    const agentCardJson = cardFor(`${scene.gateway.url}/rpc`);
    const agent = await scene.newAgent({ endpointUrl: scene.upstream.origin });
    expect((await scene.admin.patch(agent.path, { agentCardJson })).status).toBe(200);
    expectRefusal(await scene.admin.patch(agent.path, { endpointUrl: null }), 400, 'ADDRESS_IS_GATEWAY');
  });
});

test('an inactive agent is neither called nor described, until it is switched on', async () => {
  const agent = await scene.newAgent({ isActive: false });
  expectRefusal(await call(agent.a2aUrl, scene.admin.token), 400, 'AGENT_INACTIVE');
  expectRefusal(await fetchCard(agent.a2aUrl, scene.admin.token), 400, 'AGENT_INACTIVE');
  await scene.admin.patch(agent.path, { isActive: true });
  expect((await call(agent.a2aUrl, scene.admin.token)).status).toBe(200);
});

test('every change is in the history, and one that changes nothing is not', async () => {
  const agent = await scene.newAgent();
  const changes = {
    name: 'Renamed',
    agentCardJson: { ...scene.upstream.card, version: '2' },
    endpointUrl: `${scene.upstream.origin}/v2?key=1`,
    headers: [{ name: 'X-Key', value: 'new' }],
    extraMethods: ['b', 'a'],
    timeouts: { idleMs: 5000, connectMs: 1000 },
  };
  const reordered = { extraMethods: ['a', 'b'], timeouts: { connectMs: 1000, idleMs: 5000 } };
  await scene.admin.post(`${agent.path}/refresh`);
  for (const body of [{}, changes, { ...changes, ...reordered }]) {
    expect((await scene.admin.patch(agent.path, body)).status).toBe(200);
  }

  const { items } = (await scene.admin.get(`${agent.path}/history`)).body;
  expect(items.map(({ revision, type }) => `${revision} ${type}`)).toEqual([
    '1 AgentRegistered',
    '2 AgentRenamed',
    '3 EndpointOverridden',
    '4 CardReplaced',
    '5 HeadersChanged',
    '6 ExtraMethodsChanged',
    '7 TimeoutsChanged',
  ]);
  expect(items[1]).toMatchObject({ actor: { name: 'admin' }, changes: { name: 'Renamed' } });
});

test('only editors and auditors see upstream addresses and the card as published', async () => {
  scene.upstream.card = cardFor('https://agent.example/rpc');
  const agent = await scene.newAgent();
  for (const role of ['Automation Developer', 'Auditor']) {
    const { body } = await (await scene.newUser(role)).get(agent.path);
    expect(body).toMatchObject({ agentCardUrl: scene.upstream.cardUrl, publishedCard: scene.upstream.card });
  }

  const user = await scene.newUser('Automation User');
  const [one, all] = [await user.get(agent.path), await user.get(`/folders/${scene.folder}/agents`)];
  expect(one.body.card.supportedInterfaces[0].url).toBe(agent.a2aUrl);
  expect(all.body.items).toHaveLength(1);
  for (const hidden of ['agent.example', scene.upstream.origin]) expect(one.text + all.text).not.toContain(hidden);
});
