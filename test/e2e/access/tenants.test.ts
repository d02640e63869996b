import { describe, expect, test } from 'vitest';
import { call, fetchCard } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();

async function newTenant(organization = 'default', name = unique('tenant')) {
  const { body } = await scene.admin.post('/tenants', { organization, name });
  return { ...scene.gateway.as(body.adminToken, `${organization}/${name}`), id: body.adminId, name };
}

test('a new tenant has a Shared folder and an administrator of its own, who does not run the installation', async () => {
  const tenant = await newTenant();
  expect((await tenant.get('/me')).body).toMatchObject({ name: 'admin', roles: ['Administrator'] });
  expect((await tenant.get('/folders')).body.items).toMatchObject([{ name: 'Shared' }]);
  expectRefusal(await tenant.get('/tenants'), 403, 'PERMISSION_MISSING', 'Installation.Manage');
  const promotion = await tenant.put(`/members/${tenant.id}`, {
    roles: ['Administrator', 'Installation Administrator'],
  });
  expectRefusal(promotion, 403, 'GRANT_EXCEEDS_OWN');
});

test('creating a tenant again gives no second token, even at the same moment', async () => {
  const name = unique('tenant');
  const replies = await Promise.all([1, 2, 3].map(() => scene.admin.post('/tenants', { name })));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
});

test('a token of another tenant or organization is refused', async () => {
  const agent = await scene.newAgent();
  await scene.admin.post('/organizations', { name: 'acme' });
  for (const { token } of [await newTenant(), await newTenant('acme', 'default')]) {
    expectRefusal(await scene.gateway.as(token).get('/me'), 401, 'TOKEN_FOR_OTHER_TENANT');
    expectRefusal(await fetchCard(agent.a2aUrl, token), 401, 'TOKEN_FOR_OTHER_TENANT');
    expectRefusal(await call(agent.a2aUrl, token), 401, 'TOKEN_FOR_OTHER_TENANT');
  }
});

test("another tenant's folders, agents and users do not exist under one's own URL", async () => {
  const [agent, user, tenant] = [await scene.newAgent(), await scene.newUser(), await newTenant()];
  const url = agent.a2aUrl.replace('/default/default/', `/default/${tenant.name}/`);
  expectRefusal(await tenant.get(agent.path), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await call(url, tenant.token), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await tenant.post(`/users/${user.id}/tokens`, { name: 'mine' }), 404, 'NOT_FOUND');
  expectRefusal(await tenant.put(`/members/${user.id}`, { roles: [] }), 404, 'NOT_FOUND');
});

test('two administrators who step down at the same moment leave one', async () => {
  const first = await newTenant();
  const second = await first.newUser();
  await first.put(`/members/${second.id}`, { roles: ['Administrator'] });
  const replies = await Promise.all([
    first.delete(`/members/${first.id}`),
    second.patch(`/users/${second.id}`, { isActive: false }),
  ]);
  expect(replies.filter(({ status }) => status >= 300)).toMatchObject([
    { status: 409, body: { code: 'LAST_ADMINISTRATOR' } },
  ]);
});

describe('gatehouse recover', () => {
  const recover = (...flags) => scene.gateway.offline(['recover', ...flags]);

  test('is refused while the server runs', async () => {
    expect(await recover()).toMatchObject({ code: 1, stdout: '' });
  });

  test('gives a new token to an administrator who has lost theirs, and leaves the revoked one revoked', async () => {
    const tenant = await newTenant();
    const { tokenId } = (await tenant.get('/me')).body;
    await tenant.delete(`/users/${tenant.id}/tokens/${tokenId}`);

    await scene.gateway.kill();
    const [lost, rescue] = [await recover('--tenant', tenant.name), await recover('--user', 'rescuer')];
    const unknown = await recover('--tenant', 'nowhere');
    await scene.gateway.start();

    const recovered = scene.gateway.as(lost.stdout.trim(), `default/${tenant.name}`);
    expect((await recovered.get('/me')).body).toMatchObject({ id: tenant.id, roles: ['Administrator'] });
    expect((await recovered.get(`/users/${tenant.id}/tokens`)).body.items).toMatchObject([{ name: 'recovery' }]);
    expectRefusal(await tenant.get('/me'), 401, 'TOKEN_INVALID');
    expect((await scene.gateway.as(rescue.stdout.trim()).get('/me')).body).toMatchObject({
      name: 'rescuer',
      roles: ['Administrator', 'Installation Administrator'],
    });
    expect(unknown).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no such tenant') });
  });
});
