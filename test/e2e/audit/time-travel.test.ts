import { expect, test } from 'vitest';
import { aMomentBetween } from './moments.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();

test('an agent is shown as it was at each revision and time, also once it is removed and its slug is taken', async () => {
  const unborn = await aMomentBetween();
  const card = { ...scene.upstream.card, url: 'https://agent.example/rpc?key=hunter2', supportedInterfaces: undefined };
  const { path, ...first } = await scene.newAgent({ agentCardJson: card, headers: [{ name: 'X-Key', value: 'one' }] });
  const between = await aMomentBetween();
  const second = (await scene.admin.patch(path, { description: 'Edited' })).body;
  const auditor = await scene.newUser('Auditor');
  const at = async (query, where = path) => (await auditor.get(`${where}?${query}`)).body;

  expect([await at('revision=1'), await at(`at=${between}`), await at('revision=2')]).toEqual([first, first, second]);
  expectRefusal(await auditor.get(`${path}?revision=3`), 404, 'NOT_FOUND', 'revision');
  expectRefusal(await auditor.get(`${path}?at=${unborn}`), 404, 'AGENT_NOT_FOUND');

  await scene.admin.delete(path);
  const gone = await aMomentBetween();
  const heir = await scene.newAgent({ slug: first.slug });
  await scene.newAgent({ slug: first.id });
  expect(await at(`at=${between}`)).toEqual(first);
  expect(await at('revision=2', path.replace(first.slug, first.id))).toEqual(second);
  expect((await at('revision=1')).id).toBe(heir.id);
  expectRefusal(await auditor.get(`${path}?at=${gone}`), 404, 'AGENT_NOT_FOUND');
});

test.each([
  ['revision=0', 'revision must be'],
  ['revision=1.5', 'revision must be'],
  ['at=2030-01-31T09:00', 'with its zone'],
  ['revision=1&at=2030-01-31', 'not both'],
])('%s is refused with its cause', async (query, cause) => {
  expectRefusal(await scene.admin.get(`${(await scene.newAgent()).path}?${query}`), 400, 'INVALID_INPUT', cause);
});

test('the past is not for those who may only call, nor for the auditor of another folder', async () => {
  const [agent, caller] = [await scene.newAgent(), await scene.newUser('Automation User')];
  expectRefusal(await caller.get(`${agent.path}?revision=1`), 403, 'PERMISSION_MISSING', 'Audit.View');

  const elsewhere = await scene.admin.newFolder();
  const stranger = await scene.admin.newUser(elsewhere, ['Auditor']);
  expectRefusal(await stranger.get(`${agent.path}?revision=1`), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await stranger.get(`/folders/${elsewhere}/agents/${agent.id}?revision=1`), 404, 'AGENT_NOT_FOUND');
});

test("a folder's members are listed as they were, and outlive it for the tenant's auditors alone", async () => {
  const members = `/folders/${scene.folder}/members`;
  const [own, user] = [await scene.newUser('Auditor'), await scene.newUser('Automation User')];
  const then = await aMomentBetween();
  await scene.admin.put(`${members}/${user.id}`, { roles: [] });
  const rolesAt = async (client, query) =>
    (await client.get(`${members}?${query}`)).body.items.map(({ roles }) => roles);
  expect(await rolesAt(own, `at=${then}`)).toEqual([['Auditor'], ['Automation User']]);
  expect(await rolesAt(own, 'revision=1')).toEqual([['Auditor']]);
  expect(await rolesAt(own, 'revision=3')).toEqual([['Auditor'], []]);
  expectRefusal(await own.get(`${members}?revision=4`), 404, 'NOT_FOUND', 'revision');

  await scene.admin.delete(`/folders/${scene.folder}`);
  const whole = await scene.admin.newUser();
  await scene.admin.put(`/members/${whole.id}`, { roles: ['Auditor'] });
  expect(await rolesAt(whole, `at=${then}`)).toEqual([['Auditor'], ['Automation User']]);
  expectRefusal(await whole.get(members), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await own.get(`${members}?at=${then}`), 403, 'NO_FOLDER_ACCESS');

  const { adminToken } = (await scene.admin.post('/tenants', { name: 'other' })).body;
  const foreign = scene.gateway.as(adminToken, 'default/other');
  expectRefusal(await foreign.get(`${members}?at=${then}`), 403, 'NO_FOLDER_ACCESS');
});
