import { request } from 'node:http';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { base64, CARD, withParts } from '../../domain/guardrail/screening.js';
import { rpc, sendMessage, V1 } from '../../support/a2a.js';
import { eventually, useCallBed } from '../../support/call-bed.js';
import { newConnection, startOAuthServer } from '../../support/credentials.js';
import { expectRefusal } from '../../support/scene.js';

const bed = useCallBed();
const cards = (action = 'block') => ({ name: 'cards', check: 'pii', entities: ['card-number'], action });
const guarded = (...guardrails) => bed.newAgent({ guardrails });
const say = (agent, ...parts) => bed.call(bed.alice, withParts(...parts), V1, agent);
const PROSE = 'Nothing to see in this “sentence”. '.repeat(30_000);

test('a blocked call fetches no credential and sends nothing, and only the rule is named', async () => {
  const oauth = await startOAuthServer();
  const connection = await newConnection(bed.admin, bed.folder, oauth.client);
  const agent = await bed.newAgent({ guardrails: [cards()], connectionId: connection.id });
  const reply = await say(agent, { text: `Pay with ${CARD}` });
  expectRefusal(reply, 403, 'GUARDRAIL_BLOCKED', 'cards', 'card-number');
  expect([oauth.issued.length, bed.upstream.calls.length, reply.body.id]).toEqual([0, 0, 1]);
  const trace = await bed.lastTrace(agent);
  expect(trace).toMatchObject({
    credential: null,
    guardrails: [{ name: 'cards', outcome: 'blocked', found: ['card-number'] }],
  });
  expect(reply.text + JSON.stringify(trace) + bed.gateway.output).not.toContain('1111 1111');

  const clean = JSON.stringify(withParts({ text: 'Order 12345' }), null, 1);
  expect((await bed.call(bed.alice, clean, V1, agent)).status).toBe(200);
  expect([oauth.issued.length, String(bed.upstream.calls[0].bytes)]).toEqual([1, clean]);
  expect((await bed.lastTrace(agent)).guardrails).toEqual([]);
});

test.each([
  ['on the event loop', ''],
  ['in a thread', PROSE],
])('each action does its part %s', async (_, padding) => {
  const agent = await guarded(
    cards('redact'),
    { name: 'names', check: 'words', words: ['falcon'], action: 'log' },
    { name: 'tickets', check: 'regex', pattern: 'TCK-\\d+', action: 'block' },
  );
  const partsWith = (card) => [{ text: `${padding}Falcon ${card}` }, { raw: base64(`card,${card}`) }];
  expect((await say(agent, ...partsWith(CARD))).status).toBe(200);
  expect(bed.upstream.calls[0].json.params.message.parts).toEqual(partsWith('[redacted:card-number]'));
  expect((await bed.lastTrace(agent)).guardrails.map(({ outcome }) => outcome)).toEqual(['redacted', 'logged']);

  expect((await say(agent, { text: `${padding}Falcon` })).status).toBe(200);
  expect(bed.upstream.calls[1].json.params.message.parts).toEqual([{ text: `${padding}Falcon` }]);
  expectRefusal(await say(agent, { text: `${padding}TCK-1` }), 403, 'GUARDRAIL_BLOCKED', 'tickets');
  expect(bed.upstream.calls).toHaveLength(2);
});

test('a request that cannot be screened is blocked, unless the guardrail only logs', async () => {
  for (const action of ['block', 'redact']) {
    expectRefusal(await say(await guarded(cards(action)), { raw: '%%%' }), 403, 'GUARDRAIL_FAILED', 'base64');
  }
  const agent = await guarded(cards('log'));
  expect((await say(agent, { raw: '%%%' })).status).toBe(200);
  expect(await bed.lastTrace(agent)).toMatchObject({ outcome: 'OK', guardrails: [{ outcome: 'failed' }] });
});

test('an unknown method is refused even where tasks are shared, and screened once it is listed', async () => {
  const agent = await bed.newAgent({ tasks: 'shared', guardrails: [cards()] });
  const ask = () => bed.call(bed.alice, rpc('custom/ask', { question: CARD }), {}, agent);
  expect((await ask()).body.error.code).toBe(-32601);
  await bed.edit(agent, { extraMethods: ['custom/ask'] });
  expectRefusal(await ask(), 403, 'GUARDRAIL_BLOCKED');
});

