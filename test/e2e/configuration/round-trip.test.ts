import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { exchangeSecret } from '../../support/api.js';
import { eventually } from '../../support/call-bed.js';
import { BIN, gatehouse } from '../../support/gateway.js';
import { cardFor, sendJson } from '../../support/mock-agent.js';
import { background } from '../../support/relay.js';
import { inShared, useBed } from './bed.js';

const bed = useBed();

const ODD_TEXT = ' no\r\n“quoted” \u202e\u0085 # : - \n';

const everything = ({ mock, issuer }) => ({
  roles: [{ name: 'Caller', permissions: ['MCPServers.View', 'Assets.View'] }],
  users: [{ name: 'no' }, { name: '007', isActive: false }],
  applications: [{ name: 'billing' }],
  members: [{ user: 'no', roles: ['Auditor'] }],
  groupMappings: [{ group: 'auditors', roles: ['Auditor'] }],
  relays: [{ name: 'plant', folders: ['Customer Support'] }],
  folders: [
    {
      name: 'Shared',
      connections: [
        {
          name: 'crm',
          kind: 'client-credentials',
          tokenUrl: { url: `${issuer.url}/token`, query: { env: 'QUERY' } },
          clientId: '0123',
          clientSecret: { env: 'KEY' },
          scope: 'read',
        },
        {
          name: 'mail',
          kind: 'authorization-code',
          tokenUrl: `${issuer.url}/token`,
          authorizationUrl: `${issuer.url}/authorize?prompt=consent`,
          clientId: 'mail',
          isEnabled: false,
        },
      ],
    },
    {
      name: 'Customer Support',
      members: [
        { application: 'billing', roles: ['caller'] },
        { user: '007', roles: [] },
      ],
      groupMappings: [{ group: 'support', roles: ['Automation User'] }],
      assets: [
        { name: 'Key', type: 'Secret', value: { env: 'KEY' }, description: ODD_TEXT },
        { name: 'Login', type: 'Credential', value: { username: 'service', password: { env: 'KEY' } } },
        { name: 'Retries', type: 'Integer', value: 3 },
        { name: 'Flag', type: 'Bool', value: false },
        { name: 'Pairs', type: 'KeyValueList', value: [{ key: 'a', value: 1 }] },
      ],
      agents: [
        {
          slug: 'weather',
          agentCardUrl: { url: mock.cardUrl, query: { env: 'QUERY' } },
          headers: [
            { name: 'Authorization', value: { env: 'KEY', prefix: 'Bearer ' } },
            { name: 'X-Key', value: '%ASSETS/Key%' },
            { name: 'X-Retries', value: 'at most %ASSETS/Retries%' },
          ],
          tasks: 'shared',
          extraMethods: ['b', 'a'],
          timeouts: { idleMs: 5000, connectMs: 1000 },
          rateLimits: { perCaller: { requests: 100 } },
          guardrails: [
            { name: 'personal', check: 'pii', action: 'redact' },
            { name: 'orders', check: 'regex', pattern: 'order-\\d+', action: 'log' },
            { name: 'hook', check: 'hook', url: `${mock.origin}/hook`, apiKey: { env: 'KEY' }, action: 'log' },
          ],
        },
        {
          slug: 'plant',
          name: '1.0',
          description: ODD_TEXT,
          agentCardJson: { ...cardFor('http://10.0.0.5/rpc'), description: ODD_TEXT },
          endpointUrl: 'http://10.0.0.6',
          relay: 'plant',
          connection: { folder: 'Shared', name: 'crm' },
          isActive: false,
        },
      ],
      deployments: [
        { name: 'Echo', runtime: { kind: 'echo' } },
        {
          name: 'Concierge',
          version: '1.10',
          tools: ['weather'],
          runtime: { kind: 'openai', baseUrl: `${mock.origin}/v1`, model: 'small', apiKey: { env: 'KEY' } },
        },
      ],
    },
  ],
});
const ENV = { KEY: 'hush-key', QUERY: 'code=hush-query' };

/** Values for the variables that an export names. */
const variablesOf = (text) =>
  Object.fromEntries(
    [...text.matchAll(/env: (\w+)/g)].map(([, name]) => {
      const values = {
        QUERY: ENV.QUERY,
        LOGIN: '{"username":"u","password":"p"}',
        RETRIES: '3',
        FLAG: 'no',
        PAIRS: '{"a":"1"}',
      };
      return [name, values[name.split('__').findLast((part) => part in values && !name.includes('HEADER'))] ?? 'hush'];
    }),
  );

