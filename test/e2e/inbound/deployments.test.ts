import * as v1 from 'a2a-v1';
import { expect, test } from 'vitest';
import { call, fetchCard } from '../../support/a2a.js';
import { anotherServer } from '../../support/credentials.js';
import { deploy, says, startModel, talk } from '../../support/inbound.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const cardOf = async ({ a2aCardUrl }, version?, { token } = scene.admin) =>
  (await fetchCard(a2aCardUrl, token, version === undefined ? {} : { 'a2a-version': version })).body;
const tryToDeploy = (fields, client = scene.admin) =>
  client.post(`/folders/${scene.folder}/deployments`, { name: 'Helper', ...fields });

test('a deployed agent has an address at once, with its card at each spelling of it', async () => {
  const agent = await deploy(scene.admin, scene.folder, { name: 'Helper', description: 'Helps', version: '2.0.0' });
  expect(agent.a2aUrl).toBe(`${scene.gateway.url}/default/default/agenthub_/a2a/${scene.folder}/${agent.id}/`);
  const bare = agent.a2aUrl.slice(0, -1);
  for (const url of [bare, agent.a2aUrl, agent.a2aCardUrl, `${agent.a2aUrl}/.well-known/agent-card.json`]) {
    expect((await fetchCard(url, scene.admin.token)).body).toMatchObject({
      name: 'Helper',
      description: 'Helps',
      version: '2.0.0',
      url: agent.a2aUrl,
      capabilities: { streaming: true, pushNotifications: false },
      securitySchemes: { gatehouse: { type: 'http', scheme: 'bearer' } },
      defaultInputModes: expect.arrayContaining(['text/plain', '*/*']),
      defaultOutputModes: expect.arrayContaining(['text/plain', '*/*']),
    });
  }
  for (const url of [bare, `${agent.a2aUrl}/`])
    expect((await call(url, scene.admin.token)).body.result.kind).toBe('task');
});

test('the card matches the version exactly, and for any other is one that both versions can read', async () => {
  const agent = await deploy(scene.admin, scene.folder);
  const [older, newer] = [await cardOf(agent, '0.3'), await cardOf(agent, '1.0')];
  expect(Object.keys(older)).not.toContain('supportedInterfaces');
  expect(newer.supportedInterfaces[0]).toEqual({
    url: agent.a2aUrl,
    protocolBinding: 'JSONRPC',
    protocolVersion: '1.0',
  });
  // The SDK drops any field that 1.0 does not have.
  expect(Object.keys(v1.AgentCard.toJSON(v1.AgentCard.fromJSON(newer))).sort()).toEqual(Object.keys(newer).sort());
  for (const version of [undefined, '', '1.0.0', '0.3.0', '2']) {
    expect(await cardOf(agent, version)).toEqual({ ...older, supportedInterfaces: newer.supportedInterfaces });
  }
});

test('a new version keeps the URL and the conversations, and a release that changes nothing records nothing', async () => {
  const agent = await deploy(scene.admin, scene.folder);
  const { id, contextId } = await talk(agent, scene.admin).say('before');
  const before = await fetchCard(agent.a2aCardUrl, scene.admin.token);
  const changes = { name: 'Renamed', version: '1.1.0' };
  const released = (await scene.admin.patch(agent.path, changes)).body;
  expect(released).toMatchObject({ ...changes, a2aUrl: agent.a2aUrl, revision: 3 });
  const after = await fetchCard(agent.a2aCardUrl, scene.admin.token, { 'if-none-match': before.headers.get('etag') });
  expect(after.body).toMatchObject(changes);
  expect((await talk(agent, scene.admin).say('after', { contextId })).id).toBe(id);

  expect((await scene.admin.patch(agent.path, { ...changes, runtime: { kind: 'echo' } })).body.revision).toBe(3);
  expectRefusal(await scene.admin.patch(agent.path, changes, { 'if-match': '"1"' }), 412, 'STALE_REVISION');
  expect((await scene.admin.get(`${agent.path}?revision=1`)).body.name).toBe(agent.name);
});

