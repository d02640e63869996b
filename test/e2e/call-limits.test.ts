import { once } from 'node:events';
import { afterEach, describe, expect, test } from 'vitest';
import { codeOf, rpc, sendMessage } from '../support/a2a.js';
import { eventually, getTask, resultOf, useCallBed } from '../support/call-bed.js';
import { sendJson } from '../support/mock-agent.js';
import { beginPost, postChunks, rawConnection, rawPost, readAll } from '../support/wire.js';

const MAX_BYTES = 4096;
const bed = useCallBed({
  flags: {
    'max-request-bytes': MAX_BYTES,
    'max-held-bytes': 4 * MAX_BYTES,
    'max-json-depth': 8,
    'max-json-values': 50,
    'max-id-bytes': 64,
    'max-open-calls': 6,
    'max-open-calls-per-identity': 4,
  },
});

const ofSize = (bytes) => JSON.stringify(sendMessage()).padEnd(bytes);
const inChunks = (text) => postChunks(bed.agent.a2aUrl, bed.alice.token, [text.slice(0, 100), text.slice(100)]);
const declaring = (who, bytes) => beginPost(bed.agent.a2aUrl, who.token, { 'content-length': bytes });
const refusalOf = (reply) => [reply.status, codeOf(reply), reply.headers.has('retry-after')];

// A body of the largest size takes all of an identity's share, so it passes only if not a byte is still counted.
afterEach(async () => {
  await eventually(bed.openCalls).toBe(0);
  bed.answerWith('room');
  expect((await bed.call(bed.alice, ofSize(MAX_BYTES))).body.result).toBe('room');
});

const withData = (json) => bed.call(bed.alice, `{"method":"SendMessage","data":${json}}`);

test.each([
  ['a body with a length', MAX_BYTES, (size) => bed.call(bed.alice, ofSize(size))],
  ['a body in chunks', MAX_BYTES, (size) => inChunks(ofSize(size))],
  ['nesting', 8, (depth) => withData('['.repeat(depth - 1) + ']'.repeat(depth - 1))],
  ['values', 50, (count) => withData(JSON.stringify(Array(count - 3).fill({})))],
  ['a context id', 64, (size) => bed.call(bed.alice, sendMessage('0.3', { contextId: 'c'.repeat(size) }))],
  ['a JSON-RPC id', 64, (size) => bed.call(bed.alice, rpc('SendMessage', {}, 'i'.repeat(size)))],
])('%s passes at the limit, and just over it gets a 413 that names it', async (_, limit, send) => {
  expect((await send(limit)).body.result).toBeDefined();
  const { status, body } = await send(limit + 1);
  expect([status, body.error.message]).toEqual([413, expect.stringContaining(String(limit))]);
  expect(bed.upstream.calls).toHaveLength(1);
});

test.each([
  ['a length over the limit', () => declaring(bed.alice, MAX_BYTES + 1), 413],
  ['a bad token', () => declaring({ token: 'guess' }, 10), 401],
])('%s is refused before any of the body is sent', async (_, begin, status) => {
  const { upload, head } = begin();
  expect((await head).statusCode).toBe(status);
  upload.destroy();
});

test('open calls are limited for one identity, and for all', async () => {
  const streams = [];
  for (let count = 0; count < 4; count++) streams.push(await bed.openStream(bed.alice));
  expect(refusalOf(await bed.call(bed.alice))).toEqual([429, 'CALLER_OVER_QUOTA', true]);
  for (let count = 0; count < 2; count++) streams.push(await bed.openStream(bed.bob));
  expect(refusalOf(await bed.call(bed.bob))).toEqual([503, 'GATEWAY_FULL', true]);
  expect(await bed.openCalls()).toBe(6);
  for (const stream of streams) stream.leave();
});

