import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { PERMISSIONS } from '../../../src/domain/access/permissions.js';
import { call, fetchCard } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { sendJson } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();

/** A user with a custom role of these permissions, held for the whole tenant. */
async function holderOf(permissions) {
  const [name, user] = [unique('role'), await scene.admin.newUser()];
  await scene.admin.post('/roles', { name, permissions });
  await scene.admin.put(`/members/${user.id}`, { roles: [name] });
  return { ...user, role: name };
}

test.each([
  ['POST /folders/F/agents', 'MCPServers.Create'],
  ['GET /folders/F/agents', 'MCPServers.View MCPServers.Edit Audit.View'],
  ['GET /folders/F/agents/x', 'MCPServers.View MCPServers.Edit Audit.View'],
  ['PATCH /folders/F/agents/x', 'MCPServers.Edit'],
  ['POST /folders/F/agents/x/refresh', 'MCPServers.Edit'],
  ['DELETE /folders/F/agents/x', 'MCPServers.Delete'],
  ['GET /folders/F/agents/x/history', 'Audit.View MCPServers.Edit'],
  ['GET /folders/F/members', 'Members.View'],
  ['PUT /folders/F/members/x', 'Members.Edit Members.Create'],
  ['DELETE /folders/F/members/x', 'Members.Delete'],
  ['GET /members', 'Members.View Tenant.Manage'],
  ['GET /users', 'Members.View Tenant.Manage'],
  ['GET /traces', 'Traces.View'],
  ...['POST /folders', 'PATCH /folders/F', 'DELETE /folders/F', 'POST /users', 'PATCH /users/x']
    .concat('POST /roles', 'PATCH /roles/x', 'DELETE /roles/x', 'PUT /members/x', 'DELETE /members/x')
    .map((request) => [request, 'Tenant.Manage']),
  ...['GET /organizations', 'POST /organizations', 'GET /tenants', 'POST /tenants', 'GET /status'].map((request) => [
    request,
    'Installation.Manage',
  ]),
])('%s takes one of %s, and no other permission will do', async (request, anyOf) => {
  const [method, path] = request.replace('/F', `/${scene.folder}`).split(' ');
  const needed = anyOf.split(' ');
  const user = await holderOf(PERMISSIONS.filter((permission) => !needed.includes(permission)));
  expectRefusal(await user[method.toLowerCase()](path), 403, 'PERMISSION_MISSING', needed[0]);

  for (const permission of needed) {
    await scene.admin.patch(`/roles/${user.role}`, { permissions: [permission] });
    expect([200, 204, 400, 404]).toContain((await user[method.toLowerCase()](path)).status);
  }
});

test('reading a card takes access to the folder, and calling takes MCPServers.View as well', async () => {
  const [agent, user] = [await scene.newAgent(), await scene.newUser('Automation User')];
  const member = `/folders/${scene.folder}/members/${user.id}`;
  expect((await call(agent.a2aUrl, user.token)).status).toBe(200);

  await scene.admin.put(member, { roles: [] });
  expectRefusal(await call(agent.a2aUrl, user.token), 403, 'PERMISSION_MISSING', 'MCPServers.View');
  expect((await fetchCard(agent.a2aCardUrl, user.token)).status).toBe(200);

  await scene.admin.delete(member);
  expectRefusal(await fetchCard(agent.a2aCardUrl, user.token), 403, 'NO_FOLDER_ACCESS');
  expect(scene.upstream.calls).toHaveLength(1);
});

test('a change is refused if its permission is lost while the card is being fetched', async () => {
  const developer = await scene.newUser('Automation Developer');
  scene.upstream.onGet = async (_, response) => {
    await scene.admin.put(`/folders/${scene.folder}/members/${developer.id}`, { roles: [] });
    sendJson(response, scene.upstream.card);
  };
  expectRefusal(await scene.register({ agentCardUrl: scene.upstream.cardUrl }, developer), 403, 'PERMISSION_MISSING');
  expect(await scene.agents()).toEqual([]);
});

describe('a hidden folder', () => {
  test('gets the answers that a missing one does', async () => {
    const [agent, outsider] = [await scene.newAgent(), await scene.admin.newUser()];
    const answersFor = async (key) => {
      const url = agent.a2aUrl.replace(scene.folder, key);
      const replies = await Promise.all([
        outsider.get(`/folders/${key}`),
        outsider.get(agent.path.replace(scene.folder, key)),
        outsider.get(`/folders?cursor=${key}`),
        fetchCard(url, outsider.token),
        call(url, outsider.token),
      ]);
      return replies.map(({ status, text }) => [status, text.replace(/"traceId":"\w+"/, '')]);
    };
    const hidden = await answersFor(scene.folder);
    expect(hidden.map(([status]) => status)).toEqual([403, 403, 400, 403, 403]);
    expect(hidden).toEqual(await answersFor(randomUUID()));
  });

  test('is not listed', async () => {
    const member = await scene.newUser();
    expect((await member.get('/folders')).body).toMatchObject({ items: [{ key: scene.folder }], nextCursor: null });
  });
});

test('no word in place of a folder key makes a folder route act on the tenant', async () => {
  const [user, victim] = [await holderOf(['Members.Delete', 'MCPServers.Create']), await holderOf([])];
  const registration = { slug: 'stray', agentCardJson: scene.upstream.card };
  expectRefusal(await user.delete(`/folders/tenant/members/${victim.id}`), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await user.post('/folders/tenant/agents', registration), 403, 'NO_FOLDER_ACCESS');
});

test('a folder key is read in either letter case', async () => {
  const agent = await scene.newAgent();
  const inCapitals = (text) => text.replace(scene.folder, scene.folder.toUpperCase());
  expect((await scene.admin.get(inCapitals(agent.path))).body.a2aUrl).toBe(agent.a2aUrl);
  expect((await fetchCard(inCapitals(agent.a2aUrl), scene.admin.token)).status).toBe(200);
});

test('a folder is deleted only once it holds no agents', async () => {
  const [agent, folder] = [await scene.newAgent(), `/folders/${scene.folder}`];
  expectRefusal(await scene.admin.delete(folder), 409, 'FOLDER_NOT_EMPTY');
  await scene.admin.delete(agent.path);
  expect((await scene.admin.delete(folder)).status).toBe(204);
  expectRefusal(await scene.admin.get(folder), 403, 'NO_FOLDER_ACCESS');
});