test('talking takes access to the folder and nothing more, and deploying takes a permission', async () => {
  const agent = await deploy(scene.admin, scene.folder);
  const [member, outsider] = [await scene.newUser(), await scene.admin.newUser()];
  expect((await talk(agent, member).say('hi')).status.state).toBe('input-required');
  expect((await cardOf(agent, '0.3', member)).name).toBe(agent.name);
  for (const reach of [call, fetchCard]) {
    expectRefusal(await reach(agent.a2aUrl, outsider.token), 403, 'NO_FOLDER_ACCESS');
    expectRefusal(await reach(agent.a2aUrl, 'unknown'), 401, 'TOKEN_INVALID');
  }
  const elsewhere = agent.a2aUrl.replace(scene.folder, await scene.admin.newFolder());
  expectRefusal(await call(elsewhere, scene.admin.token), 404, 'DEPLOYMENT_NOT_FOUND');

  const user = await scene.newUser('Automation User');
  expectRefusal(
    await tryToDeploy({ runtime: { kind: 'echo' } }, user),
    403,
    'PERMISSION_MISSING',
    'Deployments.Create',
  );
  expectRefusal(await user.patch(agent.path, { version: '2' }), 403, 'PERMISSION_MISSING');
  expectRefusal(await user.delete(agent.path), 403, 'PERMISSION_MISSING');
});

test('a removed agent is gone, and until then its folder cannot go', async () => {
  const agent = await deploy(scene.admin, scene.folder);
  expectRefusal(await scene.admin.delete(`/folders/${scene.folder}`), 409, 'FOLDER_NOT_EMPTY');
  expect((await scene.admin.delete(agent.path)).status).toBe(204);
  expectRefusal(await call(agent.a2aUrl, scene.admin.token), 404, 'DEPLOYMENT_NOT_FOUND');
  expect((await scene.admin.delete(`/folders/${scene.folder}`)).status).toBe(204);
});

test('concurrent deployments of one name give one agent', async () => {
  const replies = await Promise.all(Array.from({ length: 10 }, () => tryToDeploy({ runtime: { kind: 'echo' } })));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, ...Array(9).fill(409)]);
});

test('a deployment that cannot work is refused, naming the field', async () => {
  const model = { kind: 'openai', baseUrl: 'https://model.invalid/v1', model: 'm' };
  const cases = [
    [{ runtime: { kind: 'openai', model: 'm' } }, 'runtime.baseUrl is required'],
    [{ runtime: { ...model, baseUrl: 'https://user:pw@model.invalid' } }, 'runtime.baseUrl must not hold a user'],
    [{ runtime: { ...model, apiKey: '****' } }, 'runtime.apiKey is a mask'],
    [{ runtime: { ...model, apiKey: 'two\nlines' } }, 'runtime.apiKey must be'],
    [{ runtime: { kind: 'echo', model: 'm' } }, 'runtime.model is not a field'],
    [{ runtime: { kind: 'service', name: 'nobody' } }, '--runtime-services'],
    [{ runtime: { kind: 'service', name: 'mine', baseUrl: model.baseUrl } }, 'runtime.baseUrl is not a field'],
    [{ runtime: model, tools: ['nobody'] }, 'tools[0] must be the slug'],
  ];
  for (const [fields, words] of cases) expectRefusal(await tryToDeploy(fields), 400, 'INVALID_INPUT', words);
  expectRefusal(
    await tryToDeploy({ runtime: { ...model, baseUrl: `${scene.gateway.url}/v1` } }),
    400,
    'ADDRESS_IS_GATEWAY',
  );
});

test("a model's key is sealed, masked and kept, and moves only for someone who knows it", async () => {
  const [model, other] = [await startModel(), await anotherServer()];
  const [keeper, developer] = [
    await scene.newUser('Automation Developer'),
    await scene.newUser('Automation Developer'),
  ];
  const runtime = { ...model.runtime, baseUrl: `${model.origin}/v1?key=query-marker`, apiKey: 'key-marker' };
  const agent = await deploy(keeper, scene.folder, { runtime });
  expect(agent.runtime).toMatchObject({ apiKey: '****', baseUrl: `${model.origin}/v1?key=****` });
  expect((await (await scene.newUser('Automation User')).get(agent.path)).body.runtime).toEqual({ kind: 'openai' });

  expect((await developer.patch(agent.path, { runtime: { ...agent.runtime, model: 'newer' } })).status).toBe(200);
  model.script.push(says('Hello'));
  await talk(agent, developer).say('hi');
  expect(model.calls).toMatchObject([
    {
      url: '/v1/chat/completions?key=query-marker',
      headers: { authorization: 'Bearer key-marker' },
      json: { model: 'newer' },
    },
  ]);

  const moved = { runtime: { kind: 'openai', baseUrl: other.origin } };
  expectRefusal(await developer.patch(agent.path, moved), 403, 'MODEL_KEY_WOULD_MOVE', other.origin);
  expect((await keeper.patch(agent.path, moved)).status).toBe(200);
  const history = await scene.admin.get(`/history?subjectId=${agent.id}`);
  for (const seen of [await scene.gateway.stored(), scene.gateway.output, history.text]) {
    for (const secret of ['key-marker', 'query-marker']) expect(seen.includes(secret)).toBe(false);
  }
});
