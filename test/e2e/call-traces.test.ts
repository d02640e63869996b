import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { fetchCard, rpc, sendMessage, V1 } from '../support/a2a.js';
import { eventually, getTask, UPSTREAM_KEY, useCallBed } from '../support/call-bed.js';
import { sendJson } from '../support/mock-agent.js';
import { STORE } from '../support/stores.js';

const bed = useCallBed();
const traces = async (query, who = bed.admin) => (await who.get(`/traces?${new URLSearchParams(query)}`)).body.items;
const traceIdIn = ({ body }) => body.traceId ?? body.error.data[0].metadata.traceId;

test('a trace says who called what, with which token, and how it went', async () => {
  const [request, before] = [JSON.stringify(sendMessage('1.0')), Date.now()];
  const { text, body } = await bed.call(bed.alice, request, V1);
  const trace = await bed.lastTrace();
  expect(trace).toMatchObject({
    kind: 'call',
    callerId: bed.alice.id,
    tokenId: bed.alice.tokenId,
    tokenIssuedBy: expect.any(String),
    folderKey: bed.folder,
    agentId: bed.agent.id,
    agentRevision: 1,
    method: 'SendMessage',
    version: '1.0',
    taskId: body.result.task.id,
    contextId: body.result.task.contextId,
    status: 200,
    outcome: 'OK',
    requestBytes: request.length,
    replyBytes: text.length,
    credential: 'headers',
  });
  expect(trace.tokenIssuedBy).not.toBe(bed.alice.id);
  expect(Date.parse(trace.at)).toBeGreaterThanOrEqual(before);
  expect(Math.min(trace.gatewayMs, trace.upstreamMs)).toBeGreaterThan(0);
});

test('a trace has the revision that served the call, though the agent changed before it ended', async () => {
  const agent = await bed.newAgent();
  const stream = await bed.openStream(bed.alice, agent);
  await bed.edit(agent, { headers: [] });
  stream.source.end();
  const { text } = await stream.rest();
  await bed.giveTask(bed.alice, agent);
  expect(await traces({ agentId: agent.id })).toMatchObject([
    { agentRevision: 2, credential: 'none' },
    { agentRevision: 1, credential: 'headers', taskId: stream.task.id, replyBytes: text.length },
  ]);
});

test("an agent's own error is not traced as a success", async () => {
  bed.upstream.onCall = (_, response) => sendJson(response, { jsonrpc: '2.0', id: 1, error: { code: -32603 } });
  await bed.call(bed.alice);
  expect(await bed.lastTrace()).toMatchObject({ status: 200, outcome: 'AGENT_ERROR' });
});

test.each([
  ['NO_FOLDER_ACCESS', async () => bed.call(await bed.admin.newUser())],
  ['NO_FOLDER_ACCESS', async () => fetchCard(bed.agent.a2aCardUrl, (await bed.admin.newUser()).token)],
  ['AGENT_NOT_FOUND', () => bed.call(bed.bob, undefined, {}, { a2aUrl: bed.agent.a2aUrl.replace(/\/$/, '-not') })],
  ['NOT_JSON', () => bed.call(bed.bob, '{')],
  ['VERSION_NOT_SUPPORTED', () => bed.call(bed.bob, undefined, { 'a2a-version': '2.0' })],
  ['TASK_NOT_FOUND', () => bed.call(bed.bob, getTask('unknown'))],
  ['LOOP_DETECTED', () => bed.call(bed.bob, undefined, { 'x-gatehouse-hop': '?' })],
  ['PERMISSION_MISSING', () => bed.bob.delete(bed.agent.path)],
])('a refusal with %s is found under the trace id in its reply', async (outcome, attempt) => {
  const reply = await attempt();
  const expected = { outcome, status: reply.status, upstreamMs: null, credential: null };
  expect(await traces({ traceId: traceIdIn(reply) })).toMatchObject([expected]);
});

describe('traceparent', () => {
  const sent = () => bed.upstream.calls[0].headers.traceparent;

  test.each(['00', '01'])("with flags %s is continued, with the gateway's span in between", async (flags) => {
    const [traceId, parentSpanId] = [16, 8].map((size) => randomBytes(size).toString('hex'));
    await bed.call(bed.alice, undefined, { traceparent: `00-${traceId}-${parentSpanId}-${flags}` });
    const trace = await bed.lastTrace();
    expect(trace).toMatchObject({ traceId, parentSpanId });
    expect(trace.spanId).not.toBe(parentSpanId);
    expect(sent()).toBe(`00-${traceId}-${trace.spanId}-${flags}`);
  });

  test.each(['alice', `00-${'0'.repeat(32)}-${'1'.repeat(16)}-01`, `00-${'1'.repeat(32)}-${'1'.repeat(16)}-01-alice`])(
    '%s is replaced by a new one',
    async (traceparent) => {
      await bed.call(bed.alice, undefined, { traceparent });
      const { traceId, spanId, parentSpanId } = await bed.lastTrace();
      expect([sent(), parentSpanId]).toEqual([`00-${traceId}-${spanId}-01`, null]);
      expect(traceparent).not.toContain(traceId);
    },
  );
});

