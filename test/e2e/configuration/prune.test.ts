import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { inShared, useBed } from './bed.js';

const bed = useBed();

const NOTHING = { members: [], assets: [], connections: [], agents: [], deployments: [] };
const ADMIN = { user: 'admin', roles: ['Administrator'] };
const agent = (more = {}) => ({ slug: 'a', agentCardJson: bed.mock.card, ...more });

const full = () => ({
  roles: [{ name: 'Caller', permissions: ['MCPServers.View'] }],
  users: [{ name: 'admin' }, { name: 'ada' }],
  applications: [{ name: 'billing' }],
  relays: [{ name: 'plant', folders: ['Shared'] }],
  folders: [
    { name: 'Empty', members: [{ user: 'ada', roles: ['Caller'] }] },
    {
      name: 'Shared',
      members: [{ user: 'ada', roles: ['Caller'] }],
      assets: [{ name: 'Key', type: 'Text', value: 'x' }],
      connections: [
        {
          name: 'crm',
          kind: 'client-credentials',
          tokenUrl: bed.mock.origin,
          clientId: 'x',
          clientSecret: { env: 'KEY' },
        },
      ],
      agents: [agent({ relay: 'plant', connection: 'crm', headers: [{ name: 'X-Key', value: '%ASSETS/Key%' }] })],
      deployments: [{ name: 'Echo', runtime: { kind: 'echo' }, tools: ['a'] }],
    },
  ],
});
const emptied = (lists = NOTHING) => ({
  roles: [],
  users: [],
  applications: [],
  members: [],
  relays: [],
  ...inShared(lists),
});

async function filledTenant() {
  const tenant = await bed.newTenant();
  await tenant.apply(full(), { KEY: 'x' });
  return tenant;
}

test('nothing is removed without --prune, and with it the plan says what goes', async () => {
  const tenant = await filledTenant();
  const events = await tenant.events();
  expect(await tenant.apply(emptied())).toMatch(/left alone without --prune: agent Shared\/a, .*\nNothing to change/);
  const plan = await tenant.apply(emptied(), {}, '--prune', '--dry-run');
  expect(plan).toContain('- deployment Shared/Echo (erases its key and all of its conversations');
  expect(plan).toContain('- user ada (is disabled');
  expect(await tenant.events()).toBe(events);

  expect(await tenant.apply(emptied(), {}, '--prune')).toContain('removed 10.');
  expect(parse((await tenant.export()).stdout)).toEqual({
    ...emptied({ ...NOTHING, groupMappings: [] }),
    users: [{ name: 'ada', isActive: false }, { name: 'admin' }],
    applications: [{ name: 'billing', isActive: false }],
    members: [ADMIN],
    groupMappings: [],
  });
});

test('a list that is left out, a folder that is not empty, and all that they use, stay', async () => {
  const tenant = await filledTenant();
  const said = await tenant.apply(emptied({ ...NOTHING, deployments: undefined }), {}, '--prune');
  expect(said).toContain('The agent Shared/a stays, since the deployment Shared/Echo uses it.');
  for (const what of ['asset Shared/Key', 'connection Shared/crm', 'relay plant']) {
    expect(said).toContain(`The ${what} stays, since the agent Shared/a uses it.`);
  }
  expect(await tenant.apply({ folders: [] }, {}, '--prune')).toMatch(/The folder Shared stays.*\nNothing to change/);
});

test('headers, guardrails and keys are removed only by --prune too', async () => {
  const tenant = await bed.newTenant();
  const runtime = { kind: 'openai', baseUrl: bed.mock.origin, model: 'm' };
  const guardrails = [{ name: 'cards', check: 'pii', action: 'block' }];
  await tenant.apply(
    inShared({
      agents: [agent({ headers: [{ name: 'X-Team', value: 'blue' }], guardrails })],
      deployments: [{ name: 'd', runtime: { ...runtime, apiKey: { env: 'KEY' } } }],
    }),
    { KEY: 'x' },
  );
  await tenant.apply(inShared({ agents: [agent()] }), {}, '--prune');
  expect(await tenant.agent('a')).toMatchObject({ headers: [{ name: 'X-Team' }], guardrails });

  const bare = inShared({
    agents: [agent({ tasks: 'shared', headers: [], guardrails: [] })],
    deployments: [{ name: 'd', version: '2', runtime }],
  });
  const apiKey = async () =>
    (await tenant.api.get(`${await tenant.folder()}/deployments`)).body.items[0].runtime.apiKey;
  expect(await tenant.apply(bare)).toContain('guardrail cards of agent Shared/a, header X-Team of agent Shared/a');
  expect((await tenant.sent('a')).headers['x-team']).toBe('blue');
  expect([(await tenant.agent('a')).guardrails.length, await apiKey()]).toEqual([1, '****']);
  await tenant.apply(bare, {}, '--prune');
  expect([await tenant.agent('a'), await apiKey()]).toMatchObject([{ headers: [], guardrails: [] }, null]);
});

test('a connection stays if an agent in a hidden folder may use it', async () => {
  const tenant = await filledTenant();
  const user = await tenant.api.newUser((await tenant.folder()).split('/')[2], ['Folder Administrator']);
  const said = await tenant.as(user).apply(inShared({ deployments: [], agents: [], connections: [] }), {}, '--prune');
  expect(said).toContain('The connection Shared/crm stays, since you cannot see whether an agent of another folder');
  expect((await tenant.api.get(`${await tenant.folder()}/connections`)).body.items).toHaveLength(1);
});

test('an administrator is never locked out, though another one remains', async () => {
  const tenant = await bed.newTenant();
  const other = { users: [{ name: 'ada' }], members: [{ user: 'ada', roles: ['Administrator'] }] };
  await tenant.apply(other);
  const said = await tenant.apply(other, {}, '--prune');
  expect(said).toMatch(/The member admin in the tenant stays.*\n.*The user admin stays, since apply takes no access/);
  for (const file of [
    { members: [{ ...ADMIN, roles: ['Auditor'] }] },
    { users: [{ name: 'admin', isActive: false }] },
  ]) {
    expect(await tenant.refuses(file)).toContain('apply takes no access from whoever runs it');
  }
  expect((await tenant.api.get('/me')).body.roles).toEqual(['Administrator']);
});

test('nor is someone whose access comes from a group, by a custom role', async () => {
  const tenant = await bed.newTenant('one');
  const role = { name: 'Platform', permissions: ['Tenant.Manage', 'Members.View'] };
  await tenant.apply({ roles: [role], groupMappings: [{ group: 'platform', roles: ['Platform'] }] });
  const person = tenant.as({ token: await bed.issuer.token({ groups: ['platform'] }) });
  expect(await person.apply({ roles: [], groupMappings: [] }, {}, '--prune')).toMatch(
    /group platform .* stays[^]*Nothing to/,
  );
  expect(await person.refuses({ roles: [{ ...role, permissions: ['Members.View'] }] })).toContain('You hold the role');
  expect(
    await person.refuses({ users: [{ name: 'ada' }], members: [{ user: 'ada', roles: ['Administrator'] }] }),
  ).toContain('which you do not hold in the tenant. Nothing was changed.');
});
