import { once } from 'node:events';
import { beforeEach, expect, test } from 'vitest';
import { CARD, withParts } from '../../domain/guardrail/screening.js';
import { openCall, V1 } from '../../support/a2a.js';
import { getTask, useCallBed } from '../../support/call-bed.js';
import { anotherServer } from '../../support/credentials.js';
import { sendJson } from '../../support/mock-agent.js';
import { expectRefusal } from '../../support/scene.js';

const bed = useCallBed();
const KEY = 'key-of-the-screening-service';
let service;

/** Stands in for a hook, or for a model's endpoint. */
async function startService() {
  const mock = await anotherServer();
  mock.answer = (body, status?, headers?) => (mock.onCall = (_, response) => sendJson(response, body, status, headers));
  mock.answer({ flagged: false });
  return mock;
}
beforeEach(async () => void (service = await startService()));

const hook = (more = {}) => ({ name: 'hook', check: 'hook', action: 'block', url: `${service.origin}/check`, ...more });
const judge = (more = {}) => {
  const model = { baseUrl: `${service.origin}/v1/`, model: 'small', preset: 'prompt-injection' };
  return { name: 'judge', check: 'judge', action: 'block', ...model, ...more };
};
const saying = (content) => ({ choices: [{ message: { role: 'assistant', content } }] });
const guarded = (...guardrails) => bed.newAgent({ guardrails });
const say = (agent, text = 'Hello', headers = {}) =>
  bed.call(bed.alice, withParts({ text }), { ...V1, ...headers }, agent);

test('a hook gets the text after redaction, with its own key and the loop marker, and decides', async () => {
  const agent = await guarded(hook({ apiKey: KEY }), { name: 'cards', check: 'pii', action: 'redact' });
  expect((await say(agent, `Ｐａｙ ${CARD}`, { 'x-gatehouse-hop': 'partner' })).status).toBe(200);
  const [{ json, headers }] = service.calls;
  expect(json).toEqual({
    guardrail: 'hook',
    agent: { id: agent.id, slug: agent.slug },
    method: 'SendMessage',
    texts: ['Pay [redacted:card-number]'],
    files: [],
  });
  expect(headers).toMatchObject({
    authorization: `Bearer ${KEY}`,
    'x-gatehouse-hop': expect.stringMatching(/^partner,.+/),
  });
  expect([headers['x-api-key'], bed.upstream.calls[0].headers.authorization]).toEqual([undefined, undefined]);

  service.answer({ flagged: true, reason: 'it says Hello' });
  const reply = await say(agent);
  expectRefusal(reply, 403, 'GUARDRAIL_BLOCKED', 'hook');
  expect([reply.text.includes('Hello'), bed.upstream.calls.length]).toEqual([false, 1]);
});

test('a hook is not asked about what is blocked already, nor about a request without text', async () => {
  const agent = await guarded(hook(), { name: 'cards', check: 'pii', action: 'block' });
  expectRefusal(await say(agent, CARD), 403, 'GUARDRAIL_BLOCKED');
  await bed.call(bed.alice, getTask('unknown'), {}, agent);
  expect(service.calls).toEqual([]);
});

test('a hook redacts by naming texts, and blocks if it names none or one that is not there', async () => {
  const agent = await guarded(hook({ action: 'redact' }), { name: 'cards', check: 'pii', action: 'redact' });
  service.answer({ flagged: true, remove: ['Ada'] });
  await say(agent, `Ａｄａ pays ${CARD}, Ada`);
  expect(bed.upstream.calls[0].json.params.message.parts[0].text).toBe(
    '[redacted:flagged] pays [redacted:card-number], [redacted:flagged]',
  );
  for (const remove of [undefined, [], [''], ['Ada', 'Bob']]) {
    service.answer({ flagged: true, remove });
    expectRefusal(await say(agent, 'Ada'), 403, 'GUARDRAIL_FAILED');
  }
});

test('a judge gets its policy and the request in separate messages, and refuses what it could not read whole', async () => {
  const agent = await guarded(judge({ apiKey: KEY, instructions: 'No poems.' }));
  service.answer(saying('{"violation":false}'));
  expect((await say(agent, 'Say "hi"')).status).toBe(200);
  expect(service.calls[0]).toMatchObject({
    url: '/v1/chat/completions',
    headers: { authorization: `Bearer ${KEY}`, 'x-gatehouse-hop': expect.any(String) },
    json: {
      model: 'small',
      messages: [
        { role: 'system', content: expect.stringMatching(/override[^]*No poems/) },
        { role: 'user', content: '{"texts":["Say \\"hi\\""],"files":[]}' },
      ],
    },
  });
  expectRefusal(await say(agent, 'word '.repeat(30_000)), 403, 'GUARDRAIL_FAILED', 'over its limit');
  service.answer(saying('{"violation":true}'));
  expectRefusal(await say(agent), 403, 'GUARDRAIL_BLOCKED', 'prompt-injection');
});

