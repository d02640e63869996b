import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http2';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { Carrier } from '../../../src/adapters/relay/carrier.js';
import { LINK_PATH, LINK_PROTOCOL } from '../../../src/domain/relay/link.js';
import { codeOf, fetchCard, sendMessage } from '../../support/a2a.js';
import { eventually, useCallBed } from '../../support/call-bed.js';
import { newRelay } from '../../support/relay.js';
import { expectRefusal } from '../../support/scene.js';
import { postChunks } from '../../support/wire.js';

const bed = useCallBed();
let relay, agent;
beforeEach(async () => {
  relay = await newRelay(bed.admin, bed.folder);
  agent = await bed.newAgent({ relayId: relay.id, timeouts: { connectMs: 1000 } });
});
afterEach(async () => {
  expect((await bed.call(bed.alice)).status).toBe(200);
  expect(bed.gateway.output).not.toContain('met a bug');
});

const callAgent = () => bed.call(bed.alice, undefined, {}, agent);

/** Resolves to what `use` makes of the socket, or to the status and code of the refusal. */
function dial(token = relay.token, use = (socket) => socket, protocol = LINK_PROTOCOL) {
  const socket = new WebSocket(bed.gateway.url + LINK_PATH, protocol, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  onTestFinished(() => socket.terminate());
  return new Promise((resolve) =>
    socket
      .on('error', () => {})
      .on('open', () => resolve(use(socket)))
      .on('unexpected-response', async (_, response) =>
        resolve([response.statusCode, JSON.parse(await text(response)).code]),
      ),
  );
}

/** A client that answers each request for a tunnel as it is told. */
const answering = (answer) =>
  dial(relay.token, (socket) =>
    createServer()
      .on('stream', (stream, headers) => {
        stream.on('error', () => {});
        if (headers[':method'] === 'CONNECT') answer(stream);
      })
      .emit('connection', new Carrier(socket)),
  );

test("no token but a relay's opens a link", async () => {
  const application = await bed.admin.newApplication(bed.folder);
  for (const token of [bed.admin.token, application.token, application.clientSecret, `${relay.token}x`]) {
    expect(await dial(token)).toEqual([401, 'TOKEN_INVALID']);
  }
  expect(await dial(null)).toEqual([401, 'TOKEN_MISSING']);
  expect((await relay.state()).lastContactAt).toBe(null);
});

test('a handshake that a proxy has stripped, or of another version, is told why', async () => {
  expectRefusal(await fetchCard(bed.gateway.url + LINK_PATH, relay.token), 400, 'INVALID_INPUT', 'Upgrade');
  expect(await dial(relay.token, undefined, 'gatehouse-relay.v0')).toEqual([400, 'INVALID_INPUT']);
});

test('a relay has sixteen clients at most', async () => {
  for (let count = 0; count < 16; count++) await dial();
  for (let count = 16; count < 160; count++) expect(await dial()).toEqual([429, 'RELAY_HAS_TOO_MANY_CLIENTS']);
});

test('a call that offers an upgrade to h2c is still an ordinary call', async () => {
  const offer = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  const reply = await postChunks(bed.agent.a2aUrl, bed.alice.token, [JSON.stringify(sendMessage())], offer);
  expect(reply.body.result.kind).toBe('task');
});

test.each([
  ['bytes that are not HTTP/2', (socket) => socket.send(Buffer.alloc(4096, 0xff))],
  ['text', (socket) => socket.send('Hello, gateway')],
  ['a message over the limit', (socket) => socket.send(Buffer.alloc(1024 * 1024))],
  ['bytes that are not WebSocket', (socket) => socket._socket.write(Buffer.alloc(64, 0xff))],
])('a client that sends %s loses its link', async (_, misbehave) => {
  const socket = await dial();
  const waiting = callAgent();
  await eventually(bed.openCalls).toBe(1);
  misbehave(socket);
  await once(socket, 'close');
  expectRefusal(await waiting, 502, 'RELAY_OFFLINE');
});

test('a client that never answers costs a call its connect timeout', async () => {
  await answering(() => {});
  expectRefusal(await callAgent(), 504, 'AGENT_TIMED_OUT', 'connect');
});

test("a client's own words reach no trace", async () => {
  await answering((stream) =>
    stream.respond({ ':status': 500, 'tunnel-step': 'Planted', 'tunnel-code': 'Planted words' }),
  );
  expectRefusal(await callAgent(), 502, 'AGENT_UNREACHABLE');
  expect((await bed.lastTrace(agent)).detail).toMatch(/at tcp \(unknown cause\)$/);
});

test.each([
  ['resets it unanswered', (stream) => stream.destroy(new Error())],
  ['ends it at once', (stream) => stream.respond({ ':status': 200 }, { endStream: true })],
  ['resets it at once', (stream) => (stream.respond({ ':status': 200 }), stream.close(8))],
  ['fills it with noise', (stream) => (stream.respond({ ':status': 200 }), stream.write(randomBytes(100_000)))],
  ['ends the session', (stream) => (stream.respond({ ':status': 200 }), stream.session.destroy(new Error()))],
])('a client that is asked for a tunnel and %s fails that call', async (_, misbehave) => {
  let asked = 0;
  await answering((stream) => asked++ < 10 && misbehave(stream));
  expect(['AGENT_UNREACHABLE', 'REPLY_BROKE_OFF', 'RELAY_OFFLINE']).toContain(codeOf(await callAgent()));
  expect((await bed.admin.post(`${agent.path}/test`)).body.passed).toBe(false);
  expect(asked).toBeLessThan(5);
  expect(await bed.openCalls()).toBe(0);
});
