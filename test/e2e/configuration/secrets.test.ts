import { expect, test } from 'vitest';
import { cardFor } from '../../support/mock-agent.js';
import { inShared, useBed } from './bed.js';

const bed = useBed();

const KEY = { env: 'KEY', ifUnset: 'keep' };
const agentAt = (mock, more = {}) => ({ slug: 'a', agentCardJson: mock.card, ...more });
const withHeader = (mock, value = KEY) =>
  inShared({ agents: [agentAt(mock, { headers: [{ name: 'X-Key', value }] })] });

test('a changed secret is applied, from a variable or a file, and an unchanged one records nothing', async () => {
  const tenant = await bed.newTenant();
  await tenant.apply(withHeader(bed.mock), { KEY: 'first' });
  const events = await tenant.events();
  expect(await tenant.apply(withHeader(bed.mock), { KEY: 'second' }, '--dry-run')).toMatch(
    /^\? agent Shared\/a \(header X-Key from the variable KEY\)\nNothing to change. Only an apply can tell/,
  );
  expect(await tenant.apply(withHeader(bed.mock), { KEY: 'first' })).toBe('Nothing to change.\n');
  expect(await tenant.events()).toBe(events);

  expect(await tenant.apply(withHeader(bed.mock), { KEY: 'second' })).toContain('Created 0, changed 1');
  expect((await tenant.sent('a')).headers['x-key']).toBe('second');
  tenant.write('keys/a.txt', '\ufeffthird\r\n');
  await tenant.apply(withHeader(bed.mock, { file: 'keys/a.txt' }));
  expect((await tenant.sent('a')).headers['x-key']).toBe('third');
  expect(await tenant.refuses(withHeader(bed.mock, { env: 'KEY' }))).toContain('KEY, which is empty or not set.');
});

test('a stored card changes only with its URL, also when the URL has a secret query', async () => {
  const [tenant, { card }] = [await bed.newTenant(), bed.other];
  const plain = { slug: 'plain', agentCardUrl: bed.other.cardUrl };
  const file = inShared({ agents: [plain, { slug: 'a', agentCardUrl: { url: bed.other.cardUrl, query: KEY } }] });
  await tenant.apply(file, { KEY: 'code=1' });
  bed.other.card = { ...card, version: '2.0.0' };
  const fetches = bed.other.gets.length;
  expect(await tenant.apply(file, { KEY: 'code=1' })).toBe('Nothing to change.\n');
  expect(bed.other.gets).toHaveLength(fetches);

  await tenant.apply(file, { KEY: '?code=2' });
  expect(bed.other.gets.slice(fetches).map(({ url }) => url)).toEqual(['/.well-known/agent-card.json?code=2']);
  expect((await tenant.agent('a')).card.version).toBe('2.0.0');
  expect((await tenant.agent('plain')).card.version).toBe('1.0.0');
});

test("the query of a pasted card's endpoint is a secret like any other", async () => {
  const tenant = await bed.newTenant();
  const file = inShared({ agents: [{ slug: 'a', agentCardFile: 'card.json' }] });
  for (const key of ['hush-1', 'hush-2']) {
    tenant.write('card.json', cardFor(`${bed.mock.origin}/rpc?key=${key}`));
    expect(await tenant.apply(file)).not.toContain('hush');
    expect((await tenant.sent('a')).url).toBe(`/rpc?key=${key}`);
  }
  const { stdout, stderr } = await tenant.export();
  expect(stdout).not.toContain('hush');
  expect(stderr).toContain('queries are masked');
  expect(await tenant.apply(stdout)).toBe('Nothing to change.\n');
  expect(await (await bed.newTenant()).refuses(stdout)).toContain('has a masked query value');
});

const asset = { name: 'Key', type: 'Secret', value: KEY };
const assetHeaders = [{ name: 'X-Key', value: 'Bearer %ASSETS/Key%' }];
const crm = ({ origin }) => ({
  name: 'crm',
  kind: 'client-credentials',
  tokenUrl: origin,
  clientId: 'x',
  clientSecret: KEY,
});

