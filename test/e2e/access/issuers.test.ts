import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { apiClient } from '../../support/api.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { startGateway } from '../../support/gateway.js';
import { AUDIENCE, secondsFromNow, startIssuer } from '../../support/issuer.js';
import { cardFor, sendJson } from '../../support/mock-agent.js';
import { expectRefusal } from '../../support/scene.js';
import { scratchFile } from '../../support/scratch-file.js';

const MINUTE = 60_000;
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

async function newIssuer(algorithm?) {
  const issuer = await startIssuer(algorithm);
  onTestFinished(issuer.stop);
  return issuer;
}

/** A gateway that trusts one issuer, with a clock that the test moves and a log that it reads. */
async function setUp() {
  const [issuer, clock, logged] = [await newIssuer(), { ahead: 0 }, []];
  const write = (_, message) => logged.push(message);
  const gateway = await embedGateway(
    { oidcIssuer: issuer.url, oidcAudience: AUDIENCE },
    { now: () => Date.now() + clock.ahead, log: { info: write, warn: write, error: write } },
  );
  const me = (token) => apiClient(gateway.url, token, 'default/default').get('/me');
  const lasting = () => issuer.token({ exp: secondsFromNow(86_400) });
  return { ...gateway, issuer, clock, logged, me, lasting };
}

/** Holds the issuer's next request. It resolves, once that has come, to a function that lets it through. */
const holdNextRequest = (issuer) =>
  new Promise((resolve) => {
    const { onRequest } = issuer;
    issuer.onRequest = (_request, _response, pass) => {
      issuer.onRequest = onRequest;
      resolve(pass);
    };
  });

test('first sights of one token, and of one subject, fetch and record once; later calls verify nothing', async () => {
  const { issuer, me, logged } = await setUp();
  const tokens = await times(5, () => issuer.token({ sub: 'ada', groups: ['staff'] }));
  const verify = vi.spyOn(crypto.subtle, 'verify');
  onTestFinished(() => verify.mockRestore());
  for (let round = 0; round < 2; round++) {
    const replies = await times(100, (index) => me(tokens[index % 5]));
    expect([...new Set(replies.map(({ body }) => body.subject))]).toEqual(['ada']);
  }
  expect([issuer.keyFetches(), verify.mock.calls.length]).toEqual([1, 5]);
  expect(logged.filter((type) => /^(Identity|Groups)/.test(type))).toEqual(['IdentityFirstSeen', 'GroupsChanged']);
});

test('a remembered token is refused from the instant that it expires', async () => {
  const { issuer, me, clock } = await setUp();
  const token = await issuer.token({ exp: secondsFromNow(60) });
  expect((await me(token)).status).toBe(200);
  clock.ahead = MINUTE;
  expectRefusal(await me(token), 401, 'TOKEN_EXPIRED');
});

describe("an issuer's keys", () => {
  test('are fetched again after the clock has been put back', async () => {
    const { issuer, me, clock, lasting } = await setUp();
    clock.ahead = 30 * MINUTE;
    expect((await me(await lasting())).status).toBe(200);
    clock.ahead = 0;
    expect((await me(await issuer.token())).status).toBe(200);
    expect(issuer.keyFetches()).toBe(2);
  });

  test('may be added to at any time', async () => {
    const { issuer, me } = await setUp();
    const old = await issuer.token();
    await me(old);
    await issuer.addKey();
    const replies = await times(20, async () => me(await issuer.token()));
    expect([...replies, await me(old)].filter(({ status }) => status !== 200)).toEqual([]);
    expect(issuer.keyFetches()).toBe(2);
  });

  test('stop working within five minutes of being withdrawn, for remembered tokens too', async () => {
    const { issuer, me, clock } = await setUp();
    const [early, late] = [await issuer.token(), await issuer.token()];
    expect((await me(early)).status).toBe(200);
    await issuer.replaceKeys();
    clock.ahead = 4 * MINUTE;
    expect((await me(late)).status).toBe(200);
    clock.ahead = 5 * MINUTE;
    for (const token of [late, early]) expectRefusal(await me(token), 401, 'TOKEN_SIGNATURE_INVALID');
  });

  test('are fetched once in ten seconds for tokens that name unknown ones', async () => {
    const { issuer, me, clock } = await setUp();
    const junk = async (index) => me(await issuer.token({}, { kid: `unknown-${index}` }));
    await me(await issuer.token());
    for (const fetches of [2, 3]) {
      for (let index = 0; index < 20; index++) expectRefusal(await junk(index), 401, 'TOKEN_SIGNATURE_INVALID');
      expect(issuer.keyFetches()).toBe(fetches);
      clock.ahead += 10_000;
    }
  });

  test('outlast an outage by an hour, in which it is tried again sparingly and nobody waits for it', async () => {
    const { issuer, me, clock, lasting } = await setUp();
    const token = await lasting();
    await me(token);
    const { onRequest: healthy, requests } = issuer;
    issuer.onRequest = (_, response) => response.writeHead(500).end();
    requests.length = 0;

    clock.ahead = 6 * MINUTE;
    for (let index = 0; index < 10; index++) expect((await me(await lasting())).status).toBe(200);
    expect(requests).toHaveLength(1);

    clock.ahead = 64 * MINUTE;
    const held = holdNextRequest(issuer);
    expect((await me(token)).status).toBe(200);
    clock.ahead = 66 * MINUTE;
    (await held)();
    const refused = await me(token);
    expectRefusal(refused, 503, 'ISSUER_UNAVAILABLE');
    expect(refused.headers.has('retry-after')).toBe(true);

    issuer.onRequest = healthy;
    clock.ahead += 10_000;
    expect((await me(token)).status).toBe(200);
  });

  const discovery = (fields) => (issuer, response) => sendJson(response, { issuer: issuer.url, ...fields });
  test.each([
    ['HTTP 302', (issuer, response) => response.writeHead(302, { location: `${issuer.url}/jwks` }).end('MARKER')],
    ['not of the expected form', (_, response) => response.end('<p>MARKER</p>')],
    ['larger than 1 MiB', (_, response) => response.end('MARKER'.repeat(200_000))],
    ['names another issuer', discovery({ issuer: 'MARKER' })],
    ['no https jwks_uri', discovery({ jwks_uri: 'MARKER' })],
  ])('are not taken from a bad answer, and the log says "%s"', async (cause, answer) => {
    const { issuer, me, logged } = await setUp();
    issuer.onRequest = (_, response) => answer(issuer, response);
    expectRefusal(await me(await issuer.token()), 503, 'ISSUER_UNAVAILABLE');
    expect(issuer.requests).toHaveLength(1);
    expect(logged.join()).toContain(cause);
    expect(logged.join()).not.toContain('MARKER');
  });
});

