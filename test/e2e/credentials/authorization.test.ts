import { beforeEach, expect, test } from 'vitest';
import {
  browse,
  embedWithClock,
  finish,
  linkFor,
  newConnection,
  proofOn,
  sentOnCall,
  startOAuthServer,
} from '../../support/credentials.js';
import { expectRefusal } from '../../support/scene.js';

let gateway, admin, oauth, connection;
beforeEach(async () => {
  [gateway, oauth] = [await embedWithClock(), await startOAuthServer()];
  admin = gateway.admin;
  connection = await newConnection(admin, gateway.folder, { ...oauth.userClient, scope: 'call' });
});

/** Where the provider sends the browser. */
const callbackOf = async (link) => (await fetch(link, { redirect: 'manual' })).headers.get('location');
const expectInvalid = (reply) => expectRefusal(reply, 400, 'AUTHORIZATION_INVALID');

test.each(['basic', 'post'])(
  'client credentials, sent by %s, get a token from a real server',
  async (clientAuthentication) => {
    const { id } = await newConnection(admin, gateway.folder, {
      ...oauth.client,
      clientAuthentication,
      audience: 'weather',
    });
    const { authorization } = await sentOnCall(gateway.upstream, await gateway.newAgent({ connectionId: id }), admin);
    expect(authorization).toBe(`Bearer ${oauth.issued[0].reply.access_token}`);
    expect(oauth.issued[0].asked.audience).toBe('weather');
    expect(oauth.issued[0].asked.client_secret).toBe(
      clientAuthentication === 'post' ? oauth.client.clientSecret : undefined,
    );
  },
);

test("the browser's return redeems nothing: the proof does, with PKCE", async () => {
  const link = await linkFor(admin, connection);
  expect(Object.fromEntries(new URL(link).searchParams)).toMatchObject({
    code_challenge_method: 'S256',
    scope: 'call',
    redirect_uri: connection.redirectUri,
  });
  const proof = await browse(link);
  expect(oauth.issued).toEqual([]);
  expect((await admin.get(connection.path)).body.state).toBe('RequiresAuthorization');

  expect((await finish(admin, connection, ` ${proof}\n`)).body.state).toBe('Ready');
  expect(oauth.issued[0].asked.code_verifier).toHaveLength(64);
  const agent = await gateway.newAgent({ connectionId: connection.id });
  expect((await sentOnCall(gateway.upstream, agent, admin)).authorization).toBe(
    `Bearer ${oauth.issued[0].reply.access_token}`,
  );
});

test('someone who sends their link to a victim has nothing to finish with', async () => {
  const link = await linkFor(admin, connection);
  await browse(link);
  for (const known of new URL(link).searchParams.values()) expectInvalid(await finish(admin, connection, known));
  expect((await fetch(await callbackOf(link))).status).toBe(400);
  expect(oauth.issued).toEqual([]);
});

test('a proof works only for the identity that asked for the link, and only once', async () => {
  const other = await admin.newUser(gateway.folder, ['Folder Administrator']);
  const proof = await browse(await linkFor(admin, connection));
  expectInvalid(await finish(other, connection, proof));
  const replies = await Promise.all([finish(admin, connection, proof), finish(admin, connection, proof)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 400]);
  expect(oauth.issued).toHaveLength(1);
});

test.each([
  ['ten minutes', () => gateway.pass(600)],
  ['a newer link', () => linkFor(admin, connection)],
  ['a change to the connection', () => admin.patch(connection.path, { tokenUrl: `${oauth.origin}/other` })],
])('%s voids a link, and a proof', async (_, change) => {
  const link = await linkFor(admin, connection);
  await change();
  expect(await browse(link)).toBeUndefined();

  const proof = await browse(await linkFor(admin, connection));
  await (_.startsWith('a change') ? admin.patch(connection.path, { scope: 'more' }) : change());
  expectInvalid(await finish(admin, connection, proof));
});

test('a wrong state, or a HEAD, does not use the link up, and the page is locked down and repeats nothing', async () => {
  const callback = await callbackOf(await linkFor(admin, connection));
  expect((await fetch(`${callback}x`)).status).toBe(400);
  await fetch(callback, { method: 'HEAD' });
  const page = await fetch(`${callback}&error_description=<script>`);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    'cache-control': 'no-store',
    'content-security-policy': expect.stringContaining("default-src 'none'"),
    'content-type': 'text/plain; charset=utf-8',
    'referrer-policy': 'no-referrer',
  });
  const text = await page.text();
  expect(text).not.toContain('script');
  expect((await finish(admin, connection, proofOn(text))).status).toBe(200);
});

test('a client that named a port gets the proof there, on loopback', async () => {
  const callback = await callbackOf(await linkFor(admin, connection, { returnPort: 50_000 }));
  const [, proof] = /^http:\/\/127\.0\.0\.1:50000\/gatehouse\/authorized\?proof=(\w+)$/.exec(
    await callbackOf(callback),
  );
  expect((await finish(admin, connection, proof)).status).toBe(200);
});

test('a refusal at the provider uses the link up and changes nothing', async () => {
  const link = await linkFor(admin, connection);
  const page = await fetch(
    `${connection.redirectUri}?error=access_denied&state=${new URL(link).searchParams.get('state')}`,
  );
  expect(await page.text()).toContain('did not grant access');
  expect(await browse(link)).toBeUndefined();
});