test.each([hook, judge])('one that is slow, answers nonsense or is down blocks, unless it only logs', async (kind) => {
  const [blocking, logging] = [await guarded(kind({ timeoutMs: 400 })), await guarded(kind({ action: 'log' }))];
  const consent = { flagged: false, ...saying('{"violation":false}') };
  const faults = [
    ['in time', () => (service.onCall = () => {})],
    ['in time', () => (service.onCall = (_, response) => response.writeHead(200).write('{'))],
    ['expected form', () => service.answer({ flagged: 'no', ...saying('Looks fine') })],
    ['expected form', () => (service.onCall = (_, response) => response.end('OK'))],
    ['HTTP 500', () => service.answer(consent, 500)],
    ['redirects', () => service.answer(consent, 307, { location: bed.upstream.origin })],
    ['reached', () => service.stop()],
  ];
  for (const [cause, arrange] of faults) {
    await arrange();
    const reply = await say(blocking);
    expectRefusal(reply, 403, 'GUARDRAIL_FAILED', cause);
    expect(reply.text).not.toContain('127.0.0.1');
  }
  expect(bed.upstream.calls).toEqual([]);
  expect((await say(logging)).status).toBe(200);
  expect(await bed.lastTrace(logging)).toMatchObject({
    detail: expect.stringContaining(service.host),
    guardrails: [{ outcome: 'failed' }],
  });
});

test('a caller who leaves ends the question to the hook', async () => {
  const [agent, leaving] = [await guarded(hook({ timeoutMs: 120_000 })), new AbortController()];
  const asked = new Promise((resolve) => (service.onCall = (_, response) => resolve(response)));
  const calling = openCall(agent.a2aUrl, bed.alice.token, undefined, {}, { signal: leaving.signal }).catch(() => {});
  const closed = once(await asked, 'close');
  leaving.abort();
  await Promise.all([closed, calling]);
  expect(bed.upstream.calls).toEqual([]);
});

test('a hook cannot be the gateway itself', async () => {
  const reply = await bed.admin.patch(bed.agent.path, { guardrails: [hook({ url: bed.agent.a2aUrl })] });
  expectRefusal(reply, 400, 'ADDRESS_IS_GATEWAY');
});

test("its key and its URL's query are sealed, masked, and kept by an edit", async () => {
  const agent = await guarded(hook({ url: `${service.origin}/check?code=query-of-the-hook`, apiKey: KEY }));
  const [shown] = agent.guardrails;
  expect(shown).toMatchObject({ url: `${service.origin}/check?code=****`, apiKey: '****' });
  expect((await bed.admin.patch(agent.path, { guardrails: [shown] })).body.revision).toBe(1);
  await bed.edit(agent, { guardrails: [{ ...shown, name: 'HOOK', apiKey: undefined, action: 'log' }] });
  await say(agent);
  await bed.edit(agent, { guardrails: [{ ...shown, apiKey: null }] });
  await say(agent);
  expect(service.calls.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ['/check?code=query-of-the-hook', `Bearer ${KEY}`],
    ['/check?code=query-of-the-hook', undefined],
  ]);
  const history = await bed.admin.get(`${agent.path}/history`);
  expect(history.text + (await bed.gateway.stored()) + bed.gateway.output).not.toMatch(
    /query-of-the-hook|key-of-the-screening/,
  );
});

test('a stored key goes to a new origin only for someone who knows it, and no reply confirms a guess', async () => {
  const [ada, bob] = await Promise.all([0, 1].map(() => bed.admin.newUser(bed.folder, ['Automation Developer'])));
  const elsewhere = await startService();
  const guardrails = [hook({ apiKey: KEY })];
  const agent = await ada.newAgent(bed.folder, { agentCardJson: bed.upstream.card, guardrails });
  const moveBy = (who, origin, more?) => who.patch(agent.path, { guardrails: [hook({ url: origin, ...more })] });

  expectRefusal(await moveBy(bob, elsewhere.origin), 403, 'SECRET_WOULD_MOVE', 'apiKey', elsewhere.origin);
  expectRefusal(
    await bob.patch(agent.path, { guardrails: [judge({ name: 'hook', baseUrl: elsewhere.origin })] }),
    403,
    'SECRET_WOULD_MOVE',
  );
  expect((await moveBy(bob, `${service.origin}/other`)).status).toBe(200);
  expect((await moveBy(ada, elsewhere.origin)).status).toBe(200);
  const { revision } = (await moveBy(bed.admin, service.origin)).body;
  expect((await moveBy(ada, service.origin, { apiKey: KEY })).body.revision).toBe(revision);
  expect((await moveBy(bob, service.origin, { apiKey: KEY })).body.revision).toBe(revision + 1);
});
