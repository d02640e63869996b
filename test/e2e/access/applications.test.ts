import { decodeJwt } from 'jose';
import * as client from 'openid-client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { call, fetchCard, openCall, sseEvent } from '../../support/a2a.js';
import { exchangeSecret, replyOf, requestToken, unique } from '../../support/api.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { startGateway } from '../../support/gateway.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const GRANT = { grant_type: 'client_credentials' };

const newApplication = (...roles) => scene.admin.newApplication(scene.folder, roles);
const me = (token, tenant?) => scene.gateway.as(token, tenant).get('/me');
const basic = (id, secret) => ({ authorization: `Basic ${btoa(`${id}:${secret}`)}` });

test("an application's token works on every kind of route, within its roles", async () => {
  const [agent, application] = [await scene.newAgent(), await newApplication('Automation User')];
  expect((await me(application.token)).body).toMatchObject({ kind: 'application', id: application.id });
  expect((await fetchCard(agent.a2aCardUrl, application.token)).status).toBe(200);
  expect((await call(agent.a2aUrl, application.token)).body).toHaveProperty('result');
  expect(scene.upstream.calls[0].headers).not.toHaveProperty('authorization');
  expectRefusal(await application.delete(agent.path), 403, 'PERMISSION_MISSING');
});

test('events and traces name the application, its secret, and who issued that', async () => {
  const application = await newApplication('Automation Developer');
  const agent = await scene.newAgent({}, application);
  await call(agent.a2aUrl, application.token);

  const used = { tokenId: application.secretId, tokenIssuedBy: (await scene.admin.get('/me')).body.id };
  const [history, traces] = [`${agent.path}/history`, `/traces?agentId=${agent.id}`];
  expect((await application.get(history)).body.items).toMatchObject([{ actor: { kind: 'application', ...used } }]);
  expect((await application.get(traces)).body.items).toMatchObject([{ callerName: application.name, ...used }]);
});

test('a secret is rotated without a moment in which neither works', async () => {
  const old = await newApplication();
  const secrets = `/applications/${old.id}/secrets`;
  const { body: next } = await scene.admin.post(secrets, { name: 'next' });
  const { access_token: nextToken } = (await exchangeSecret(scene.gateway.url, next)).body;
  expect((await exchangeSecret(scene.gateway.url, old)).status).toBe(200);
  expect((await me(old.token)).status).toBe(200);

  expect((await scene.admin.delete(`${secrets}/${old.secretId}`)).status).toBe(204);
  expectRefusal(await me(old.token), 401, 'TOKEN_INVALID');
  expect((await exchangeSecret(scene.gateway.url, old)).body.error).toBe('invalid_client');
  expect((await me(nextToken)).status).toBe(200);
  expect((await scene.admin.get(secrets)).body.items).toMatchObject([{ name: 'next' }]);
});

test.each([
  ['revoking its secret', 'TOKEN_INVALID', (a) => scene.admin.delete(`/applications/${a.id}/secrets/${a.secretId}`)],
  ['disabling it', 'IDENTITY_DISABLED', (a) => scene.admin.patch(`/applications/${a.id}`, { isActive: false })],
])("%s ends an application's streams, and refuses even tokens not yet seen", async (_, code, change) => {
  const [agent, application] = [await scene.newAgent(), await newApplication('Automation User')];
  const { access_token: unseen } = (await exchangeSecret(scene.gateway.url, application)).body;
  scene.upstream.onCall = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(sseEvent({ kind: 'message', parts: [] }));
  const stream = await openCall(agent.a2aUrl, application.token);

  await change(application);
  await expect(stream.text()).rejects.toThrow();
  for (const token of [application.token, unseen]) expectRefusal(await call(agent.a2aUrl, token), 401, code);
  expect((await exchangeSecret(scene.gateway.url, application)).status).toBe(401);
});

test('a secret is no bearer token, and a personal token is no secret', async () => {
  const [application, user] = [await newApplication(), await scene.newUser()];
  expectRefusal(await me(application.clientSecret), 401, 'TOKEN_INVALID');
  expect((await exchangeSecret(scene.gateway.url, { clientId: user.id, clientSecret: user.token })).status).toBe(401);
});

test('not even an administering application can give itself anything that lasts', async () => {
  const application = await newApplication();
  await scene.admin.put(`/members/${application.id}`, { roles: ['Administrator'] });
  const body = { name: 'lasting' };
  expectRefusal(await application.post(`/applications/${application.id}/secrets`, body), 403, 'TOKEN_NOT_ISSUABLE');
  expectRefusal(await application.post(`/users/${application.id}/tokens`, body), 404, 'NOT_FOUND');
});

test('a secret is issued only by one who holds all that its application does', async () => {
  const [application, deputy] = [await newApplication(), await scene.newUser()];
  await scene.admin.put(`/members/${application.id}`, { roles: ['Installation Administrator'] });
  await scene.admin.put(`/members/${deputy.id}`, { roles: ['Administrator'] });
  const reply = await deputy.post(`/applications/${application.id}/secrets`, { name: 'mine' });
  expectRefusal(reply, 403, 'GRANT_EXCEEDS_OWN', 'Installation.Manage');
});

