import { afterAll, expect, test } from 'vitest';
import { AUDIENCE, startIssuer } from '../../support/issuer.js';
import { expectRefusal, useScene } from '../../support/scene.js';
import { aMomentBetween } from './moments.js';

const issuer = await startIssuer();
afterAll(issuer.stop);
const scene = useScene({ flags: { 'oidc-issuer': issuer.url, 'oidc-audience': AUDIENCE } });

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

test('two revisions or times are compared field by field, and their cards by what they say', async () => {
  const cardWith = (description) => ({ ...scene.upstream.card, skills: [{ id: 'rain', name: 'Rain', description }] });
  const unborn = await aMomentBetween();
  const agent = await scene.newAgent({ agentCardJson: cardWith('Today'), headers: [{ name: 'X-Key', value: 'one' }] });
  const then = await aMomentBetween();
  await scene.admin.patch(agent.path, { agentCardJson: cardWith('Tomorrow'), isActive: false });
  await scene.admin.patch(agent.path, { isActive: true, headers: [{ name: 'X-Key', value: 'two' }] });
  const compare = async (query) => (await scene.admin.get(`${agent.path}/diff?${query}`)).body;

  const header = { name: 'X-Key', value: '****' };
  expect(await compare(`from=${then}`)).toEqual({
    fromRevision: 1,
    toRevision: 5,
    omitted: 0,
    diff: [
      { field: 'headers.X-Key', before: header, after: header, secretChanged: true },
      { field: 'card.skills.rain.description', before: 'Today', after: 'Tomorrow' },
    ],
  });
  expect((await compare(`from=1&to=${then}`)).diff).toEqual([]);
  expect(await compare(`from=${unborn}&to=1`)).toMatchObject({
    fromRevision: null,
    diff: expect.arrayContaining([{ field: 'slug', after: agent.slug }]),
  });
});

test('so are deployments and members', async () => {
  const [folder, user] = [`/folders/${scene.folder}`, await scene.newUser('Auditor')];
  const runtime = { kind: 'openai', baseUrl: 'https://model.example/v1', model: 'small', apiKey: 'hunter2' };
  const { id } = (await scene.admin.post(`${folder}/deployments`, { name: 'Helper', runtime })).body;
  await scene.admin.patch(`${folder}/deployments/${id}`, {
    runtime: { ...runtime, model: 'large', apiKey: 'hunter3' },
  });
  await scene.admin.put(`${folder}/members/${user.id}`, { roles: ['Auditor', 'Automation User'] });

  expect((await user.get(`${folder}/deployments/${id}/diff?from=1`)).body.diff).toEqual([
    { field: 'runtime.model', before: 'small', after: 'large' },
    { field: 'runtime.apiKey.value', before: '****', after: '****', secretChanged: true },
  ]);
  expect((await user.get(`${folder}/members/diff?from=1`)).body).toMatchObject({
    toRevision: 2,
    diff: [{ field: `member ${user.name} (${user.id})`, before: ['Auditor'], after: ['Auditor', 'Automation User'] }],
  });
});

test('callers are listed with each role that let them in: in the folder, for the tenant, or through a group', async () => {
  const [agent, folder] = [await scene.newAgent(), `/folders/${scene.folder}`];
  const { id } = (await scene.admin.post(`${folder}/deployments`, { name: 'Echo', runtime: { kind: 'echo' } })).body;
  const [direct, bare] = [await scene.newUser('Auditor', 'Automation User'), await scene.newUser()];
  const mapping = (
    await scene.admin.put(`${folder}/group-mappings`, { group: 'staff', roles: ['Automation Developer'] })
  ).body;
  await scene.gateway.as(await issuer.token({ groups: ['staff'], preferred_username: 'Zoë' })).get('/me');
  const then = await aMomentBetween();
  await scene.admin.delete(`${folder}/group-mappings/${mapping.id}`);
  await scene.admin.patch(agent.path, { isActive: false });

  const throughGroup = { role: 'Automation Developer', scope: 'folder', issuer: issuer.url, group: 'staff' };
  const waysTo = async (path) => {
    const { items, groups } = (await direct.get(`${path}/callers?at=${then}`)).body;
    return { ...Object.fromEntries(items.map(({ name, through }) => [name, through])), groups };
  };
  expect(await waysTo(agent.path)).toEqual({
    admin: [{ role: 'Administrator', scope: 'tenant' }],
    [direct.name]: [{ role: 'Automation User', scope: 'folder' }],
    Zoë: [throughGroup],
    groups: [throughGroup],
  });
  expect((await waysTo(`${folder}/deployments/${id}`))[bare.name]).toEqual([{ role: null, scope: 'folder' }]);
  expect((await direct.get(`${agent.path}/callers`)).body).toMatchObject({ isActive: false, items: [], groups: [] });
});