test('a silent issuer holds up no other kind of token, and its own only until the deadline', async () => {
  const { issuer, me, admin } = await setUp();
  const held = holdNextRequest(issuer);
  let outcome;
  const waiting = me(await issuer.token()).then((reply) => (outcome = reply));
  await held;
  expect((await (await admin.newApplication()).get('/me')).status).toBe(200);
  expect(outcome).toBeUndefined();
  expectRefusal(await waiting, 503, 'ISSUER_UNAVAILABLE');
});

test('a caller who leaves while their token is being verified leaves no open call', async () => {
  const { issuer, me, admin, folder } = await setUp();
  await admin.put(`/folders/${folder}/group-mappings`, { group: 'staff', roles: ['Automation User'] });
  const agent = await admin.newAgent(folder, { agentCardJson: cardFor(`${issuer.url}/rpc`) });
  const [token, held] = [await issuer.token({ groups: ['staff'] }), holdNextRequest(issuer)];
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const unfinished = request(agent.a2aUrl, { method: 'POST', headers });
  unfinished.write('{');
  const release = await held;
  await once(unfinished.destroy(), 'error');
  await admin.get('/me');

  release();
  await me(token);
  expect((await admin.get('/status')).body.openCalls).toBe(0);
});

test('several issuers each open their own tenants, and share neither subjects nor groups', async () => {
  const [ours, partner] = [await newIssuer(), await newIssuer('ES256')];
  const entry = {
    issuer: partner.url,
    audience: ['other', AUDIENCE],
    tenants: ['default/default', 'default/partners'],
    algorithms: 'ES256',
    subjectClaim: 'oid',
    groupsClaim: 'realm_access.roles',
  };
  const file = scratchFile('issuers.json');
  writeFileSync(file, `\ufeff${JSON.stringify([entry])}\r\n`);
  const gateway = await startGateway({
    flags: { 'oidc-issuer': ours.url, 'oidc-audience': AUDIENCE, 'oidc-issuers-file': file },
  });
  onTestFinished(gateway.stop);
  await gateway.admin.post('/tenants', { name: 'partners' });
  const mapping = { group: 'staff', roles: ['Auditor'] };
  expectRefusal(await gateway.admin.put('/group-mappings', mapping), 400, 'INVALID_INPUT', ours.url, partner.url);
  await gateway.admin.put('/group-mappings', { ...mapping, issuer: ours.url });

  const me = (token, tenant?) => gateway.as(token, tenant).get('/me');
  const ourToken = await ours.token({ sub: 'ada', groups: ['staff'] });
  const theirToken = await partner.token({ oid: 'ada', realm_access: { roles: ['staff'] } });
  const seen = [await me(ourToken), await me(theirToken), await me(theirToken, 'default/partners')];
  expect(seen.map(({ body }) => body)).toMatchObject(
    [['Auditor'], [], []].map((roles) => ({ subject: 'ada', groups: ['staff'], roles })),
  );
  expect(new Set(seen.map(({ body }) => body.id)).size).toBe(3);
  expectRefusal(await me(ourToken, 'default/partners'), 401, 'TOKEN_FOR_OTHER_TENANT');
  expectRefusal(await me(await partner.token({ iss: ours.url })), 401, 'TOKEN_ALGORITHM_REFUSED', 'RS256');
});
