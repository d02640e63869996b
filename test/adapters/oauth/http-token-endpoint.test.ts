import { Agent } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { HttpTokenEndpoint } from '../../../src/adapters/oauth/http-token-endpoint.js';
import { readTokenReply } from '../../../src/adapters/oauth/token-reply.js';
import { dialFailureOf } from '../../../src/adapters/upstream/dial-failure.js';
import { requestJson } from '../../../src/adapters/upstream/json-exchange.js';
import { anotherServer } from '../../support/credentials.js';

test.each([
  ['never begins', () => {}],
  ['never ends', (_, response) => response.write('{"access_token":')],
])('an answer that %s is given up on', async (_, onCall) => {
  const [server, dispatcher] = [Object.assign(await anotherServer(), { onCall }), new Agent()];
  onTestFinished(() => dispatcher.destroy());
  const post = (_, request, signal) => requestJson(dispatcher, request, signal);
  const endpoint = new HttpTokenEndpoint({ post, failureOf: dialFailureOf }, 100);
  expect(await endpoint.request({ url: new URL(server.origin), clientId: 'c', grant: {} })).toMatchObject({
    outcome: 'failed',
    problem: 'its token endpoint did not answer in time',
  });
});

test.each([
  [3600, 3600],
  ['3600', 3600],
  [-1, 0],
  ['soon', undefined],
])('expires_in %j is read as %s', (given, expected) => {
  expect(readTokenReply({ status: 200, body: { access_token: 'a', expires_in: given } }).expiresInSeconds).toBe(
    expected,
  );
});

test.each([
  [400, 'invalid_grant', 'grantRefused'],
  [200, 'invalid_grant', 'grantRefused'],
  [503, 'invalid_grant', 'failed'],
  [401, 'invalid_client', 'failed'],
])('HTTP %i with %s counts as %s, and only a refused grant is forgotten', (status, error, outcome) => {
  expect(readTokenReply({ status, body: { error } }).outcome).toBe(outcome);
});
