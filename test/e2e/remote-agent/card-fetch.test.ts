import { describe, expect, onTestFinished, test } from 'vitest';
import { sendJson, startMockAgent } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene({ flags: { 'max-card-bytes': '64KiB' } });

const registerAt = (path, fields = {}) => scene.register({ agentCardUrl: scene.upstream.origin + path, ...fields });
const theCard = (response) => sendJson(response, scene.upstream.card);
const redirectTo = (location) => (response) => response.writeHead(302, { location }).end();
const KEY = { headers: [{ name: 'X-Key', value: 'hunter2' }] };

/** Makes the mock agent answer at these paths, and with 404 at any other. */
function publish(answers) {
  scene.upstream.onGet = (request, response) =>
    answers[request.url] ? answers[request.url](response, request) : response.writeHead(404).end();
}

test("a card is fetched with the registration's headers, and nothing of the registrant's", async () => {
  await scene.newAgent(KEY);
  const [{ headers }] = scene.upstream.gets;
  expect(headers).toMatchObject({ 'x-key': 'hunter2', 'a2a-version': '1.0', 'x-gatehouse-hop': expect.any(String) });
  expect(headers).not.toHaveProperty('authorization');
});

describe('a card is found', () => {
  test.each([
    ['/cards/get?agent=a%20b', '/cards/get?agent=a%20b'],
    ['', '/.well-known/agent-card.json'],
    ['/agents/weather', '/agents/weather/.well-known/agent-card.json'],
    ['/agents/weather/?key=1', '/agents/weather/.well-known/agent-card.json?key=1'],
    ['/old', '/old/.well-known/agent.json'],
  ])('from "%s" at %s', async (given, actual) => {
    publish({ [actual]: theCard });
    expect((await registerAt(given)).status).toBe(201);
  });

  test.each([
    ['a home page larger than any card', (response) => response.end(`<html>${'x'.repeat(100_000)}`)],
    ['a health report', (response) => sendJson(response, { status: 'ok' })],
    ['an endpoint that takes only POST', (response) => response.writeHead(405).end()],
  ])('beneath %s', async (_, answer) => {
    publish({ '/': answer, '/.well-known/agent-card.json': theCard });
    expect((await registerAt('/')).status).toBe(201);
  });

  test.each([400, 200])('by asking again without the version, if the agent rejects it with a %i', async (status) => {
    const rejection = { jsonrpc: '2.0', id: null, error: { code: -32009, message: 'Version not supported' } };
    publish({
      '/card.json': (response, { headers }) =>
        headers['a2a-version'] ? sendJson(response, rejection, status) : theCard(response),
    });
    expect((await registerAt('/card.json')).status).toBe(201);
    expect(scene.upstream.gets.map(({ headers }) => headers['a2a-version'])).toEqual(['1.0', undefined]);
  });

  test('through a redirect within the origin', async () => {
    publish({ '/card.json': redirectTo('/moved.json'), '/moved.json': theCard });
    expect((await registerAt('/card.json', KEY)).status).toBe(201);
    expect(scene.upstream.gets[1].headers['x-key']).toBe('hunter2');
  });

  test('when the agent sets only some of its timeouts', async () => {
    expect((await registerAt('', { timeouts: { idleMs: 5000 } })).body.timeouts).toEqual({ idleMs: 5000 });
  });
});

describe('a failed fetch gives its reason, and nothing is stored', () => {
  const endless = (response) => response.write(`{"name":"${'x'.repeat(100_000)}`);

  test.each([
    ['a refusal', (response) => response.writeHead(401).end('Not hunter2'), 502, 'CARD_FETCH_FAILED', 'HTTP 401'],
    ['a redirect that echoes the key', redirectTo('/login/hunter2'), 502, 'CARD_FETCH_FAILED', 'HTTP 404'],
    ['endless redirects', redirectTo('/card.json'), 502, 'CARD_FETCH_FAILED', 'redirects more than'],
    ['a dropped connection', (response) => response.destroy(), 502, 'CARD_FETCH_FAILED', 'closed'],
    ['a web page', (response) => response.end('<html>hunter2'), 400, 'CARD_UNUSABLE', 'not an agent card'],
    ['a card with no endpoint', (response) => sendJson(response, { skills: [] }), 400, 'CARD_UNUSABLE', 'no url'],
    ['a card without end', endless, 413, 'TOO_LARGE', '65536 bytes'],
  ])('%s', async (_, answer, ...refusal) => {
    publish({ '/card.json': answer });
    const reply = await registerAt('/card.json', KEY);
    expectRefusal(reply, ...refusal);
    expect(reply.text).not.toContain('hunter2');
    expect(await scene.agents()).toEqual([]);
  });

  test.each([
    ['never answers', () => {}],
    ['stops half way', (response) => response.write('{')],
  ])('an agent that %s', async (_, answer) => {
    publish({ '/card.json': answer });
    const reply = await registerAt('/card.json', { timeouts: { connectMs: 100, firstByteMs: 100 } });
    expectRefusal(reply, 502, 'CARD_FETCH_FAILED', 'did not answer in time');
  });

  test('a redirect to another origin, which is not followed', async () => {
    const other = await startMockAgent();
    onTestFinished(other.stop);
    publish({ '/card.json': redirectTo(other.cardUrl) });
    expectRefusal(await registerAt('/card.json', KEY), 502, 'CARD_FETCH_FAILED', 'another origin');
    expect(other.gets).toEqual([]);
  });
});
