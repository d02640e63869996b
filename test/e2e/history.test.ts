import { expect, test } from 'vitest';
import { gatehouse } from '../support/gateway.js';
import { expectRefusal, useScene } from '../support/scene.js';

const scene = useScene();

const history = async (query, client = scene.admin) =>
  (await client.get(`/history?${new URLSearchParams(query)}`)).body;
const typesIn = async (query) => (await history(query)).items.map(({ type }) => type);

test('a change is found at once by its subject, its actor, its type and its time, and outlives what it changed', async () => {
  const editor = await scene.newUser('Automation Developer');
  const agent = await scene.newAgent();
  await editor.patch(agent.path, { description: 'Edited' });
  await scene.admin.delete(agent.path);

  const { items } = await history({ subjectId: agent.id });
  expect(items).toMatchObject([
    { type: 'AgentRegistered', revision: 1, actor: { name: 'admin' } },
    {
      type: 'DescriptionChanged',
      revision: 2,
      actor: { id: editor.id, tokenId: editor.tokenId },
      changes: { description: 'Edited' },
    },
    { type: 'AgentRemoved', revision: 3 },
  ]);
  expect(await typesIn({ actorId: editor.id })).toEqual(['DescriptionChanged']);
  expect(await typesIn({ subjectId: agent.id, type: 'AgentRemoved' })).toEqual(['AgentRemoved']);
  expect(await typesIn({ subjectId: agent.id, from: items[2].at })).toContain('AgentRemoved');
  expect(await typesIn({ subjectId: agent.id, to: items[0].at })).toEqual([]);
});

test('pages follow one another without a gap or a repeat', async () => {
  const paged = [];
  for (let page = { nextCursor: '0.0' }; page.nextCursor; paged.push(...page.items))
    page = await history({ limit: 2, cursor: page.nextCursor });
  expect(paged.length).toBeGreaterThan(4);
  expect(paged).toEqual((await history({ limit: 1000 })).items);
  expectRefusal(await scene.admin.get('/history?cursor=made-up'), 400, 'INVALID_INPUT', 'cursor');
});

test("it shows neither a secret, nor its reference, nor a token's hash", async () => {
  const agent = await scene.newAgent({ headers: [{ name: 'X-Key', value: 'hunter2' }] });
  expect((await history({ subjectId: agent.id })).items[0].changes.headers).toMatchObject([
    { name: 'X-Key', value: '****' },
  ]);
  expect(await typesIn({})).toContain('TokenIssued');
  expect(JSON.stringify(await history({ limit: 1000 }))).not.toMatch(/hunter2|[\da-f]{64}/);
});

test("it takes Audit.View for the whole tenant, and shows nothing of another tenant's or the installation's", async () => {
  expectRefusal(await (await scene.newUser('Auditor')).get('/history'), 403, 'PERMISSION_MISSING', 'Audit.View');

  const { adminToken, adminId } = (await scene.admin.post('/tenants', { name: 'other' })).body;
  const other = scene.gateway.as(adminToken, 'default/other');
  const theirs = (await history({}, other)).items;
  expect(theirs.map(({ type }) => type)).toEqual(['FolderCreated', 'UserCreated', 'RolesAssigned', 'TokenIssued']);
  expect(await typesIn({ subjectId: adminId })).toEqual([]);
  expectRefusal(await other.get('/history?of=installation'), 403, 'PERMISSION_MISSING', 'Installation.Manage');
  expect(await typesIn({ of: 'installation' })).toEqual(['OrganizationCreated', 'TenantCreated', 'TenantCreated']);
});