test('an application whose first secret is refused is not created', async () => {
  const name = unique('application');
  expectRefusal(await scene.admin.post('/applications', { name, expiresAt: '2001-01-01' }), 400, 'INVALID_INPUT');
  expect((await scene.admin.post('/applications', { name })).status).toBe(201);
  expectRefusal(await scene.admin.post('/applications', { name }), 409, 'NAME_TAKEN');
});

test('a token opens no other tenant or installation, and cannot be altered', async () => {
  const [{ token }, name, other] = [await newApplication(), unique('tenant'), await startGateway()];
  onTestFinished(other.stop);
  await scene.admin.post('/tenants', { name });
  expect((await me(token)).status).toBe(200);
  expectRefusal(await me(token, `default/${name}`), 401, 'TOKEN_FOR_OTHER_TENANT');
  expectRefusal(await other.as(token).get('/me'), 401, 'TOKEN_FROM_UNKNOWN_ISSUER');

  const longer = Buffer.from(JSON.stringify({ ...decodeJwt(token), exp: 4e9 })).toString('base64url');
  expectRefusal(await me(token.split('.').with(1, longer).join('.')), 401, 'TOKEN_SIGNATURE_INVALID');
});

test('a token lasts an hour, and never longer than its secret', async () => {
  let now = Date.parse('2030-01-01');
  const { url, admin } = await embedGateway({}, { now: () => now });
  const application = await admin.newApplication();
  const { body: brief } = await admin.post('/applications', { name: 'brief', expiresAt: new Date(now + 90_000) });
  expect((await exchangeSecret(url, brief)).body.expires_in).toBe(90);

  now += 3_599_999;
  expect((await application.get('/me')).status).toBe(200);
  expect((await exchangeSecret(url, brief)).body.error_description).toContain('has expired');
  now += 1;
  expectRefusal(await application.get('/me'), 401, 'TOKEN_EXPIRED');
});

test('secrets and tokens outlive a restart', async () => {
  const application = await newApplication();
  await scene.gateway.kill();
  await scene.gateway.start();
  expect((await me(application.token)).status).toBe(200);
  expect((await exchangeSecret(scene.gateway.url, application)).status).toBe(200);
});

describe('the token endpoint', () => {
  test.each(['ClientSecretBasic', 'ClientSecretPost'])('serves a standard client with %s', async (method) => {
    const { clientId, clientSecret } = await newApplication();
    const server = { issuer: scene.gateway.url, token_endpoint: `${scene.gateway.url}/identity_/connect/token` };
    const config = new client.Configuration(server, clientId, undefined, client[method](clientSecret));
    client.allowInsecureRequests(config);
    const tokens = await client.clientCredentialsGrant(config, { scope: 'OR.Default OR.Execution' });
    expect(tokens.expires_in).toBe(3600);
    expect((await me(tokens.access_token)).body.id).toBe(clientId);
  });

  test('answers each bad request as RFC 6749 says, and lets no answer be cached', async () => {
    const [{ clientId: id, clientSecret: secret }, other] = [await newApplication(), await newApplication()];
    const good = { ...GRANT, client_id: id, client_secret: secret };
    for (const [status, error, fields, headers] of [
      [200, undefined, good],
      [200, undefined, { ...GRANT, client_id: id }, basic(id, secret)],
      [401, 'invalid_client', GRANT],
      [401, 'invalid_client', { ...good, client_secret: `${secret}x` }],
      [401, 'invalid_client', { ...good, client_id: other.clientId }],
      [401, 'invalid_client', GRANT, basic(id, '%zz')],
      [400, 'invalid_request', { ...good, grant_type: '' }],
      [400, 'invalid_request', good, basic(id, secret)],
      [400, 'invalid_request', [...Object.entries(good), ['client_id', id]]],
      [400, 'invalid_request', good, { 'content-type': 'application/json' }],
      [413, 'invalid_request', { ...good, scope: 'x'.repeat(8192) }],
      [400, 'unsupported_grant_type', { ...good, grant_type: 'password' }],
    ]) {
      const reply = await requestToken(scene.gateway.url, fields, headers);
      expect([reply.status, reply.body.error], JSON.stringify([fields, headers])).toEqual([status, error]);
      expect(reply.headers.get('cache-control')).toBe('no-store');
      expect(reply.headers.has('www-authenticate')).toBe(status === 401);
      expect(reply.text).not.toContain(secret);
    }
  });

  test('takes no credentials from the URL', async () => {
    const { clientId, clientSecret } = await newApplication();
    const url = `${scene.gateway.url}/identity_/connect/token?client_id=${clientId}&client_secret=${clientSecret}`;
    expect((await replyOf(await fetch(url, { method: 'POST', body: new URLSearchParams(GRANT) }))).status).toBe(401);
  });
});
