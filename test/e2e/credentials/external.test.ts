import { beforeEach, expect, test } from 'vitest';
import { Secret } from '../../../src/domain/secret.js';
import { call } from '../../support/a2a.js';
import {
  attach,
  embedWithClock,
  header,
  newAsset,
  newConnection,
  receivedBy,
  sentOnCall,
} from '../../support/credentials.js';
import { expectRefusal } from '../../support/scene.js';

let gateway, admin, folder, mapped, asked, answer;
const found = (text) => ({
  outcome: 'found',
  value: new Secret(text),
  token: new Secret(text),
  expiresInSeconds: 3600,
});

beforeEach(async () => {
  const ask = async (...question) => (asked.push(question), answer);
  const store = { name: 'The store', serves: (key) => mapped.includes(key), read: ask, token: ask };
  gateway = await embedWithClock({ assetStore: store, connectionStore: store });
  ({ admin, folder } = gateway);
  [mapped, asked, answer] = [[folder], [], found('first')];
});

const EXTERNAL = { kind: 'integration-service', externalId: 'abc' };
const WITH_ASSET = { headers: [header('Authorization', 'Bearer %ASSETS/abc%')] };
const USES = {
  asset: () => gateway.newAgent(WITH_ASSET),
  connection: async () => gateway.newAgent({ connectionId: (await newConnection(admin, folder, EXTERNAL)).id }),
};
const sentTo = async (agent) => (await sentOnCall(gateway.upstream, agent, admin)).authorization;

test.each(['asset', 'connection'])(
  'an external %s is read once for many calls, and held for 30 s at most',
  async (kind) => {
    const agent = await USES[kind]();
    await Promise.all(Array.from({ length: 20 }, () => sentTo(agent)));
    answer = found('second');
    expect([await sentTo(agent), asked]).toEqual(['Bearer first', [[folder, 'abc']]]);
    gateway.pass(30);
    expect(await sentTo(agent)).toBe('Bearer second');
  },
);

test("an agent that begins to use a cached asset does not prolong its life, and another folder's is its own", async () => {
  const other = await admin.newFolder();
  mapped.push(other);
  await sentTo(await USES.asset());
  answer = found('second');
  expect(await sentTo(await admin.newAgent(other, { agentCardJson: gateway.upstream.card, ...WITH_ASSET }))).toBe(
    'Bearer second',
  );
  gateway.pass(20);
  const later = await USES.asset();
  expect(await sentTo(later)).toBe('Bearer first');
  gateway.pass(10);
  expect(await sentTo(later)).toBe('Bearer second');
});

test.each([
  ['asset', { outcome: 'missing' }, 'no asset of that name in The store'],
  ['asset', { outcome: 'forbidden' }, 'forbids'],
  ['asset', { outcome: 'unusable', type: 'KeyValueList' }, 'KeyValueList'],
  ['asset', { outcome: 'unavailable', problem: 'it is down' }, 'The store is unavailable'],
  ['asset', found('a\nb'), 'line break'],
  ['connection', { outcome: 'missing' }, 'no such connection'],
  ['connection', { outcome: 'expired' }, 'expired'],
  ['connection', { outcome: 'unavailable', problem: 'it is down' }, 'The store is unavailable'],
])('an external %s that is %j fails the call, and the agent receives nothing', async (kind, result, cause) => {
  answer = result;
  expectRefusal(await call((await USES[kind]()).a2aUrl, admin.token), 502, `${kind.toUpperCase()}_UNAVAILABLE`, cause);
  expect(receivedBy(gateway.upstream)).toEqual([]);
});

test('the store is not asked for a caller without Assets.View, for an overridden asset, or for an unmapped folder', async () => {
  await admin.post('/roles', { name: 'Caller', permissions: ['MCPServers.View'] });
  const caller = await admin.newUser(folder, ['Caller']);
  expectRefusal(await call((await USES.asset()).a2aUrl, caller.token), 403, 'ASSET_FORBIDDEN');

  const unmapped = await newConnection(admin, await admin.newFolder(), EXTERNAL);
  const agent = await gateway.newAgent({ ...WITH_ASSET, connectionId: unmapped.id });
  expectRefusal(await call(agent.a2aUrl, admin.token), 502, 'CONNECTION_UNAVAILABLE', 'not mapped');
  expect(asked).toEqual([]);
});

test('only Secrets.Send opens an external store, whatever a developer set up before the folder was mapped', async () => {
  const developer = await admin.newUser(folder, ['Automation Developer']);
  mapped.length = 0;
  await newAsset(developer, folder, { name: 'abc' });
  const agent = await gateway.newAgent(WITH_ASSET, developer);
  mapped.push(folder);

  expectRefusal(await call(agent.a2aUrl, developer.token), 502, 'SECRET_NOT_APPROVED');
  expectRefusal(
    await developer.patch(agent.path, { approveSecrets: gateway.upstream.origin }),
    403,
    'SECRET_WOULD_MOVE',
  );
  const asset = { name: 'Other', type: 'Text', value: 'x' };
  expectRefusal(await developer.post(`/folders/${folder}/assets`, asset), 400, 'INVALID_INPUT', 'The store');
  const personal = { name: 'Mine', personal: true, ...EXTERNAL };
  expectRefusal(
    await developer.post(`/folders/${folder}/connections`, personal),
    403,
    'PERMISSION_MISSING',
    'Secrets.Send',
  );
  const { id } = await newConnection(admin, folder, EXTERNAL);
  expectRefusal(await developer.patch(agent.path, { connectionId: id }), 403, 'SECRET_WOULD_MOVE');
  expect(asked).toEqual([]);
});

test('a personal external connection goes to no new server once its owner has lost Secrets.Send', async () => {
  const owner = await admin.newUser(folder, ['Folder Administrator']);
  const connection = await newConnection(owner, folder, { ...EXTERNAL, personal: true });
  await admin.put(`/folders/${folder}/members/${owner.id}`, { roles: ['Automation Developer'] });
  expectRefusal(await attach(owner, await gateway.newAgent({}, owner), connection), 403, 'SECRET_WOULD_MOVE');
});