test.for(
  Object.entries({
    'a header': withHeader,
    'a header that the file leaves out': (to) =>
      to === bed.mock ? withHeader(to) : inShared({ agents: [agentAt(to)] }),
    'a header, by way of a card URL': (to) =>
      inShared({ agents: [{ slug: 'a', agentCardUrl: to.cardUrl, headers: [{ name: 'X-Key', value: KEY }] }] }),
    'an asset': (to) => inShared({ assets: [asset], agents: [agentAt(to, { headers: assetHeaders })] }),
    'an asset, by way of a new agent': (to) =>
      inShared({
        assets: [asset],
        agents: [agentAt(to, { slug: `a${to.host.split(':')[1]}`, headers: assetHeaders })],
      }),
    "a connection's tokens": (to) =>
      inShared({ connections: [crm(bed.mock)], agents: [agentAt(to, { connection: 'crm' })] }),
    'a client secret': (to) => inShared({ connections: [crm(to)] }),
    "a hook's key": (to) =>
      inShared({
        agents: [
          agentAt(bed.mock, { guardrails: [{ name: 'h', check: 'hook', action: 'log', url: to.origin, apiKey: KEY }] }),
        ],
      }),
    "a model's key": (to) =>
      inShared({
        deployments: [{ name: 'd', runtime: { kind: 'openai', baseUrl: to.origin, model: 'm', apiKey: KEY } }],
      }),
  }),
)('%s goes somewhere new only with its value or a confirmation, even for an administrator', async ([, fileFor]) => {
  const tenant = await bed.newTenant();
  await tenant.apply(fileFor(bed.mock), { KEY: 'hush' });
  const [events, fetches] = [await tenant.events(), bed.other.gets.length];
  for (const flags of [[], ['--confirm-origin', 'https://example.com']]) {
    expect(await tenant.refuses(fileFor(bed.other), {}, ...flags)).toContain(`--confirm-origin ${bed.other.origin}.`);
  }
  expect([await tenant.events(), bed.other.gets.length]).toEqual([events, fetches]);
  await tenant.apply(fileFor(bed.other), {}, '--confirm-origin', bed.other.origin);
  expect(await tenant.events()).toBeGreaterThan(events);
  await tenant.apply(fileFor(bed.mock), { KEY: 'hush' });
});

test('another relay is somewhere new, for a header and for the query of a URL', async () => {
  const tenant = await bed.newTenant();
  const endpointUrl = { url: bed.mock.origin, query: KEY };
  for (const more of [{ endpointUrl }, { headers: [{ name: 'X-Key', value: KEY }], slug: 'b' }]) {
    const through = (relay) => ({
      relays: [{ name: 'plant', folders: ['Shared'] }],
      ...inShared({ agents: [agentAt(bed.mock, { ...more, relay })] }),
    });
    await tenant.apply(through(null), { KEY: 'code=1' });
    expect(await tenant.refuses(through('plant'))).toContain('somewhere new');
    await tenant.apply(through('plant'), { KEY: 'code=1' });
  }
});

test("a confirmation does not let a developer move someone else's secret", async () => {
  const tenant = await bed.newTenant();
  await tenant.apply(withHeader(bed.mock), { KEY: 'hush' });
  const developer = tenant.as(await tenant.api.newUser((await tenant.folder()).slice(9), ['Automation Developer']));
  const { stdout, stderr } = await developer.export();
  expect(stderr).toContain('The connections of Shared are left out');
  expect(await developer.apply(stdout, {}, '--prune')).toBe('Nothing to change.\n');
  expect(await developer.refuses(withHeader(bed.other), {}, '--confirm-origin')).toContain('SECRET_WOULD_MOVE');
  expect((await tenant.sent('a')).headers['x-key']).toBe('hush');
  expect(await developer.refuses({ folders: [{ name: 'New' }] })).toContain(
    'you need Tenant.Manage in the tenant. Nothing',
  );
});

test('a secret that is misplaced or malformed is refused without being printed', async () => {
  const tenant = await bed.newTenant();
  const files = [
    withHeader(bed.mock, 'hush'),
    withHeader(bed.mock, { env: 'hush' }),
    withHeader(bed.mock, { file: 'hush' }),
    withHeader(bed.mock, { env: 'GATEHOUSE_TOKEN' }),
    withHeader(bed.mock, { env: 'BROKEN' }),
    inShared({ assets: [{ ...asset, value: 'hush' }] }),
    inShared({ assets: [{ ...asset, type: 'Integer' }] }),
    inShared({ connections: [{ ...crm(bed.mock), clientSecret: 'hush' }] }),
    inShared({ agents: [{ slug: 'a', agentCardUrl: 'https://me:hush@example.com' }] }),
    inShared({
      deployments: [
        { name: 'd', runtime: { kind: 'openai', baseUrl: bed.mock.origin, model: 'm', apiKey: { env: 'BROKEN' } } },
      ],
    }),
    'users:\n  - name: "a" hush\n',
    'users: *hush\n',
    'users: !hush x\n',
    'users: "\\hush"\n',
  ];
  const events = await tenant.events();
  for (const file of files) {
    const said = await tenant.refuses(file, { KEY: 'hush', BROKEN: 'hush\nhush' });
    expect(said).toMatch(/^gateway.yaml:\d+:\d+: .* Nothing was changed.$/);
    expect(said).not.toContain('hush');
  }
  expect(await tenant.events()).toBe(events);
});
