import { randomUUID } from 'node:crypto';
import { decodeJwt, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { call, fetchCard, openCall, sseEvent } from '../../support/a2a.js';
import { exchangeSecret, replyOf, requestToken, unique } from '../../support/api.js';
import { startGateway } from '../../support/gateway.js';
import { AUDIENCE, secondsFromNow, startIssuer } from '../../support/issuer.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const [issuer, stranger] = await Promise.all([startIssuer(), startIssuer()]);
afterAll(() => Promise.all([issuer.stop(), stranger.stop()]));
const flags = { 'oidc-issuer': issuer.url, 'oidc-audience': AUDIENCE };
const scene = useScene({ flags });

const me = (token, tenant?) => scene.gateway.as(token, tenant).get('/me');
const mappings = () => `/folders/${scene.folder}/group-mappings`;
const mapGroup = async (group, ...roles) => (await scene.admin.put(mappings(), { group, roles })).body;
const DAY_MS = 86_400_000;

/** Someone whose tokens are each a second newer than the last. */
function person(claims = {}) {
  const sub = randomUUID();
  let iat = secondsFromNow(-600);
  return async (...groups) => scene.gateway.as(await issuer.token({ sub, groups, iat: iat++, ...claims }));
}

test('a user is created at first sight, holds nothing, and is the same under another name', async () => {
  const [agent, sub] = [await scene.newAgent(), randomUUID()];
  const first = await issuer.token({ sub, preferred_username: 'Zoë' });
  const { body: zoe } = await me(first);
  expect(zoe).toMatchObject({ kind: 'user', name: 'Zoë', issuer: issuer.url, subject: sub, permissions: [] });
  expectRefusal(await call(agent.a2aUrl, first), 403, 'NO_FOLDER_ACCESS');

  await scene.admin.put(`/folders/${scene.folder}/members/${zoe.id}`, { roles: ['Automation User'] });
  const renamed = await issuer.token({ sub, preferred_username: 'Zoe Smith' });
  expect((await call(agent.a2aUrl, renamed)).body).toHaveProperty('result');
  expect(scene.upstream.calls[0].headers).not.toHaveProperty('authorization');

  const [{ id: tokenIssuedBy }] = (await scene.admin.get('/issuers')).body.items;
  const [newest] = (await scene.admin.get(`/traces?agentId=${agent.id}`)).body.items;
  expect(newest).toMatchObject({ callerId: zoe.id, tokenIssuedBy });

  await scene.admin.patch(`/users/${zoe.id}`, { isActive: false });
  for (const token of [first, await issuer.token({ sub })]) expectRefusal(await me(token), 401, 'IDENTITY_DISABLED');
});

test("a name, an email or a subject that is someone else's gives nothing of theirs", async () => {
  const { id } = (await scene.admin.get('/me')).body;
  const { body } = await me(await issuer.token({ sub: id, preferred_username: 'admin', email: 'admin' }));
  expect(body).toMatchObject({ name: 'admin', permissions: [] });
  expect(body.id).not.toBe(id);

  const [user, application] = await Promise.all(
    [{ sub: 'robot' }, { sub: 'robot', client_id: 'robot' }].map(async (claims) => me(await issuer.token(claims))),
  );
  expect([user.body.kind, application.body.kind]).toEqual(['user', 'application']);
  expect(user.body.id).not.toBe(application.body.id);
  const secret = await scene.admin.post(`/applications/${application.body.id}/secrets`, { name: 'mine' });
  expectRefusal(secret, 403, 'TOKEN_NOT_ISSUABLE');
});

test('each kind of bad token is refused on every route, with its own message', async () => {
  const agent = await scene.newAgent();
  const claims = decodeJwt(await issuer.token());
  const publicKey = JSON.stringify((await (await fetch(`${issuer.url}/jwks`)).json()).keys[0]);
  const withPublicKey = new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(publicKey));
  const cases = {
    TOKEN_EXPIRED: issuer.token({ exp: secondsFromNow(-1) }),
    TOKEN_UNSIGNED: new UnsecuredJWT(claims).encode(),
    TOKEN_FROM_UNKNOWN_ISSUER: stranger.token(),
    TOKEN_FOR_OTHER_AUDIENCE: issuer.token({ aud: 'api://payroll' }),
    TOKEN_SIGNATURE_INVALID: stranger.token({ iss: issuer.url }, { kid: issuer.kid, jku: `${stranger.url}/jwks` }),
    TOKEN_ALGORITHM_REFUSED: withPublicKey,
    TOKEN_NOT_YET_VALID: issuer.token({ iat: secondsFromNow(600) }),
    TOKEN_IS_NO_ACCESS_TOKEN: issuer.token({ nonce: 'n' }),
    TOKEN_CLAIM_UNUSABLE: issuer.token({ exp: undefined }),
    TOKEN_OMITS_GROUPS: issuer.token({ _claim_names: { groups: 'src1' } }),
    TOKEN_INVALID: 'not.a.jwt',
  };
  const users = (await scene.admin.get('/users')).body;

  const messages = {};
  for (const [code, pending] of Object.entries(cases)) {
    const token = await pending;
    const replies = await Promise.all([me(token), fetchCard(agent.a2aCardUrl, token), call(agent.a2aUrl, token)]);
    for (const reply of replies) {
      expectRefusal(reply, 401, code);
      expect(reply.headers.get('www-authenticate')).toBe('Bearer realm="gatehouse", error="invalid_token"');
    }
    messages[code] = replies[0].body.detail;
  }

  const name = unique('tenant');
  await scene.admin.post('/tenants', { name });
  for (const tenant of [`default/${name}`, 'default/missing']) {
    const reply = await me(await issuer.token(), tenant);
    expectRefusal(reply, 401, 'TOKEN_FOR_OTHER_TENANT');
    messages.TOKEN_FOR_OTHER_TENANT = reply.body.detail;
  }

  expect(new Set(Object.values(messages)).size).toBe(12);
  expect(messages.TOKEN_FOR_OTHER_AUDIENCE).toContain(AUDIENCE);
  expect([scene.upstream.calls, stranger.requests]).toEqual([[], []]);
  expect((await scene.admin.get('/users')).body).toEqual(users);
});

