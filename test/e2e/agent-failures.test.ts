import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { codeOf, openCall, sseEvent } from '../support/a2a.js';
import { SSE, UPSTREAM_KEY, useCallBed } from '../support/call-bed.js';
import { startGateway } from '../support/gateway.js';
import { cardFor, sendJson } from '../support/mock-agent.js';
import { readerOf } from '../support/wire.js';

const bed = useCallBed();

/** A listener on loopback that treats each connection as told. Resolves to its host. */
async function listen(onConnection) {
  const server = createServer((socket) => onConnection(socket.on('error', () => {}).resume()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

describe("an agent's failure status", () => {
  const rpcError = { jsonrpc: '2.0', id: 1, error: { code: -32603, message: `Revealing ${UPSTREAM_KEY}` } };
  const page = { error: { code: 500, message: `Revealing ${UPSTREAM_KEY}` } };

  async function failWith(status, body) {
    const headers = { location: `${bed.upstream.origin}/next`, 'www-authenticate': 'Revealing', 'retry-after': '17' };
    bed.upstream.onCall = (_, response) => sendJson(response, body, status, headers);
    const reply = await bed.call(bed.alice);
    expect([...bed.upstream.calls, ...bed.upstream.gets]).toHaveLength(1);
    return { ...reply, everything: JSON.stringify([reply.text, ...reply.headers]) };
  }

  test.each([
    ...[401, 403, 407, 301, 302, 307, 308].map((status) => [status, 'a JSON-RPC error', rpcError]),
    ...[400, 404, 500, 502].map((status) => [status, 'other JSON', page]),
    [500, 'an error beside a result', { ...rpcError, result: { id: 'unchecked' } }],
  ])('%i with %s becomes a 502 that names only the status', async (status, _, body) => {
    const reply = await failWith(status, body);
    expect(reply).toMatchObject({ status: 502, body: { id: 1 } });
    expect(reply.body.error.message).toContain(String(status));
    expect(reply.everything).not.toMatch(/Revealing|127\.0\.0\.1|retry-after/);
  });

  test.each([429, 503])('%i keeps its status and Retry-After, but not its page', async (status) => {
    const reply = await failWith(status, page);
    expect([reply.status, reply.headers.get('retry-after')]).toEqual([status, '17']);
    expect(reply.everything).not.toContain('Revealing');
  });

  test.each([400, 429, 500])('%i with a JSON-RPC error passes', async (status) => {
    expect(await failWith(status, rpcError)).toMatchObject({ status, body: rpcError });
  });
});

test('a compressed reply, whose ids could not be read, is refused', async () => {
  bed.upstream.onCall = (_, response) => sendJson(response, {}, 200, { 'content-encoding': 'gzip' });
  expect(codeOf(await bed.call(bed.alice))).toBe('REPLY_UNUSABLE');
});

test("an unreachable agent's host is in the trace, and not in the reply", async () => {
  const host = await listen((socket) => socket.end('not TLS'));
  const agent = await bed.newAgent({ agentCardJson: cardFor(`https://${host}/`) });
  const reply = await bed.call(bed.alice, undefined, {}, agent);
  expect([reply.status, codeOf(reply)]).toEqual([502, 'AGENT_UNREACHABLE']);
  expect(reply.text).not.toContain('127.0.0.1');
  expect((await bed.lastTrace(agent)).detail).toContain(host);
});

test.each(['destroy', 'resetAndDestroy'])(
  'a request is not sent again after a %s of a used connection',
  async (how) => {
    await bed.call(bed.alice);
    bed.upstream.onCall = (_, { socket }) => socket[how]();
    expect((await bed.call(bed.alice)).status).toBe(502);
    await bed.giveTask(bed.alice);
    expect(bed.upstream.calls).toHaveLength(3);
  },
);

describe("an agent's own timeout", () => {
  async function expectTimeout(timeouts, url, phase) {
    const agent = await bed.newAgent({ agentCardJson: cardFor(url), timeouts });
    const { status, body } = await bed.call(bed.alice, undefined, {}, agent);
    expect([status, body.error.message]).toEqual([504, expect.stringContaining(phase)]);
  }

  test('ends the wait for a connection, for the first byte, and for the next one', async () => {
    const silent = await listen(() => {});
    const stalling = await listen((socket) =>
      socket.once('data', () => socket.write('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{')),
    );
    await Promise.all([
      expectTimeout({ connectMs: 100 }, `https://${silent}/`, 'connect'),
      expectTimeout({ firstByteMs: 100 }, `http://${silent}/`, 'first byte'),
      expectTimeout({ idleMs: 100 }, `http://${stalling}/`, 'idle'),
    ]);
  });

  test('breaks off a stream that falls silent, and says why', async () => {
    bed.upstream.onCall = (_, response) => response.writeHead(200, SSE).write(sseEvent({}));
    const agent = await bed.newAgent({ timeouts: { idleMs: 100 } });
    const outcome = await readerOf(await openCall(agent.a2aUrl, bed.alice.token)).rest();
    expect(outcome).toEqual({ text: expect.stringContaining('AGENT_TIMED_OUT'), isComplete: false });
  });
});

describe('the loop marker', () => {
  const withMarker = (marker) => bed.call(bed.alice, undefined, { 'x-gatehouse-hop': marker });
  const hops = (length) => Array.from({ length }, (_, index) => `hop-${index}`).join(',');

  test('is refused if it has our id, has eight ids, or is malformed', async () => {
    const { installationId: ours } = await bed.status();
    for (const marker of [ours, `hop-0, ${ours.toUpperCase()}`, hops(8), '', 'a,,b', 'a b']) {
      expect((await withMarker(marker)).status).toBe(508);
    }
    expect(bed.upstream.calls).toEqual([]);
    await withMarker(hops(7));
    expect(bed.upstream.calls[0].headers['x-gatehouse-hop']).toBe(`${hops(7)},${ours}`);
  });

  test('lets a call through two gateways, and stops one that comes back', async () => {
    const partner = await startGateway();
    onTestFinished(() => partner.stop());
    const folder = await partner.admin.newFolder();
    const through = ({ a2aUrl }, token) => ({
      agentCardJson: cardFor(a2aUrl),
      headers: [{ name: 'Authorization', value: `Bearer ${token}` }],
    });
    const theirs = await partner.admin.newAgent(folder, { agentCardJson: bed.upstream.card });
    const ours = await bed.newAgent(through(theirs, partner.adminToken));
    expect((await bed.giveTask(bed.alice, ours)).kind).toBe('task');
    expect(bed.upstream.calls[0].headers['x-gatehouse-hop'].split(',')).toHaveLength(2);

    await partner.admin.patch(theirs.path, { ...through(ours, bed.alice.token), confirmOrigin: true });
    const reply = await bed.call(bed.alice, undefined, {}, ours);
    expect([reply.status, codeOf(reply)]).toEqual([508, 'LOOP_DETECTED']);
    expect((await partner.admin.get(`/traces?agentId=${theirs.id}`)).body.items).toHaveLength(2);
  });
});
