import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { codeOf, openCall, sendMessage, sseEvent } from '../support/a2a.js';
import { eventually, getTask, newTask, SSE, useCallBed } from '../support/call-bed.js';
import { beginPost, pour, rawConnection, rawPost, readAll, readerOf } from '../support/wire.js';

const bed = useCallBed();
const MIB = 1024 * 1024;
const FILLER = 'x'.repeat(64 * 1024);

/** The agent at a node's own address, for what a load balancer would not pass on. */
const direct = () => ({ a2aUrl: bed.agent.a2aUrl.replace(bed.gateway.url, bed.gateway.nodes[0].url) });

/** Starts a call. `source` is the agent's response, and `head` resolves to the caller's, unread. */
async function begin(agent = bed.agent) {
  const arrival = bed.nextCall();
  const { upload, head } = beginPost(agent.a2aUrl, bed.alice.token);
  upload.end(JSON.stringify(sendMessage()));
  return { upload, head, source: await arrival };
}

async function countBytes(response) {
  let count = 0;
  for await (const { length } of response) count += length;
  return count;
}

/** Makes a reply that has no length or chunks, and ends when its connection does. */
function endingByClose(response) {
  response.removeHeader('transfer-encoding');
  return response.setHeader('connection', 'close');
}

test('each event reaches the caller before the agent writes the next', async () => {
  const stream = await bed.openStream(bed.alice);
  for (const text of [sseEvent({ metadata: 'second' }), ': still here\n', 'data: 3\r\r']) {
    stream.source.write(text);
    await stream.until(text);
  }
  stream.source.end();
  expect((await stream.rest()).isComplete).toBe(true);
});

test('the head of a stream does not wait for a first event that is long in coming, nor may a proxy hold it', async () => {
  const { source, head } = await begin(direct());
  source.writeHead(200, SSE).flushHeaders();
  expect((await head).headers).toMatchObject({ ...SSE, 'x-accel-buffering': 'no' });
  source.end();
  await readAll(await head);
});

describe('a caller who does not read', () => {
  test.each([
    ['a stream', (source) => source.writeHead(200, SSE), sseEvent(FILLER)],
    ['a plain reply', (source) => source, FILLER],
    ['a reply that ends by closing', endingByClose, FILLER],
  ])('%s stalls the agent, and gets all of it later', async (_, prepare, block) => {
    const { source, head } = await begin();
    const progress = pour(prepare(source), block, 1536);
    const response = await head;
    let [last, unchanged] = [-1, 0];
    await eventually(() => {
      [last, unchanged] = [progress.written, last === progress.written ? unchanged + 1 : 0];
      return unchanged;
    }).toBeGreaterThan(8);
    expect(progress.written).toBeLessThan(64 * MIB);

    const [count] = await Promise.all([countBytes(response), progress.done.then(() => source.end())]);
    expect(count).toBe(block.length * 1536);
  });

  test('is cut off after the idle timeout, which frees the agent', async () => {
    const agent = await bed.newAgent({ timeouts: { idleMs: 2000 } });
    const { source, upload } = await begin(agent);
    pour(source.writeHead(200, SSE), sseEvent(FILLER), 1536);
    await once(source, 'close');
    expect((await bed.lastTrace(agent)).outcome).toBe('CALLER_TOO_SLOW');
    upload.destroy();
  });
});

describe('a caller who leaves', () => {
  test('before the reply ends the request to the agent', async () => {
    const { source, upload } = await begin();
    upload.destroy();
    await once(source, 'close');
    expect((await bed.lastTrace()).outcome).toBe('CALLER_LEFT');
  });

  test('a stream ends it too, and keeps the task', async () => {
    const stream = await bed.openStream(bed.alice);
    stream.leave();
    expect(await stream.agentIsLeft).toBe(true);
    bed.answerWith(stream.task);
    expect((await bed.call(bed.alice, getTask(stream.task.id))).body.result).toEqual(stream.task);
  });
});

describe('a reply that breaks off', () => {
  test.each([
    ['short of its length', (source) => source.setHeader('content-length', 100)],
    ['before its last chunk', (source) => source],
    ['with only its JSON to show it', endingByClose],
  ])('%s becomes a 502 if nothing has been passed on', async (_, prepare) => {
    bed.upstream.onCall = (_, source) => prepare(source).write('{"result":{"a":', () => source.socket.end());
    const reply = await bed.call(bed.alice);
    expect([reply.status, codeOf(reply)]).toEqual([502, 'REPLY_BROKE_OFF']);
  });

  test.each([
    ['a stream, between events', (source) => source.writeHead(200, SSE), sseEvent({}), ''],
    ['a stream that ends by closing', (source) => endingByClose(source).writeHead(200, SSE), sseEvent({}), 'data: {"a'],
    ['a large reply', (source) => source, `["${FILLER.repeat(20)}`, ''],
    ['a large reply with a length', (source) => source.setHeader('content-length', 2 * MIB), FILLER.repeat(20), ''],
    ['a large reply that ends by closing', endingByClose, `["${FILLER.repeat(20)}`, ''],
  ])('reaches the caller as broken: %s', async (_, prepare, first, last) => {
    const { source, head } = await begin();
    prepare(source).write(first);
    const reading = readAll(await head);
    source.socket.end(last);
    expect(await reading).toMatchObject({ status: 200, isComplete: false });
    expect((await bed.lastTrace()).outcome).toBe('REPLY_BROKE_OFF');
  });

  test('still delivers the events that came whole', async () => {
    const event = sseEvent(newTask());
    bed.upstream.onCall = (_, source) => source.writeHead(200, SSE).write(event, () => source.socket.end());
    const outcome = await readerOf(await openCall(bed.agent.a2aUrl, bed.alice.token)).rest();
    expect(outcome).toEqual({ text: event, isComplete: false });
  });

  test.each([
    ['destroy', 'ECONNRESET'],
    ['end', undefined],
  ])('is told from a whole one by an HTTP/1.0 caller too: %s gives %s', async (ending, error) => {
    const [connection, arrival] = [await rawConnection(direct().a2aUrl), bed.nextCall()];
    connection.socket.write(rawPost(direct().a2aUrl, bed.alice.token, sendMessage(), '1.0'));
    const source = await arrival;
    source.writeHead(200, SSE).write(sseEvent('first'));
    await eventually(() => connection.text).toContain('first');
    source[ending]();
    expect(await connection.closed).toBe(error);
  });
});

test('a reply that ends by closing is whole if its JSON is', async () => {
  bed.upstream.onCall = (_, source) => endingByClose(source).end('{"result":{}}');
  expect(await bed.call(bed.alice)).toMatchObject({ status: 200, text: '{"result":{}}' });
});

test.runIf(existsSync('/proc/self/status')).each([
  ['reply', {}, '', ''],
  ['event', SSE, 'data: ', '\n\n'],
])('a huge %s with its id last passes in bounded memory, and its task is owned', async (_, headers, before, after) => {
  const peakBytes = () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${bed.gateway.pid}/status`))[1]);
  const [peakBefore, { id }, size] = [peakBytes(), newTask(), 320 * MIB];
  const { source, head } = await begin();
  source.writeHead(200, headers).write(`${before}{"result":{"metadata":"`);
  pour(source, Buffer.alloc(MIB, 'x'), size / MIB).done.then(() => source.end(`","id":"${id}"}}${after}`));

  expect(await countBytes(await head)).toBeGreaterThan(size);
  expect(peakBytes() - peakBefore).toBeLessThan(size / 2);
  bed.answerWith({ id });
  expect((await bed.call(bed.alice, getTask(id))).body.result).toEqual({ id });
});