test('an agent publishes no OAuth discovery metadata', async () => {
  const { a2aUrl, a2aCardUrl } = await scene.newAgent();
  for (const base of [a2aUrl, `${scene.gateway.url}/`]) {
    for (const name of ['oauth-protected-resource', 'oauth-authorization-server', 'openid-configuration'])
      expect((await replyOf(await fetch(`${base}.well-known/${name}`))).status).toBe(404);
  }
  expect((await fetchCard(a2aCardUrl, scene.admin.token)).text).not.toContain(issuer.url);
});

describe('a group', () => {
  test('gives its roles for as long as it is mapped, to tokens already in use too', async () => {
    const [agent, { token }] = [await scene.newAgent(), await person()('sales/north', 'other')];
    expectRefusal(await call(agent.a2aUrl, token), 403, 'NO_FOLDER_ACCESS');
    const { id } = await mapGroup('sales/north', 'Automation User');
    expect((await call(agent.a2aUrl, token)).status).toBe(200);

    expect(await mapGroup('sales/north')).toEqual({ id, issuer: issuer.url, group: 'sales/north', roles: [] });
    expectRefusal(await call(agent.a2aUrl, token), 403, 'PERMISSION_MISSING');
    await scene.admin.delete(`${mappings()}/${id}`);
    expectRefusal(await fetchCard(agent.a2aCardUrl, token), 403, 'NO_FOLDER_ACCESS');
  });

  test('that a newer token lacks is lost to older tokens, personal tokens and open streams, for good', async () => {
    const [agent, signIn] = [await scene.newAgent(), person()];
    await mapGroup('sales', 'Automation User');
    const [first, unseen, without] = [await signIn('sales'), await signIn('sales'), await signIn()];
    const { id } = (await first.get('/me')).body;
    const { token: personal } = (await first.post(`/users/${id}/tokens`, { name: 'laptop' })).body;
    scene.upstream.onCall = (_, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(sseEvent({ kind: 'message', parts: [] }));
    const stream = await openCall(agent.a2aUrl, personal);
    expect(stream.status).toBe(200);

    expectRefusal(await call(agent.a2aUrl, without.token), 403, 'NO_FOLDER_ACCESS');
    await expect(stream.text()).rejects.toThrow();
    expectRefusal(await call(agent.a2aUrl, first.token), 403, 'NO_FOLDER_ACCESS');
    await scene.gateway.kill();
    await scene.gateway.start();
    for (const token of [unseen.token, personal])
      expectRefusal(await call(agent.a2aUrl, token), 403, 'NO_FOLDER_ACCESS');
  });

  test('is not brought in by a token that is older than one which changed nothing', async () => {
    const signIn = person();
    const [first, between, last] = [await signIn('a'), await signIn('a', 'b'), await signIn('a')];
    for (const each of [first, last, between]) expect((await each.get('/me')).body.groups).toEqual(['a']);
  });

  test('cannot be given more than its mapper holds', async () => {
    const boss = await scene.newUser('Folder Administrator');
    await scene.admin.post('/roles', { name: 'Inviter', permissions: ['Members.Create'] });
    const inviter = await scene.newUser('Inviter');
    const mapping = { group: 'sales', roles: ['Automation User'] };
    expectRefusal(await inviter.put(mappings(), mapping), 403, 'GRANT_EXCEEDS_OWN');
    expectRefusal(await boss.put('/group-mappings', mapping), 403, 'PERMISSION_MISSING', 'Tenant.Manage');
    expectRefusal(await boss.put(mappings(), { ...mapping, issuer: stranger.url }), 400, 'INVALID_INPUT', issuer.url);
    expect((await boss.put(mappings(), mapping)).status).toBe(200);
  });
});

test("an issuer's user issues their own personal tokens, for 30 days at most, even as an Administrator", async () => {
  const group = unique('admins');
  await scene.admin.put('/group-mappings', { group, roles: ['Administrator'] });
  const user = await person()(group);
  const { id, roles } = (await user.get('/me')).body;
  const [tokens, inDays] = [
    `/users/${id}/tokens`,
    (days) => ({ name: 't', expiresAt: new Date(Date.now() + days * DAY_MS) }),
  ];
  expect(roles).toEqual(['Administrator']);

  expectRefusal(await scene.admin.post(tokens, inDays(1)), 403, 'TOKEN_NOT_ISSUABLE');
  expectRefusal(await user.post(tokens, inDays(31)), 403, 'TOKEN_NOT_ISSUABLE', '30 days');
  const { body: longest } = await user.post(tokens, { name: 'default', expiresAt: null });
  expect(Math.round((Date.parse(longest.expiresAt) - Date.now()) / DAY_MS)).toBe(30);

  const { body: brief } = await user.post(tokens, inDays(1));
  expectRefusal(await scene.gateway.as(brief.token).post(tokens, inDays(2)), 403, 'TOKEN_NOT_ISSUABLE');
  expect((await scene.admin.delete(`${tokens}/${brief.id}`)).status).toBe(204);
});

test("personal tokens end with the trust in their user's issuer, and recovery picks nobody by a borrowed name", async () => {
  const gateway = await startGateway({ flags });
  onTestFinished(gateway.stop);
  const user = gateway.as(await issuer.token({ preferred_username: 'rescue' }));
  const { id } = (await user.get('/me')).body;
  const { token } = (await user.post(`/users/${id}/tokens`, { name: 'laptop' })).body;
  const { body: application } = await gateway.admin.post('/applications', { name: 'rescue' });
  expect((await gateway.as(token).get('/me')).status).toBe(200);

  await gateway.kill();
  const { stdout } = await gateway.offline(['recover', '--user', 'rescue']);
  await gateway.start({ 'oidc-tenants': 'default/other' });
  expectRefusal(await gateway.as(token).get('/me'), 401, 'TOKEN_INVALID');
  const { body: rescuer } = await gateway.as(/gth_\S+/.exec(stdout)[0]).get('/me');
  expect(rescuer.roles).toContain('Administrator');
  expect([id, application.id]).not.toContain(rescuer.id);
});

test('no secret or token is found in any event, log, trace or reply, whichever way it is used', async () => {
  const [agent, marker] = [await scene.newAgent(), unique('MARKER')];
  await mapGroup('sales', 'Automation Developer');
  const application = await scene.admin.newApplication(scene.folder, ['Automation Developer']);
  const marked = (claims) => issuer.token({ jti: marker, private: marker, groups: ['sales'], ...claims });
  const tokens = [
    application.token,
    application.clientSecret,
    await marked({}),
    ...(await Promise.all(['aud', 'iss', 'exp', 'nonce'].map((claim) => marked({ [claim]: marker })))),
    await marked({ groups: [{ marker }] }),
    await issuer.token({}, { kid: marker }),
    `${marker}.${marker}.${marker}`,
  ];

  const replies = [];
  for (const token of tokens) {
    const client = scene.gateway.as(token);
    replies.push(await call(agent.a2aUrl, token), await client.get('/me'), await client.post('/users', { name: 'x' }));
    replies.push(await client.patch(agent.path, { description: unique('changed') }));
  }
  const { url } = scene.gateway;
  replies.push(
    await exchangeSecret(url, { clientId: application.clientId, clientSecret: marker }),
    await exchangeSecret(url, { clientId: application.clientSecret, clientSecret: application.clientId }),
    await requestToken(url, { grant_type: marker, [marker]: marker }),
    await requestToken(url, { client_secret: marker }, { 'content-type': `text/${marker}` }),
  );
  const read = [
    '/traces',
    '/users',
    '/applications',
    `/applications/${application.id}/secrets`,
    `${agent.path}/history`,
  ];
  for (const path of read) replies.push(await scene.admin.get(path));
  await scene.gateway.kill('SIGTERM');
  const stored = (await scene.gateway.stored()).toString('latin1');
  await scene.gateway.start();

  const everything = [stored, scene.gateway.output, JSON.stringify(scene.upstream.calls.map((each) => each.headers))]
    .concat(replies.map(({ text, headers }) => text + JSON.stringify([...headers])))
    .join('\n');
  expect(stored).toContain(application.name);
  const parts = tokens.flatMap((token) => token.split('.').slice(-2));
  expect([marker, ...parts].filter((secret) => everything.includes(secret))).toEqual([]);
});
