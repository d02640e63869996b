import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test } from 'vitest';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { newRing } from '../../../src/infrastructure/keys/ring-contents.js';
import { call } from '../../support/a2a.js';
import { eventually } from '../../support/call-bed.js';
import {
  anotherServer,
  authorize,
  embedWithClock,
  finish,
  linkFor,
  newConnection,
  proofOn,
  sentOnCall,
} from '../../support/credentials.js';
import { startGateway } from '../../support/gateway.js';
import { answerWithTask } from '../../support/mock-agent.js';
import { browse } from '../../support/oidc-provider.js';
import { expectRefusal } from '../../support/scene.js';

const SECRET = 'with spaces: and + signs';

/** oidc-provider, which rotates refresh tokens here, and ends a grant when it sees one twice. */
async function startProvider(gatewayUrl) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const client = { client_id: 'gatehouse', client_secret: SECRET, redirect_uris: [`${gatewayUrl}/identity_/callback`] };
  const library = new Provider(url, {
    clients: [{ ...client, grant_types: ['authorization_code', 'refresh_token'] }],
    cookies: { keys: ['test'] },
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    ttl: { AccessToken: 3600 },
  });
  const asked = [];
  library.on('grant.success', ({ oidc }) => asked.push(oidc.params.grant_type));
  library.on('grant.error', () => asked.push('refused'));
  server.on('request', library.callback());
  return {
    library,
    asked,
    terms: {
      kind: 'authorization-code',
      authorizationUrl: `${url}/auth`,
      tokenUrl: `${url}/token`,
      clientId: 'gatehouse',
      clientSecret: SECRET,
      scope: 'openid',
    },
  };
}

const signIn = async (link) => proofOn(await browse(link, { login: 'ada' }));

async function setUp({ url, admin, folder, upstream }) {
  const provider = await startProvider(url);
  const connection = await newConnection(admin, folder, provider.terms);
  await authorize(admin, connection, signIn);
  const agent = await admin.newAgent(folder, { agentCardJson: upstream.card, connectionId: connection.id });
  /** The token that a call carries, as the provider knows it. */
  const tokenSent = async () => {
    const token = (await sentOnCall(upstream, agent, admin)).authorization.slice('Bearer '.length);
    return provider.library.AccessToken.find(token);
  };
  return { provider, connection, agent, tokenSent, call: () => call(agent.a2aUrl, admin.token) };
}

test('a token is renewed once for all who wait, each time with the newest refresh token', async () => {
  const gateway = await embedWithClock();
  const { provider, tokenSent, call } = await setUp(gateway);
  const seen = [await tokenSent()];
  for (let round = 0; round < 2; round++) {
    gateway.pass(3600);
    await Promise.all(Array.from({ length: 20 }, call));
    seen.push(await tokenSent());
  }
  expect(seen.map(({ accountId }) => accountId)).toEqual(['ada', 'ada', 'ada']);
  expect(new Set(seen.map(({ jti }) => jti)).size).toBe(3);
  expect(provider.asked).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
});

test('a rotated refresh token is stored before its access token is used, and outlasts a store that is down', async () => {
  const { events, sealed } = memoryStore();
  const store = { isDown: false, swaps: 0 };
  const swapSlot = async (...args) => {
    if (store.isDown) throw new Error('The store is down');
    store.swaps++;
    return sealed.swapSlot(...args);
  };
  const gateway = await embedWithClock({
    keys: keyRingOf(newRing()),
    eventStore: events,
    sealedStore: { ...sealed, swapSlot },
  });
  const { provider, tokenSent, call } = await setUp(gateway);

  gateway.pass(3600);
  Object.assign(store, { isDown: true, swaps: 0 });
  for (let count = 0; count < 2; count++) expectRefusal(await call(), 503, 'STORE_UNAVAILABLE');
  expect(gateway.upstream.calls).toEqual([]);

  store.isDown = false;
  await eventually(() => store.swaps).toBe(1);
  await tokenSent();
  gateway.pass(3600);
  expect((await tokenSent()).accountId).toBe('ada');
  expect(provider.asked).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
});

test('a revoked grant must be authorized again, and its refresh token is not offered twice', async () => {
  const gateway = await embedWithClock();
  const { provider, connection, tokenSent, call } = await setUp(gateway);
  await provider.library.RefreshToken.revokeByGrantId((await tokenSent()).grantId);
  for (let count = 0; count < 2; count++) {
    gateway.pass(3600);
    expectRefusal(await call(), 502, 'CONNECTION_NEEDS_AUTHORIZATION');
  }
  expect(provider.asked).toEqual(['authorization_code', 'refused']);
  expect((await gateway.admin.get(connection.path)).body.state).toBe('RequiresAuthorization');

  await authorize(gateway.admin, connection, signIn);
  expect((await tokenSent()).accountId).toBe('ada');
});

test('a rotated grant and a pending link both survive a killed process', async () => {
  const [gateway, upstream] = [await startGateway(), await anotherServer()];
  onTestFinished(gateway.stop);
  const { url, admin } = gateway;
  const { provider, connection, tokenSent, call } = await setUp({
    url,
    admin,
    upstream,
    folder: await admin.newFolder(),
  });
  const renewed = async () => {
    upstream.onCall = (_, response) => response.writeHead(401).end();
    await Promise.all(gateway.nodes.map(() => call()));
    upstream.onCall = answerWithTask;
    return tokenSent();
  };
  const before = await renewed();
  const proof = await signIn(await linkFor(admin, connection));

  await gateway.kill();
  await gateway.start();
  expect((await tokenSent()).jti).toBe(before.jti);
  expect((await renewed()).jti).not.toBe(before.jti);
  expect((await finish(admin, connection, proof)).status).toBe(200);
  expect(provider.asked).not.toContain('refused');
});