test('each change has its values from before, and a secret is only seen to change', async () => {
  const headers = [
    { name: 'X-Key', value: 'hunter2' },
    { name: 'X-Kept', value: 'hunter3' },
  ];
  const agent = await scene.newAgent({ description: 'One', headers, endpointUrl: 'https://a.example/?key=hunter4' });
  for (const change of [
    { description: 'Two' },
    { headers: [{ name: 'X-Key', value: 'hunter5' }, { name: 'X-Kept' }] },
    { endpointUrl: 'https://a.example/?key=hunter6' },
    { description: 'Three' },
  ])
    await scene.admin.patch(agent.path, change);
  await scene.admin.delete(agent.path);

  // A page of one has none of the earlier events at hand.
  const diffs = [];
  const path = `/folders/${scene.folder}/agents/${agent.id}/history?limit=1&order=newest`;
  for (let page; page?.nextCursor !== null; diffs.unshift(page.items[0].diff))
    page = (await scene.admin.get(page ? `${path}&cursor=${page.nextCursor}` : path)).body;

  const [header, url] = [{ name: 'X-Key', value: '****' }, 'https://a.example/?key=****'];
  expect(diffs.slice(1, -1)).toEqual([
    [{ field: 'description', before: 'One', after: 'Two' }],
    [{ field: 'headers.X-Key', before: header, after: header, secretChanged: true }],
    [{ field: 'endpointUrl', before: url, after: url, secretChanged: true }],
    [{ field: 'description', before: 'Two', after: 'Three' }],
  ]);
  expect(diffs[0]).toContainEqual({ field: 'description', after: 'One' });
  expect(diffs[5]).toContainEqual({ field: 'description', before: 'Three' });
  expect(JSON.stringify(diffs)).not.toContain('hunter');
});

test("a folder's auditor sees its history, members included, and nothing of the same people in another folder", async () => {
  const [auditor, other] = [await scene.newUser('Auditor'), await scene.admin.newFolder()];
  const user = await scene.admin.newUser(other, ['Folder Administrator']);
  const hidden = await scene.admin.newAgent(other, { agentCardJson: scene.upstream.card });
  const member = `/folders/${scene.folder}/members/${user.id}`;
  await scene.admin.put(member, { roles: ['Automation User'] });
  await scene.admin.put(`/folders/${other}/members/${user.id}`, { roles: ['Auditor'] });
  await scene.admin.put(member, { roles: ['Automation Developer'] });
  await scene.admin.delete(member);
  await scene.admin.put(member, { roles: [] });
  await scene.admin.post(`/folders/${scene.folder}/assets`, { name: 'Key', type: 'Secret', value: 'hunter2' });

  const read = (query = '') => auditor.get(`/folders/${scene.folder}/history?${query}`);
  const { body, text } = await read();
  expect(body.items.map(({ type }) => type).join(' ')).toBe(
    'FolderCreated RolesAssigned RolesAssigned RolesAssigned MemberRemoved RolesAssigned AssetCreated',
  );
  expect(text).not.toMatch(new RegExp(`${other}|hunter2|dministrator`));
  expect((await read(`subjectId=${user.id}`)).body.items.map(({ revision, diff }) => [revision, diff])).toEqual([
    [2, [{ field: 'roleIds', after: ['Automation User'] }]],
    [3, [{ field: 'roleIds', before: ['Automation User'], after: ['Automation Developer'] }]],
    [4, [{ field: 'roleIds', before: ['Automation Developer'] }]],
    [5, [{ field: 'roleIds', after: [] }]],
  ]);
  expect((await read(`subjectId=${hidden.id}`)).body.items).toEqual([]);
  expectRefusal(await auditor.get(`/folders/${other}/history`), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await auditor.get(`/folders/${scene.folder}/agents/${hidden.id}/history`), 404, 'AGENT_NOT_FOUND');
  expectRefusal(await auditor.get(`/folders/${scene.folder}/deployments/${hidden.id}/history`), 404, 'NOT_FOUND');
});

test('a deleted folder keeps its history, for those who audit the tenant', async () => {
  const [agent, user] = [await scene.newAgent(), await scene.admin.newUser()];
  await scene.admin.put(`/members/${user.id}`, { roles: ['Automation Developer'] });
  await scene.admin.delete(agent.path);
  await scene.admin.delete(`/folders/${scene.folder}`);

  const { items } = (await scene.admin.get(`/folders/${scene.folder}/history`)).body;
  expect(items.map(({ type }) => type)).toEqual(['FolderCreated', 'AgentRegistered', 'AgentRemoved', 'FolderDeleted']);
  expect((await scene.admin.get(`${agent.path}/history`)).body.items).toEqual(items.slice(1, 3));
  expectRefusal(await user.get(`${agent.path}/history`), 403, 'NO_FOLDER_ACCESS');
});

test('the command lists it', async () => {
  const env = { GATEHOUSE_URL: scene.gateway.url, GATEHOUSE_TOKEN: scene.gateway.adminToken };
  const { stdout } = await gatehouse(['history', '--subject', scene.folder, '--actor', 'admin'], { env });
  expect(stdout).toMatch(
    new RegExp(`^REV .*\\n1 .* admin +FolderCreated +${scene.folder} +(folder-\\w+) +name: "\\1"\\n$`),
  );
});
