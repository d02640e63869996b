import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { sendMessage } from '../support/a2a.js';
import { eventually, getTask, useCallBed } from '../support/call-bed.js';
import { answerWithTask } from '../support/mock-agent.js';
import { expectRefusal } from '../support/scene.js';

const bed = useCallBed();
const HOUR = { periodSeconds: 3600 };
const limited = (rateLimits, more = {}) => bed.newAgent({ rateLimits, ...more });
const statusOf = async (who, agent, body?) => (await bed.call(who, body, {}, agent)).status;

/** A call whose body never comes. */
function withheld(who, agent) {
  const headers = { authorization: `Bearer ${who.token}`, 'content-length': 1000 };
  const upload = request(agent.a2aUrl, { method: 'POST', headers }).on('error', () => {});
  upload.flushHeaders();
  return upload;
}

test('a caller over the limit gets 429 and Retry-After before their body is read, and others go on', async () => {
  const agent = await limited({ perCaller: { requests: 2, ...HOUR } });
  expect([await statusOf(bed.alice, agent), await statusOf(bed.alice, agent)]).toEqual([200, 200]);
  const upload = withheld(bed.alice, agent);
  const [{ statusCode, headers }] = await once(upload, 'response');
  upload.destroy();
  expect(statusCode).toBe(429);
  expect(Number(headers['retry-after'])).toBeGreaterThan(3500);
  expect(await bed.lastTrace(agent)).toMatchObject({ outcome: 'RATE_LIMITED', requestBytes: 0 });
  expect([await statusOf(bed.bob, agent), await statusOf(bed.alice, bed.agent)]).toEqual([200, 200]);

  await bed.edit(agent, { name: 'An edit resets nothing' });
  expectRefusal(
    await bed.call(bed.alice, undefined, {}, agent),
    429,
    'RATE_LIMITED',
    '2 requests in 3600 s from one caller',
  );
  await bed.edit(agent, { rateLimits: {} });
  expect(await statusOf(bed.alice, agent)).toBe(200);
});

test("no refused or unfinished call uses up the agent's allowance", async () => {
  const guardrails = [{ name: 'words', check: 'words', words: ['falcon'], action: 'block' }];
  const agent = await limited(
    { perAgent: { requests: 2, openCalls: 1, ...HOUR }, perCaller: { requests: 4, ...HOUR } },
    { guardrails },
  );
  const upload = withheld(bed.alice, agent);
  await eventually(bed.openCalls).toBe(1);
  const statuses = [];
  const blocked = sendMessage('0.3', { parts: [{ text: 'falcon' }] });
  for (const body of ['{', getTask('unknown'), blocked, undefined, undefined])
    statuses.push(await statusOf(bed.alice, agent, body));
  expect([statuses, bed.upstream.calls]).toEqual([[400, 200, 403, 429, 429], []]);

  expect([await statusOf(bed.bob, agent), await statusOf(bed.bob, agent)]).toEqual([200, 200]);
  expectRefusal(await bed.call(bed.bob, undefined, {}, agent), 429, 'RATE_LIMITED', 'all callers together');
  upload.destroy();
});

test('a burst gets exactly the allowance', async () => {
  const agent = await limited({ perAgent: { requests: 5, ...HOUR } });
  const statuses = await Promise.all(Array.from({ length: 20 }, () => statusOf(bed.alice, agent)));
  expect([statuses.filter((status) => status === 429).length, bed.upstream.calls.length]).toEqual([15, 5]);
});

test('open calls are limited for each caller and for all, and a place is free again however a call ends', async () => {
  const agent = await limited({ perAgent: { openCalls: 2 }, perCaller: { openCalls: 1 } });
  const first = await bed.openStream(bed.alice, agent);
  const refused = await bed.call(bed.alice, undefined, {}, agent);
  expectRefusal(refused, 429, 'RATE_LIMITED', '1 open calls from one caller');
  expect(refused.headers.get('retry-after')).toBe('1');
  const second = await bed.openStream(bed.bob, agent);
  expectRefusal(await bed.call(bed.admin, undefined, {}, agent), 429, 'RATE_LIMITED', '2 open calls from all');

  first.leave();
  second.source.destroy();
  await eventually(bed.openCalls).toBe(0);
  bed.upstream.onCall = answerWithTask;
  for (const who of [bed.alice, bed.bob, bed.alice]) expect(await statusOf(who, agent)).toBe(200);
});

test('limits are shown with their defaults, and a period needs a number of requests', async () => {
  const agent = await limited({ perCaller: { requests: 1 }, perAgent: {} });
  expect(agent.rateLimits).toEqual({ perCaller: { requests: 1, periodSeconds: 60 } });
  const reply = await bed.admin.patch(agent.path, { rateLimits: { perAgent: HOUR } });
  expectRefusal(reply, 400, 'INVALID_INPUT', 'rateLimits.perAgent has periodSeconds');
});
