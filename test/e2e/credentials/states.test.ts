import { beforeEach, describe, expect, test } from 'vitest';
import { call, callEachNode } from '../../support/a2a.js';
import {
  attach,
  authorize,
  configurationOf,
  header,
  newConnection,
  receivedBy,
  sentOnCall,
  startOAuthServer,
  startTokenEndpoint,
} from '../../support/credentials.js';
import { sendJson } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
let user, tokens, agent;
beforeEach(async () => {
  [user, tokens] = [await scene.newUser('Automation User'), await startTokenEndpoint()];
  agent = await scene.newAgent({
    agentCardJson: scene.upstream.card,
    headers: [header('Authorization', 'Bearer fallback')],
  });
});

const state = async () => (await user.get(configurationOf(agent, user))).body.state;

async function useAsDefault(terms = tokens.client(), folder = scene.folder) {
  const connection = await newConnection(scene.admin, folder, terms);
  expect((await scene.admin.patch(agent.path, { connectionId: connection.id })).status).toBe(200);
  return connection;
}

async function useAsOwn(terms = tokens.client('own'), folder = scene.folder) {
  const connection = await newConnection(user, folder, { ...terms, personal: true });
  expect((await attach(user, agent, connection)).status).toBe(200);
  return connection;
}

async function expectCallToFail(code, cause) {
  for (const reply of await callEachNode(scene.gateway, agent, user.token)) expectRefusal(reply, 502, code, cause);
  expect(receivedBy(scene.upstream)).toEqual([]);
}

const refuseClient = () => (tokens.onCall = (_, response) => sendJson(response, { error: 'invalid_client' }, 401));

test('with no connection at all, a user requires authentication', async () => {
  expect(await state()).toBe('RequiresAuthentication');
});

test.each([useAsDefault, useAsOwn])('a working connection is active, until the agent is switched off', async (use) => {
  await use();
  expect(await state()).toBe('Active');
  await scene.admin.patch(agent.path, { isActive: false });
  expect(await state()).toBe('Inactive');
});

describe('a broken default connection is unavailable, and no header stands in for it', () => {
  test.each([
    ['disabled', ({ path }) => scene.admin.patch(path, { isEnabled: false })],
    ['removed', ({ path }) => scene.admin.delete(path)],
    ['invalid_client', refuseClient],
    ['could not be reached', () => tokens.stop()],
  ])('%s', async (cause, breakIt) => {
    await breakIt(await useAsDefault());
    await expectCallToFail('CONNECTION_UNAVAILABLE', cause);
    expect(await state()).toBe('Unavailable');
  });

  test('never authorized', async () => {
    await useAsDefault((await startOAuthServer()).userClient);
    await expectCallToFail('CONNECTION_NEEDS_AUTHORIZATION', 'must be authorized');
    expect(await state()).toBe('Unavailable');
  });

  test('its folder deleted, though a token is cached', async () => {
    const folder = await scene.admin.newFolder();
    await useAsDefault(tokens.client(), folder);
    await sentOnCall(scene.upstream, agent, user);
    scene.upstream.calls.length = 0;
    expect((await scene.admin.delete(`/folders/${folder}`)).status).toBe(204);
    await expectCallToFail('CONNECTION_UNAVAILABLE', 'its folder has been deleted');
    expect(await state()).toBe('Unavailable');
  });
});

describe("a broken connection of one's own does not fall through to the default", () => {
  test.each([
    ['disabled', 'Inactive', ({ path }) => user.patch(path, { isEnabled: false })],
    ['removed', 'RequiresAuthentication', ({ path }) => user.delete(path)],
    ['invalid_client', 'RequiresAuthentication', refuseClient],
  ])('%s: %s', async (cause, expected, breakIt) => {
    await useAsDefault((await startOAuthServer()).client);
    await breakIt(await useAsOwn());
    await expectCallToFail('CONNECTION_UNAVAILABLE', cause);
    expect(await state()).toBe(expected);
  });

  test('not authorized yet', async () => {
    await useAsDefault();
    const connection = await useAsOwn((await startOAuthServer()).userClient);
    await expectCallToFail('CONNECTION_NEEDS_AUTHORIZATION', 'must be authorized');
    expect(await state()).toBe('RequiresAuthentication');
    await authorize(user, connection);
    expect(await state()).toBe('Active');
  });

  test('in a folder that one has left', async () => {
    const folder = await scene.admin.newFolder();
    await scene.admin.put(`/folders/${folder}/members/${user.id}`, { roles: ['Automation User'] });
    await useAsOwn(tokens.client(), folder);
    await scene.admin.delete(`/folders/${folder}/members/${user.id}`);
    await expectCallToFail('CONNECTION_UNAVAILABLE', 'access to its folder');
  });
});

test('an administrator sees that someone has a connection, not which, and may detach it; another user may do neither', async () => {
  await useAsOwn();
  const [path, other] = [configurationOf(agent, user), await scene.newUser('Automation User')];
  expectRefusal(await other.get(path), 403, 'PERMISSION_MISSING');
  expectRefusal(await other.delete(path), 403, 'PERMISSION_MISSING', 'Connections.Manage');
  expect((await scene.admin.get(`${agent.path}/user-configurations`)).body.items).toMatchObject([
    { identityId: user.id, source: 'own', state: 'Active', connectionId: null, connectionName: null },
  ]);
  expect((await scene.admin.delete(path)).status).toBe(204);
  expect((await sentOnCall(scene.upstream, agent, user)).authorization).toBe('Bearer fallback');
  expect((await scene.admin.get(agent.path)).body.revision).toBe(1);
});

test.each([
  [{ clientSecret: undefined }, 'clientSecret is required'],
  [{ clientSecret: '****' }, 'clientSecret is a mask'],
  [{ externalId: 'x' }, 'externalId is not a field'],
  [{ tokenUrl: 'https://ada:hunter2@provider.example' }, 'user name or password'],
  [{ kind: 'authorization-code', authorizationUrl: 'javascript:hunter2' }, 'authorizationUrl must be an http'],
])('a connection with %j is refused', async (fields, problem) => {
  const body = { name: 'Bad', kind: 'client-credentials', ...tokens.client(), ...fields };
  const reply = await scene.admin.post(`/folders/${scene.folder}/connections`, body);
  expectRefusal(reply, 400, 'INVALID_INPUT', problem);
  expect(reply.text).not.toContain('hunter2');
});

test('a change to a connection that changes nothing records nothing, and callers see none of its addresses', async () => {
  const terms = { ...tokens.client(), tokenUrl: `${tokens.origin}/token?key=k`, scope: 'a b' };
  const { path, tokenUrl, clientSecret } = await useAsDefault(terms);
  for (const same of [terms, { tokenUrl, clientSecret }])
    expect((await scene.admin.patch(path, same)).body.revision).toBe(1);
  await tokens.stop();
  expect((await call(agent.a2aUrl, user.token)).text + (await user.get(path)).text).not.toContain(tokens.host);
  expect((await scene.admin.get(path)).body).toMatchObject({
    state: 'Failing',
    problem: expect.stringContaining(tokens.host),
  });
});