test('a whole tenant is made from a file, exported without secrets, and made again from the export', async () => {
  const [first, second] = [await bed.newTenant('one'), await bed.newTenant('two')];
  const empty = await first.events();
  const plan = await first.apply(everything(bed), ENV, '--dry-run');
  expect(plan).toContain('+ agent Customer Support/weather (');
  expect(plan).toContain('header Authorization from the variable KEY');
  expect(await first.events()).toBe(empty);

  const applied = await first.apply(everything(bed), ENV);
  expect(applied).toContain('Created 22, changed 1 and removed 0.');
  expect((await first.sent('weather', bed.mock, 'Customer Support')).headers).toMatchObject({
    authorization: 'Bearer hush-key',
    'x-key': 'hush-key',
    'x-retries': 'at most 3',
  });

  const [events, yaml, json] = [await first.events(), await first.export(), await first.export('--json')];
  expect(plan + applied + yaml.stdout + json.stdout).not.toContain('hush');
  expect(parse(yaml.stdout, { version: '1.1' })).toEqual(JSON.parse(json.stdout));
  expect(yaml.stderr).toBe('');
  for (const { stdout } of [yaml, json]) expect(await first.apply(stdout, {}, '--prune')).toBe('Nothing to change.\n');
  expect(await first.apply(everything(bed), ENV)).toMatch(/Nothing to change.\n$/);
  expect(await first.events()).toBe(events);

  expect(await second.refuses(yaml.stdout)).toMatch(
    /CLIENT_SECRET, which is empty or not set, and the gateway has no value/,
  );
  await second.apply(yaml.stdout, variablesOf(yaml.stdout));
  expect((await second.export()).stdout).toBe(yaml.stdout);
  expect(await second.agent('plant', 'Customer Support')).toMatchObject({
    name: '1.0',
    description: ODD_TEXT,
    publishedCard: { description: ODD_TEXT },
    connectionType: 'relay',
    pushNotifications: false,
    isActive: false,
  });
});

test('an export of things that refer to what is gone changes nothing, and never opens a direct route', async () => {
  const tenant = await bed.newTenant();
  const { folders, relays } = everything(bed);
  const agents = [folders[1].agents[1], { slug: 'tool', agentCardJson: bed.mock.card }];
  const deployments = [{ name: 'Echo', runtime: { kind: 'echo' }, tools: ['tool'] }];
  const file = { relays, folders: [folders[0], { name: 'Customer Support', agents, deployments }] };
  await tenant.apply(file, ENV);
  const { relayId, connectionId } = await tenant.agent('plant', 'Customer Support');
  await tenant.api.delete(`/relays/${relayId}`);
  await tenant.api.delete(`${await tenant.folder()}/connections/${connectionId}`);
  await tenant.api.delete(`${await tenant.folder('Customer Support')}/agents/tool`);

  const { stdout, stderr } = await tenant.export();
  expect(stderr).toContain('The relay of the agent Customer Support/plant is gone');
  expect(await tenant.apply(stdout, {}, '--prune')).toBe('Nothing to change.\n');

  expect(await tenant.apply(file, ENV)).toContain('takes the new agent tool as its tool');
  const { items } = (await tenant.api.get(`${await tenant.folder('Customer Support')}/deployments`)).body;
  expect(items).toMatchObject([{ tools: ['tool'], warnings: [] }]);
});

test('drift is undone, except a switch that the file does not mention', async () => {
  const tenant = await bed.newTenant();
  const file = inShared({ agents: [{ slug: 'a', agentCardJson: bed.mock.card }] });
  await tenant.apply(file);
  await tenant.api.patch(`${await tenant.folder()}/agents/a`, { tasks: 'shared', isActive: false });
  expect(await tenant.apply(file)).toContain('~ agent Shared/a (tasks: "shared" → "private")');
  expect(await tenant.agent('a')).toMatchObject({ tasks: 'private', isActive: false });
});

