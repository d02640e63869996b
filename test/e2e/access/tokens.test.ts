import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { replyOf } from '../../support/api.js';
import { call, fetchCard } from '../../support/a2a.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();

/** What a token gets from the management API, from a card and from a call. */
const everywhere = (token, agent) =>
  Promise.all([scene.gateway.as(token).get('/me'), fetchCard(agent.a2aCardUrl, token), call(agent.a2aUrl, token)]);

async function expectShutOut(token, agent, code) {
  for (const reply of await everywhere(token, agent)) {
    expectRefusal(reply, 401, code);
    expect(reply.headers.get('www-authenticate')).toMatch(/^Bearer /);
    expect(reply.text).not.toContain(token);
  }
}

async function expectLetIn(token, agent) {
  expect((await everywhere(token, agent)).map(({ status }) => status)).toEqual([200, 200, 200]);
}

test('an unknown token opens nothing', async () => {
  await expectShutOut('gth_made-up', await scene.newAgent(), 'TOKEN_INVALID');
  expect(scene.upstream.calls).toEqual([]);
});

test('cards are never public, and a token counts only as a bearer token', async () => {
  const { a2aCardUrl } = await scene.newAgent();
  const { token } = scene.admin;
  for (const headers of [{}, { authorization: `Basic ${token}` }, { authorization: token }]) {
    const reply = await replyOf(await fetch(`${a2aCardUrl}?access_token=${token}`, { headers }));
    expectRefusal(reply, 401, 'TOKEN_MISSING');
    expect(reply.headers.get('www-authenticate')).not.toContain('resource_metadata');
  }
});

test.each([
  [401, async () => 'gth_made-up'],
  [403, async () => (await scene.newUser()).token],
])('a %i is answered before the body has been sent', async (status, tokenOf) => {
  const agent = await scene.newAgent();
  const headers = { authorization: `Bearer ${await tokenOf()}`, 'content-type': 'application/json' };
  for (const url of [agent.a2aUrl, `${scene.gateway.url}/default/default/api/v1/folders`]) {
    const unfinished = request(url, { method: 'POST', headers });
    unfinished.write('{');
    const [response] = await once(unfinished, 'response');
    unfinished.destroy();
    expect(response.statusCode).toBe(status);
  }
});

test('a token is shown once, and is listed with whoever issued it', async () => {
  const user = await scene.newUser();
  const { id: adminId } = (await scene.admin.get('/me')).body;
  const own = await user.post(`/users/${user.id}/tokens`, { name: 'laptop', expiresAt: '2999-01-01T02:00:00+02:00' });
  expect(own).toMatchObject({ status: 201, body: { expiresAt: '2999-01-01T00:00:00.000Z' } });
  expect(own.headers.get('cache-control')).toBe('no-store');

  const listed = await user.get(`/users/${user.id}/tokens`);
  expect(listed.body.items).toMatchObject([{ issuedBy: adminId }, { name: 'laptop', issuedBy: user.id }]);
  expect(listed.text).not.toContain(own.body.token);
});

test('a revoked token is refused from the next request on, and its siblings are not', async () => {
  const [agent, user] = [await scene.newAgent(), await scene.newUser('Automation User')];
  const { body: other } = await user.post(`/users/${user.id}/tokens`, { name: 'other' });
  await expectLetIn(other.token, agent);

  expect((await user.delete(`/users/${user.id}/tokens/${other.id}`)).status).toBe(204);
  await expectShutOut(other.token, agent, 'TOKEN_INVALID');
  await expectLetIn(user.token, agent);
});

test("a disabled user's tokens are refused until the user is enabled", async () => {
  const [agent, user] = [await scene.newAgent(), await scene.newUser('Automation User')];
  await scene.admin.patch(`/users/${user.id}`, { isActive: false });
  await expectShutOut(user.token, agent, 'IDENTITY_DISABLED');
  await scene.admin.patch(`/users/${user.id}`, { isActive: true });
  await expectLetIn(user.token, agent);
});

test("even a folder's administrator cannot list, issue or revoke another's tokens", async () => {
  const [boss, user] = [await scene.newUser('Folder Administrator'), await scene.newUser()];
  const tokens = `/users/${user.id}/tokens`;
  const replies = [boss.get(tokens), boss.post(tokens, { name: 'mine' }), boss.delete(`${tokens}/${user.tokenId}`)];
  for (const reply of await Promise.all(replies)) expectRefusal(reply, 403, 'PERMISSION_MISSING', 'Tenant.Manage');
  expectRefusal(await boss.delete(`/users/${boss.id}/tokens/${user.tokenId}`), 404, 'NOT_FOUND');
});

test("a tenant's administrator cannot issue a token for the installation's", async () => {
  const deputy = await scene.newUser();
  await scene.admin.put(`/members/${deputy.id}`, { roles: ['Administrator'] });
  const { id } = (await scene.admin.get('/me')).body;
  const reply = await deputy.post(`/users/${id}/tokens`, { name: 'mine' });
  expectRefusal(reply, 403, 'GRANT_EXCEEDS_OWN', 'Installation.Manage');
});

test('events and traces name the token that was used, and who issued it', async () => {
  const developer = await scene.newUser('Automation Developer');
  const { id: tokenIssuedBy } = (await scene.admin.get('/me')).body;
  const agent = await scene.newAgent({}, developer);
  await call(agent.a2aUrl, developer.token);

  const used = { tokenId: developer.tokenId, tokenIssuedBy };
  expect((await developer.get(`${agent.path}/history`)).body.items).toMatchObject([{ actor: used }]);
  expect((await developer.get(`/traces?agentId=${agent.id}`)).body.items).toMatchObject([used]);
});
