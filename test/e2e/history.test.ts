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

test('the command lists it', async () => {
  const env = { GATEHOUSE_URL: scene.gateway.url, GATEHOUSE_TOKEN: scene.gateway.adminToken };
  const { stdout } = await gatehouse(['history', '--subject', scene.folder, '--actor', 'admin'], { env });
  expect(stdout).toMatch(new RegExp(`^AT .*\\n\\S+.* admin +FolderCreated +${scene.folder} +1 +folder-\\w+\\n$`));
});