test('two agents swap names, and a new slug takes over the name of one that is pruned', async () => {
  const tenant = await bed.newTenant();
  const named = (names) =>
    inShared({ agents: Object.entries(names).map(([slug, name]) => ({ slug, name, agentCardJson: bed.mock.card })) });
  await tenant.apply(named({ a: 'A', b: 'B' }));
  await tenant.apply(named({ a: 'B', b: 'A' }));
  expect(await tenant.refuses(named({ a: 'B', c: 'A' }))).toContain(
    'The agent b has the same name. Nothing was changed.',
  );
  await tenant.apply(named({ a: 'B', c: 'A' }), {}, '--prune');
  const { items } = (await tenant.api.get(`${await tenant.folder()}/agents`)).body;
  expect(items.map(({ slug, name }) => slug + name)).toEqual(['aB', 'cA']);
});

test('secrets that are shown once go only to the file that was asked for', async () => {
  const tenant = await bed.newTenant();
  const file = { applications: [{ name: 'billing' }], relays: [{ name: 'plant', folders: [] }] };
  expect(await tenant.refuses(file, {}, '--secrets-out', tenant.directory)).toContain(
    '--secrets-out cannot be written',
  );

  const path = join(tenant.directory, 'secrets.jsonl');
  writeFileSync(path, '', { mode: 0o644 });
  const printed = await tenant.apply(file, {}, '--secrets-out', path, '--json');
  const [application, relay] = readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);
  expect(JSON.parse(printed).changes).toHaveLength(2);
  for (const secret of [application.clientSecret, relay.token]) expect(printed).not.toContain(secret);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await exchangeSecret(bed.gateway.url, application)).status).toBe(200);
  expect(await tenant.apply({ applications: [{ name: 'other' }] })).toContain(
    'Get one with "gatehouse app secret add"',
  );
});

test('an apply that is killed, or that the gateway refuses in part, finishes when it is repeated', async () => {
  const [tenant, whole, { onGet }] = [await bed.newTenant(), await bed.newTenant(), bed.other];
  const agents = Array.from({ length: 40 }, (_, n) => ({ slug: `a${n}`, agentCardJson: bed.mock.card }));
  agents[20] = { slug: 'slow', agentCardUrl: bed.other.cardUrl };
  const deployments = [{ name: 'Echo', runtime: { kind: 'echo' }, tools: ['slow'] }];
  const file = { users: [{ name: 'admin' }, { name: 'ada' }], ...inShared({ agents, deployments }) };
  await tenant.apply(inShared({ agents: [{ slug: 'old', agentCardJson: bed.mock.card }] }));

  let held;
  bed.other.onGet = (_, response) => (held = response);
  const command = ['apply', '--prune', '-f', tenant.write('whole.json', file)];
  const running = background([process.execPath, BIN, ...command], tenant.env);
  await eventually(() => held).toBeDefined();
  await running.kill();
  bed.other.onGet = (_, response) => sendJson(response, {}, 500);
  sendJson(held, {}, 500);

  const refused = await tenant.refuses(file, {}, '--prune');
  expect(refused).toMatch(
    /gateway.yaml:\d+:9: agent Shared\/slow: The card could not be fetched.* finishes when it is repeated/,
  );
  expect(await tenant.agent('old')).toMatchObject({ slug: 'old' });

  bed.other.onGet = onGet;
  const { code, stdout } = await gatehouse(['apply', '--prune', '-f', '-'], {
    env: tenant.env,
    input: JSON.stringify(file),
  });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Created [1-9]\d*, changed 0 and removed 1\./)]);
  await whole.apply(file);
  expect((await tenant.export()).stdout).toBe((await whole.export()).stdout);
});

test("an issuer's user is a member by subject, from their first sign-in on", async () => {
  const tenant = await bed.newTenant('three');
  const file = inShared({ members: [{ subject: 'sub-1', roles: ['Automation User'] }] });
  expect(await tenant.apply(file)).toContain('sub-1 gets no roles in Shared before their first sign-in');
  const person = bed.gateway.as(await bed.issuer.token({ sub: 'sub-1', name: 'admin' }), 'default/three');
  await person.get('/me');
  await tenant.apply(file);
  expect((await person.get(`${await tenant.folder()}/agents`)).status).toBe(200);

  const { stdout } = await tenant.export();
  expect(parse(stdout).folders[0].members).toEqual([
    { subject: 'sub-1', issuer: bed.issuer.url, roles: ['Automation User'] },
  ]);
  expect(await tenant.apply(stdout, {}, '--prune')).toBe('Nothing to change.\n');
});