test('no message text, token or key is in a trace, the log or the data directory', async () => {
  const text = 'confidential-words';
  const error = { jsonrpc: '2.0', id: 1, error: { code: -32603, message: text } };
  for (const [body, status] of [[{ result: { parts: [{ text }] } }], [error], [error, 500], [text, 500]]) {
    bed.upstream.onCall = (_, response) => sendJson(response, body, status);
    await bed.call(bed.alice, sendMessage('1.0', { parts: [{ text }] }));
  }
  await bed.call(bed.alice, `{"params": ${text}`);
  await bed.call(bed.alice, rpc('SendMessage', { message: text }));

  const places = [JSON.stringify(await traces({})), bed.gateway.output];
  places.push((await bed.gateway.stored()).toString('latin1'));
  for (const secret of [text, bed.alice.token, UPSTREAM_KEY])
    expect(places.join().includes(secret), secret).toBe(false);
});

test('requests with no valid token are counted, not stored', async () => {
  const [counted, stored] = [await bed.count('unauthenticatedRequests'), await traces({})];
  await bed.call({ token: 'guess' });
  await fetch(bed.agent.a2aCardUrl);
  expect(await bed.count('unauthenticatedRequests')).toBe(counted + 2);
  expect(await traces({})).toEqual(stored);
});

test('traces are seen only in folders where one holds Traces.View, whatever the filter', async () => {
  const folder = await bed.admin.newFolder();
  const [agent, auditor] = [await bed.newAgent({}, folder), await bed.admin.newUser(folder, ['Auditor'])];
  await bed.admin.put(`/folders/${bed.folder}/members/${auditor.id}`, { roles: ['Automation User'] });
  await bed.call(bed.admin, undefined, {}, agent);
  await bed.call(bed.alice);
  const { traceId } = await bed.lastTrace();

  expect(await traces({}, auditor)).toMatchObject([{ agentId: agent.id }]);
  for (const filter of [
    { traceId },
    { folderKey: bed.folder },
    { agentId: bed.agent.id },
    { callerId: bed.alice.id },
  ]) {
    expect(await traces(filter, auditor)).toEqual([]);
    expect(await traces(filter)).not.toEqual([]);
  }
  expect(await bed.alice.get('/traces')).toMatchObject({ status: 403, text: expect.stringContaining('Traces.View') });

  const { name, adminToken } = (await bed.admin.post('/tenants', { name: 'other' })).body;
  expect(await traces({ traceId }, bed.gateway.as(adminToken, `default/${name}`))).toEqual([]);
});

test("a trace's detail, which may name the agent's host, is only for those who may see that host", async () => {
  await bed.admin.post('/roles', { name: 'Trace reader', permissions: ['Traces.View'] });
  const reader = await bed.admin.newUser(bed.folder, ['Trace reader']);
  bed.upstream.onCall = (_, response) => response.destroy();
  const filter = { traceId: traceIdIn(await bed.call(bed.alice)) };
  expect(await traces(filter)).toMatchObject([{ detail: expect.stringContaining(bed.upstream.host) }]);
  expect(await traces(filter, reader)).toMatchObject([{ outcome: 'REPLY_BROKE_OFF', detail: null }]);
});

test('traces come newest first, in pages, and can be narrowed by caller and time', async () => {
  const [agent, tasks] = [await bed.newAgent(), []];
  for (const who of [bed.alice, bed.bob, bed.alice, bed.bob, bed.alice]) {
    tasks.unshift(await bed.giveTask(who, agent));
    await bed.tracesStored();
  }
  const path = `/traces?agentId=${agent.id}&limit=2`;
  const pages = [(await bed.admin.get(path)).body];
  while (pages.at(-1).nextCursor) pages.push((await bed.admin.get(`${path}&cursor=${pages.at(-1).nextCursor}`)).body);
  const all = pages.flatMap(({ items }) => items);
  expect([pages.length, all.map(({ taskId }) => taskId)]).toEqual([3, tasks.map(({ id }) => id)]);

  const narrowed = (filter) => traces({ agentId: agent.id, ...filter });
  expect(await narrowed({ callerId: bed.bob.id })).toEqual([all[1], all[3]]);
  expect(await narrowed({ from: all[2].at })).toEqual(all.filter(({ at }) => at >= all[2].at));
  expect(await narrowed({ to: all[2].at })).toEqual(all.filter(({ at }) => at < all[2].at));
  expect((await bed.admin.get(`${path}&cursor=nonsense`)).status).toBe(400);
});

// The disk of a PostgreSQL server is not the gateway's to see.
if (STORE !== 'postgres') {
  test('when the disk is nearly full traces stop and are counted, while calls and revocations go on', async () => {
    await bed.gateway.kill();
    await bed.gateway.start({ 'min-free-bytes': 2 ** 52 });
    const [user, agent] = [await bed.admin.newUser(bed.folder), await bed.newAgent()];
    expect((await bed.giveTask(user, agent)).kind).toBe('task');
    await eventually(() => bed.count('tracesDropped')).toBe(1);
    expect(await traces({ agentId: agent.id })).toEqual([]);
    await bed.admin.delete(`/users/${user.id}/tokens/${user.tokenId}`);
    expect((await bed.call(user)).status).toBe(401);
  });
}