test('held bodies are limited to a quarter for one identity, and for all', async () => {
  const [carol, dave] = [await bed.admin.newUser(bed.folder), await bed.admin.newUser(bed.folder)];
  const uploads = [declaring(bed.alice, MAX_BYTES - 1000)];
  await eventually(bed.openCalls).toBe(1);
  expect((await bed.call(bed.alice, ofSize(1000))).status).toBe(200);
  expect(refusalOf(await bed.call(bed.alice, ofSize(1001)))).toEqual([429, 'CALLER_OVER_QUOTA', true]);
  expect((await inChunks(ofSize(1001))).status).toBe(429);

  uploads.push(...[bed.bob, carol, dave].map((who) => declaring(who, MAX_BYTES)));
  await eventually(bed.openCalls).toBe(4);
  expect((await bed.call(bed.admin, ofSize(1000))).status).toBe(200);
  expect(refusalOf(await bed.call(bed.admin, ofSize(1001)))).toEqual([503, 'GATEWAY_FULL', true]);
  for (const { upload } of uploads) upload.destroy();
});

test('a request no longer counts as held once its reply has begun', async () => {
  const stream = await bed.openStream(bed.alice, bed.agent, ofSize(MAX_BYTES));
  bed.answerWith('room');
  expect((await bed.call(bed.alice, ofSize(MAX_BYTES))).body.result).toBe('room');
  stream.leave();
});

describe('nothing stays counted after', () => {
  const failing = (_, response) => sendJson(response, {}, 500);
  const breaking = (_, response) => response.write('{', () => response.destroy());
  const listing = (_, response) => sendJson(response, resultOf({ tasks: [{ id: 'a' }], nextPageToken: 'next' }));

  test.each([
    ['a body that is not JSON', '{"method":', undefined, 'NOT_JSON'],
    ['a refused method', rpc('other'), undefined, 'METHOD_NOT_FOUND'],
    ['a refused task', getTask('unknown'), undefined, 'TASK_NOT_FOUND'],
    ['a failure status', sendMessage(), failing, 'AGENT_FAILED'],
    ['a broken reply', sendMessage(), breaking, 'REPLY_BROKE_OFF'],
    ['a listing', rpc('ListTasks'), listing, undefined],
    ['a broken listing', rpc('ListTasks'), breaking, 'REPLY_BROKE_OFF'],
    ['an extended card', rpc('GetExtendedAgentCard'), listing, undefined],
    ['a broken extended card', rpc('GetExtendedAgentCard'), breaking, 'REPLY_BROKE_OFF'],
  ])('%s', async (_, request, onCall, code) => {
    bed.upstream.onCall = onCall;
    expect(codeOf(await bed.call(bed.alice, request))).toBe(code);
  });

  test('a caller who leaves in the middle of the body', async () => {
    const { upload } = declaring(bed.alice, MAX_BYTES);
    upload.write(ofSize(1000));
    await eventually(bed.openCalls).toBe(1);
    upload.destroy();
    await eventually(bed.openCalls).toBe(0);
    expect(bed.upstream.calls).toEqual([]);
  });

  /** Sends three requests on one connection, and resolves once the agent has them all. */
  async function pipeline() {
    const [connection, sources] = [await rawConnection(bed.gateway.url), []];
    bed.upstream.onCall = ({ json }, response) => (sources[json.id] = response);
    for (const id of [0, 1, 2])
      connection.socket.write(rawPost(bed.agent.a2aUrl, bed.alice.token, rpc('SendMessage', {}, id)));
    await eventually(() => bed.upstream.calls).toHaveLength(3);
    return { connection, sources };
  }

  test('pipelined requests, which are answered in order', async () => {
    const { connection, sources } = await pipeline();
    for (const id of [2, 1, 0]) sources[id].end(`reply ${id}`);
    await eventually(() => connection.text).toMatch(/reply 0.*reply 1.*reply 2/s);
    connection.socket.destroy();
  });

  test('pipelined requests whose connection closes', async () => {
    const { connection, sources } = await pipeline();
    connection.socket.destroy();
    await eventually(bed.openCalls).toBe(0);
    await Promise.all(sources.map((source) => source.destroyed || once(source, 'close')));
  });
});

test('a body that does not arrive in time gets a 408, and its connection is closed', async () => {
  await bed.gateway.kill();
  await bed.gateway.start({ 'request-timeout': '2s' });
  const { upload, head } = declaring(bed.alice, 1000);
  upload.write('{');
  expect(await readAll(await head)).toMatchObject({ status: 408, headers: { connection: 'close' } });
});
