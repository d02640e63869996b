import { expect, test } from 'vitest';
import { call } from '../../support/a2a.js';
import {
  anotherServer,
  attach,
  header,
  newAsset,
  newConnection,
  sentOnCall,
  startOAuthServer,
} from '../../support/credentials.js';
import { cardFor, sendJson } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const rollBack = (agent, body = {}, who = scene.admin, headers = {}) =>
  who.post(`${agent.path}/rollback`, { revision: 1, ...body }, headers);
const edit = async (agent, changes, who = scene.admin) =>
  expect((await who.patch(agent.path, changes)).status).toBe(200);
const historyOf = async (agent) =>
  (await scene.admin.get(`${agent.path}/history`)).body.items.map(({ id, type, changes }) => ({ id, type, changes }));

test('a rollback brings back the settings and the card as new events, fetching nothing', async () => {
  const { path, ...first } = await scene.newAgent({ guardrails: [{ name: 'pii', check: 'pii', action: 'block' }] });
  const agentCardJson = { ...scene.upstream.card, version: '2.0.0' };
  const changes = {
    name: 'Other',
    guardrails: [],
    rateLimits: { perAgent: { requests: 1 } },
    tasks: 'shared',
    isActive: false,
  };
  await edit({ path }, { ...changes, agentCardJson });
  const [before, fetches] = [await historyOf({ path }), scene.upstream.gets.length];

  const { body } = await rollBack({ path });
  expect(body).toEqual({ ...first, revision: 14, updatedAt: body.updatedAt });
  const after = await historyOf({ path });
  expect(after.slice(0, before.length)).toEqual(before);
  expect(after.at(-1)).toMatchObject({ type: 'AgentRolledBack', changes: { toRevision: 1 } });
  expect([(await rollBack({ path })).body.revision, scene.upstream.gets.length]).toEqual([14, fetches]);
});

test('it needs the permission, a revision that exists, a free name and a current If-Match', async () => {
  const agent = await scene.newAgent();
  await edit(agent, { name: 'Renamed' });
  expectRefusal(await rollBack(agent, {}, await scene.newUser('Automation User')), 403, 'PERMISSION_MISSING');
  expectRefusal(await rollBack(agent, { revision: 3 }), 404, 'NOT_FOUND', 'revision');
  expectRefusal(await rollBack(agent, {}, scene.admin, { 'if-match': '"1"' }), 412, 'STALE_REVISION');
  await scene.newAgent({ name: agent.name });
  expectRefusal(await rollBack(agent), 409, 'NAME_TAKEN');
});

test('no old header value, query or key comes back, and the reply says what is missing', async () => {
  const [{ upstream, admin }, service] = [scene, await anotherServer()];
  service.onCall = (_, response) => sendJson(response, { flagged: false });
  const asset = await newAsset(admin, scene.folder);
  const hook = (name, apiKey) => ({
    name,
    check: 'hook',
    action: 'block',
    url: `${service.origin}/${name}?code=${apiKey}`,
    apiKey,
  });
  const agent = await scene.newAgent({
    agentCardJson: cardFor(`${upstream.origin}/rpc?code=old`),
    headers: [header('X-Rotated', 'old'), header('X-Removed', 'old'), header('X-Asset', asset.reference)],
    guardrails: [hook('rotated', 'old'), hook('removed', 'old')],
  });
  await edit(agent, {
    agentCardJson: cardFor(`${upstream.origin}/v2?code=new`),
    headers: [header('X-Rotated', 'new'), header('X-Added', 'new')],
    guardrails: [hook('rotated', 'new')],
  });

  const { warnings } = (await rollBack(agent)).body;
  expect(warnings.join('\n')).toMatch(
    /endpoint is left out[^]*X-Rotated keeps[^]*X-Removed is left out[^]*apiKey of the guardrail "removed" is left/,
  );
  const sent = await sentOnCall(upstream, agent, admin);
  expect(['x-rotated', 'x-removed', 'x-added', 'x-asset'].map((name) => sent[name])).toEqual([
    'new',
    undefined,
    undefined,
    asset.value,
  ]);
  expect(upstream.calls.at(-1).url).toBe('/rpc');
  expect(service.calls.map(({ url, headers }) => [url, headers.authorization]).sort()).toEqual([
    ['/removed', undefined],
    ['/rotated?code=new', 'Bearer new'],
  ]);
});

test('a move of the credentials needs confirming, and someone who knows them', async () => {
  const [ada, bob, home] = [
    await scene.newUser('Automation Developer'),
    await scene.newUser('Automation Developer'),
    await anotherServer(),
  ];
  const agent = await scene.newAgent({ agentCardJson: scene.upstream.card, headers: [header('X-Key', 'of-bob')] }, bob);
  await edit(agent, { endpointUrl: home.origin, headers: [header('X-Key', 'of-ada')] }, ada);

  expectRefusal(await rollBack(agent, {}, ada), 409, 'ORIGIN_UNCONFIRMED', home.origin, scene.upstream.origin);
  expectRefusal(await rollBack(agent, { confirmOrigin: true }, bob), 403, 'SECRET_WOULD_MOVE', 'X-Key');
  await call(agent.a2aUrl, bob.token);
  expect([home.calls.length, scene.upstream.calls.length]).toEqual([1, 0]);
  expect((await rollBack(agent, { confirmOrigin: scene.upstream.origin }, ada)).status).toBe(200);
  expect((await sentOnCall(scene.upstream, agent, bob))['x-key']).toBe('of-ada');
});

test('an old approval of an asset or a connection does not come back with it', async () => {
  const [bob, oauth] = [await scene.newUser('Automation Developer'), await startOAuthServer()];
  const [asset, connection] = [
    await newAsset(scene.admin, scene.folder),
    await newConnection(scene.admin, scene.folder, oauth.client),
  ];
  const withAsset = await scene.newAgent({ headers: [header('X-Key', asset.reference)] });
  const connected = await scene.newAgent({ connectionId: connection.id });
  for (const agent of [withAsset, connected]) {
    await edit(agent, { headers: [], connectionId: null });
    expectRefusal(await rollBack(agent, {}, bob), 403, 'SECRET_WOULD_MOVE');
  }
  expect((await rollBack(connected)).body.connectionId).toBe(connection.id);
  await edit(connected, { connectionId: null });
  await scene.admin.delete(connection.path);
  expect((await rollBack(connected)).body).toMatchObject({
    connectionId: null,
    warnings: [expect.stringContaining('is gone')],
  });
});

test("a rollback that moves the agent detaches callers' own connections, once confirmed", async () => {
  const [oauth, home] = [await startOAuthServer(), await anotherServer()];
  const [agent, ada] = [await scene.newAgent(), await scene.newUser('Automation User')];
  await edit(agent, { endpointUrl: home.origin });
  const own = await newConnection(ada, scene.folder, { ...oauth.client, personal: true });
  expect((await attach(ada, agent, own)).status).toBe(200);
  expectRefusal(await rollBack(agent), 409, 'ORIGIN_UNCONFIRMED');
  await rollBack(agent, { confirmOrigin: true });
  expect((await sentOnCall(scene.upstream, agent, ada)).authorization).toBeUndefined();
});
