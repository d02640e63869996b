import { beforeEach, describe, expect, test } from 'vitest';
import { call, rpc } from '../../support/a2a.js';
import { eventually } from '../../support/call-bed.js';
import {
  anotherServer,
  embedWithClock,
  newConnection,
  receivedBy,
  sentOnCall,
  startTokenEndpoint,
} from '../../support/credentials.js';
import { answerWithTask, sendJson } from '../../support/mock-agent.js';
import { expectRefusal } from '../../support/scene.js';

let gateway, tokens, connection, agent;
beforeEach(async () => {
  [gateway, tokens] = [await embedWithClock(), await startTokenEndpoint()];
  connection = await newConnection(gateway.admin, gateway.folder, { ...tokens.client(), scope: 'read write' });
  agent = await gateway.newAgent({ connectionId: connection.id });
});

const callAgent = (body?) => call(agent.a2aUrl, gateway.admin.token, body);
const tokenSent = async (to = agent) => (await sentOnCall(gateway.upstream, to, gateway.admin)).authorization;
const openCalls = async () => (await gateway.admin.get('/status')).body.openCalls;

/** Makes the endpoint keep its answers back until the function that this returns is called. */
function holdTokens() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  tokens.onCall = (...exchange) => released.then(() => tokens.issue(...exchange));
  return release;
}

test('a token is kept until shortly before it expires', async () => {
  expect(await tokenSent()).toBe('Bearer shared-1');
  expect(tokens.calls[0].bytes.toString()).toBe('grant_type=client_credentials&scope=read+write');
  gateway.pass(3500);
  expect(await tokenSent()).toBe('Bearer shared-1');
  gateway.pass(80);
  expect(await tokenSent()).toBe('Bearer shared-2');
});

test('a new client secret is used from the next call on', async () => {
  await tokenSent();
  await gateway.admin.patch(connection.path, { clientSecret: 'a:b é+' });
  expect(await tokenSent()).toBe('Bearer shared-2');
  expect(atob(tokens.calls[1].headers.authorization.slice(6))).toBe('shared:a%3Ab+%C3%A9%2B');
});

test('500 concurrent calls on an expired token cause one token request', async () => {
  await tokenSent();
  gateway.pass(3600);
  const release = holdTokens();
  const replies = Promise.all(Array.from({ length: 500 }, () => callAgent()));
  await eventually(openCalls).toBe(500);
  release();
  expect(new Set((await replies).map(({ status }) => status))).toEqual(new Set([200]));
  expect(new Set(gateway.upstream.calls.slice(1).map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer shared-2']),
  );
  expect(tokens.calls).toHaveLength(2);
});

test('a token endpoint that does not answer delays only its own agents', async () => {
  const other = await newConnection(gateway.admin, gateway.folder, (await startTokenEndpoint()).client('other'));
  const release = holdTokens();
  const waiting = callAgent();
  await eventually(() => tokens.calls.length).toBe(1);
  expect(await tokenSent(await gateway.newAgent({ connectionId: other.id }))).toBe('Bearer other-1');
  expect(await tokenSent(await gateway.newAgent({}))).toBeUndefined();
  release();
  expect((await waiting).status).toBe(200);
});

test('a call whose connection is disabled while it waits for the token is never sent', async () => {
  const release = holdTokens();
  const waiting = callAgent();
  await eventually(() => tokens.calls.length).toBe(1);
  await gateway.admin.patch(connection.path, { isEnabled: false });
  release();
  expectRefusal(await waiting, 502, 'CONNECTION_UNAVAILABLE', 'disabled');
  await tokenSent(await gateway.newAgent({}));
  expect(gateway.upstream.calls).toHaveLength(1);
});

test('a request that is refused for any other reason asks for no token', async () => {
  expectRefusal(await callAgent(rpc('tasks/get', { id: 'not-mine' })), 200, 'TASK_NOT_FOUND');
  expectRefusal(await callAgent('{'), 400, 'NOT_JSON');
  expect(tokens.calls).toEqual([]);
});

test('a failing endpoint is left alone for a moment, and then tried again', async () => {
  tokens.onCall = (_, response) => response.writeHead(500).end();
  for (let count = 0; count < 3; count++) expectRefusal(await callAgent(), 502, 'CONNECTION_UNAVAILABLE', 'HTTP 500');
  expect(tokens.calls).toHaveLength(1);
  tokens.onCall = tokens.issue;
  gateway.pass(2);
  expect(await tokenSent()).toBe('Bearer shared-2');
});

describe('a token that the agent rejects', () => {
  const rejectWith = (status) => (gateway.upstream.onCall = (_, response) => response.writeHead(status).end());

  test.each([
    [401, 'Bearer shared-2'],
    [403, 'Bearer shared-1'],
  ])('with %i is followed by %s, and the request is not sent again', async (status, next) => {
    rejectWith(status);
    expectRefusal(await callAgent(), 502, 'AGENT_REJECTED_CREDENTIAL');
    expect(gateway.upstream.calls).toHaveLength(1);
    gateway.upstream.onCall = answerWithTask;
    expect(await tokenSent()).toBe(next);
  });

  test('again and again causes no storm of token requests', async () => {
    rejectWith(401);
    for (let count = 0; count < 10; count++) await callAgent();
    expect(tokens.calls).toHaveLength(2);
    gateway.pass(10);
    for (let count = 0; count < 10; count++) await callAgent();
    expect(tokens.calls).toHaveLength(3);
  });

  test('when asked for its card is dropped too', async () => {
    gateway.upstream.onGet = (_, response) => response.writeHead(401).end();
    expectRefusal(
      await gateway.admin.patch(agent.path, { agentCardUrl: gateway.upstream.cardUrl }),
      502,
      'CARD_FETCH_FAILED',
    );
    expect(await tokenSent()).toBe('Bearer shared-2');
  });
});

test.each([
  ['no token', {}, 'without a token'],
  ['a line break in the token', { access_token: 'a\r\nX-Other: b' }, 'cannot be sent'],
  ['another kind of token', { access_token: 'a', token_type: 'DPoP' }, 'not a bearer token'],
  ['too much', { access_token: 'a'.repeat(2 ** 20) }, 'too large'],
])('an answer with %s fails the call', async (_, answer, cause) => {
  tokens.onCall = (_, response) => sendJson(response, answer);
  expectRefusal(await callAgent(), 502, 'CONNECTION_UNAVAILABLE', cause);
  expect(receivedBy(gateway.upstream)).toEqual([]);
});

test('a redirect from the token endpoint is not followed', async () => {
  const elsewhere = await anotherServer();
  tokens.onCall = (_, response) => response.writeHead(307, { location: elsewhere.origin }).end();
  expectRefusal(await callAgent(), 502, 'CONNECTION_UNAVAILABLE', 'HTTP 307');
  expect(receivedBy(elsewhere)).toEqual([]);
});