test('a new guardrail stops a request that is still arriving, and spares a stream that has begun', async () => {
  const agent = await bed.newAgent();
  const stream = await bed.openStream(bed.alice, agent);
  const upload = request(agent.a2aUrl, { method: 'POST', headers: { authorization: `Bearer ${bed.alice.token}` } });
  const answer = once(upload, 'response');
  upload.write(JSON.stringify(sendMessage('0.3', { parts: [{ text: CARD }] })));
  await eventually(bed.openCalls).toBe(2);
  await bed.edit(agent, { guardrails: [cards()] });
  upload.end();
  expect([(await answer)[0].resume().statusCode, bed.upstream.calls.length, await bed.openCalls()]).toEqual([
    409, 1, 1,
  ]);
  stream.leave();
});

test('a text can be tried without calling the agent, by an editor only', async () => {
  const agent = await guarded(cards('redact'), { name: 'names', check: 'words', words: ['falcon'], action: 'block' });
  const attempt = (text, who = bed.admin) => who.post(`${agent.path}/guardrails/try`, { text });
  expect((await attempt('Hello')).body).toEqual({ outcome: 'passed', results: [], problems: [], redactedText: null });
  expect((await attempt(`Use ${CARD}`)).body).toMatchObject({
    outcome: 'redacted',
    redactedText: 'Use [redacted:card-number]',
  });
  expect((await attempt(`Falcon ${CARD}`)).body).toMatchObject({ outcome: 'blocked', redactedText: null });
  expectRefusal(await attempt('Hello', bed.alice), 403, 'PERMISSION_MISSING');
  expect(bed.upstream.calls).toEqual([]);
});

test('guardrails sent back as shown change nothing, and callers see no more than their names', async () => {
  const agent = await guarded(
    { action: 'log', check: 'pii', name: 'all' },
    { name: 'w', check: 'words', words: ['falcon'], action: 'log' },
  );
  expect(agent.guardrails[0].entities).toHaveLength(6);
  expect((await bed.admin.patch(agent.path, { guardrails: agent.guardrails })).body.revision).toBe(1);
  expect((await bed.alice.get(agent.path)).body.guardrails[1]).toEqual({ name: 'w', check: 'words', action: 'log' });
});

test.each([
  [{ check: 'pii', words: ['a'] }, 'takes only entities'],
  [{ check: 'pii', entities: ['jwt'] }, 'one or more of email'],
  [{ check: 'pii', entities: [] }, 'one or more of email'],
  [{ check: 'words', words: [' \u200b'] }, 'words[0]'],
  [{ check: 'regex', pattern: '(?<=a)b' }, "guardrails[1].pattern is not in RE2's syntax"],
  [{ check: 'size' }, 'needs maxBytes or'],
  [{ check: 'size', maxFiles: 0, action: 'redact' }, 'cannot redact'],
  [{ check: 'judge', baseUrl: 'https://models.example', model: 'm' }, 'needs preset or instructions'],
  [{ check: 'judge', baseUrl: 'https://models.example', model: 'm', instructions: ' ' }, 'blank instructions'],
  [{ check: 'hook', url: 'https://user:pass@hooks.example' }, 'guardrails[1].url must not hold'],
  [{ check: 'hook', url: 'https://hooks.example', apiKey: '****' }, 'no stored one'],
  [{ check: 'hook', url: 'https://hooks.example', apiKey: 'a\nb' }, 'line break'],
  [{ check: 'pii', name: 'CARDS' }, 'name of an earlier one'],
  [{ check: 'spam' }, 'guardrails[1].check must be one of'],
])('%j is refused, with its cause', async (fields, cause) => {
  const guardrails = [cards(), { name: 'other', action: 'block', ...fields }];
  expectRefusal(await bed.admin.patch(bed.agent.path, { guardrails }), 400, 'INVALID_INPUT', cause);
});
