import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { assetHolding, cardHolding, memoryStore, Secret } from '../../../src/infrastructure/index.js';
import { GatewayClient, startScriptedAgent, startTestGateway } from '../../../src/infrastructure/testing/index.js';
import { call, codeOf } from '../../support/a2a.js';
import { apiClient, unique } from '../../support/api.js';
import { header, newConnection } from '../../support/credentials.js';
import { cardFor } from '../../support/mock-agent.js';

const memory = memoryStore();
const BEARERS = {
  'opaque one': { subject: '1', name: 'Ada', groups: ['staff'] },
  ungrouped: { subject: '2' },
  expired: { subject: '1', groups: ['staff'], expiresAt: 1 },
  nobody: { subject: '' },
};
const given = {
  read: vi.fn(async (_, name) => assetHolding(`value of ${name}`)),
  token: vi.fn(async () => ({ outcome: 'found', token: new Secret('from-the-store') })),
  request: vi.fn(async () => ({ outcome: 'issued', accessToken: new Secret('from-the-endpoint') })),
  verify: vi.fn(async (token) => BEARERS[token.replace('_', ' ')]),
  fetch: vi.fn(async () => cardHolding(cardFor(`${weather.url}/`))),
  sign: vi.fn((headers) => [...headers, 'x-signature', 'signed']),
  error: vi.fn(),
};
let weather, gateway, api;

beforeAll(async () => {
  weather = await startScriptedAgent(['Rain.']);
  gateway = await startTestGateway({
    adapters: {
      eventStore: memory.events,
      sealedStore: memory.sealed,
      assetStore: { name: 'the test', serves: () => true, read: given.read },
      connectionStore: { name: 'the test', serves: () => true, token: given.token },
      tokenEndpoint: { request: given.request },
      tokenVerifier: { issuer: 'the sso', tenants: ['default/default'], verify: given.verify },
      cardSource: { fetch: given.fetch },
      upstream: (builtIn) => ({ send: (to, headers, ...rest) => builtIn.send(to, given.sign(headers), ...rest) }),
      log: { info() {}, warn() {}, error: given.error },
    },
  });
  api = apiClient(gateway.url, gateway.adminToken, 'default/default');
});
afterAll(async () => {
  await gateway.close();
  weather.close();
});

const newAgent = (fields = {}) => api.newAgent(gateway.folderKey, { agentCardUrl: `${weather.url}/none`, ...fields });
// A pasted card needs no credential, so the first call is the first to ask for one.
const pasted = (fields) => newAgent({ agentCardJson: cardFor(`${weather.url}/`), ...fields });
const withAsset = (name = unique('Key')) => pasted({ headers: [header('X-Key', `%ASSETS/${name}%`)] });
const withConnection = async (fields) =>
  pasted({ connectionId: (await newConnection(api, gateway.folderKey, fields)).id });
const withClient = () => withConnection({ tokenUrl: `${weather.url}/none`, clientId: 'id', clientSecret: 'secret' });
const withExternal = () => withConnection({ kind: 'integration-service', externalId: randomUUID() });

async function sentTo(agent) {
  expect((await (await gateway.newUser(unique('user'))).call(agent, 'Well?')).text).toBe('Rain.');
  return weather.headers.at(-1);
}

test('a call uses the card, the asset and the way out that the adapters give', async () => {
  await sentTo(await newAgent());
  expect(given.fetch).toHaveBeenCalledOnce();
  expect(await sentTo(await withAsset('Key'))).toMatchObject({ 'x-key': 'value of Key', 'x-signature': 'signed' });
  expect(weather.heard.at(-1)).toBe('Well?');
});

test('a connection gets its token from the adapter for its kind', async () => {
  expect((await sentTo(await withClient())).authorization).toBe('Bearer from-the-endpoint');
  expect((await sentTo(await withExternal())).authorization).toBe('Bearer from-the-store');
});

test('the stores hold the events, and secrets only sealed', async () => {
  const agent = await newAgent({ headers: [header('X-Key', 'a-secret-value')] });
  const { text } = (await memory.events.readAll(undefined, 1000)).findLast(({ event }) =>
    event.text.includes(agent.id),
  ).event;
  const values = await memory.sealed.read(text.match(/[\w-]{20,}/g));
  expect(values.length).toBeGreaterThan(0);
  expect(text + Buffer.concat(values.map(({ bytes }) => bytes))).not.toContain('a-secret-value');
  expect((await api.post('/audit/verify', {})).body.ok).toBe(true);
});

test("a verifier's tokens hold what their groups do, and it never sees the gateway's own", async () => {
  const agent = await newAgent();
  await api.put(`/folders/${gateway.folderKey}/group-mappings`, { group: 'staff', roles: ['Automation User'] });
  expect((await new GatewayClient(gateway.url, 'opaque_one').call(agent, 'Hi')).text).toBe('Rain.');

  given.verify.mockClear();
  const refusals = { ungrouped: 403, expired: 401, nobody: 401, unknown: 401, gth_revoked: 401 };
  for (const [token, status] of Object.entries(refusals)) expect((await call(agent.a2aUrl, token)).status).toBe(status);
  expect(given.verify.mock.calls.flat()).toEqual(['ungrouped', 'expired', 'nobody', 'unknown']);

  await api.post('/tenants', { name: 'other' });
  expect((await apiClient(gateway.url, 'opaque_one', 'default/other').get('/me')).status).toBe(401);
});

test('a verifier that fails refuses the request, and the log does not get the token', async () => {
  given.verify.mockRejectedValueOnce(new Error('Cannot check a-private-token'));
  expect(codeOf(await apiClient(gateway.url, 'a-private-token', 'default/default').get('/me'))).toBe(
    'ISSUER_UNAVAILABLE',
  );
  expect(JSON.stringify(given.error.mock.calls)).toContain('Cannot check ****');
});

test.each([
  ['read', withAsset],
  ['token', withExternal],
  ['request', withClient],
  ['sign', newAgent],
])("when an adapter's %s throws, only that call fails, and only the log has the cause", async (method, made) => {
  const [agent, calls, err] = [await made(), weather.heard.length, new Error('Its own words')];
  given[method].mockImplementationOnce(() => {
    throw err;
  });
  const { status, text } = await call(agent.a2aUrl, gateway.adminToken);
  expect([status >= 500, text.includes(err.message), weather.heard.length]).toEqual([true, false, calls]);
  expect(given.error.mock.calls.some(([fields]) => fields.err === err)).toBe(true);
  await sentTo(await newAgent());
});
