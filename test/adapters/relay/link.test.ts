import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { Carrier, HEARTBEAT_MS } from '../../../src/adapters/relay/carrier.js';
import { WebSocketLinks } from '../../../src/adapters/relay/websocket-links.js';
import { LINK_PROTOCOL } from '../../../src/domain/relay/link.js';
import { eventually } from '../../support/call-bed.js';
import { loneNode } from '../../../src/application/node/lone-node.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { connectRelay } from '../../support/relay.js';
import { pour } from '../../support/wire.js';

/** The gateway's end of links, in this process. */
async function gatewayEnd() {
  const links = new WebSocketLinks({ info() {} }, loneNode());
  const server = createServer((request) => links.accept(request, () => ({ _tag: 'Right', right: 'relay' })));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (links.close(), server.close()));
  return { url: `http://127.0.0.1:${server.address().port}`, open: (origin) => links.open('relay', origin, 20_000) };
}

/** A link to the built client, and two servers of which it allows one. */
async function link() {
  const [{ url, open }, agent, other] = [await gatewayEnd(), await startMockAgent(), await startMockAgent()];
  onTestFinished(() => Promise.all([agent.stop(), other.stop()]));
  const client = await connectRelay(url, { token: 'any' }, [agent.origin]);
  return { agent, other, client, open: (origin = agent.origin) => open(origin) };
}

const closed = (tunnel) => new Promise((resolve) => tunnel.resume().on('close', resolve));

test('the client dials nothing but an origin on its list, as it is written there', async () => {
  const { agent, other, open } = await link();
  let dialled = 0;
  for (const { server } of [agent, other]) server.on('connection', () => dialled++);
  const { port } = new URL(agent.origin);
  for (const origin of [
    ...[other.origin, `https://${agent.host}`, `http://localhost:${port}`, `http://127.1:${port}`],
    ...[`${agent.origin}@${other.host}`, `${other.origin}#${agent.origin}`, `${agent.origin}/`],
  ]) {
    expect(await open(origin), origin).toEqual({ cause: 'RelayRefusedOrigin' });
  }
  expect(dialled).toBe(0);
});

test("no agent's address, however odd, harms the link that others share", async () => {
  const { open } = await link();
  const bystander = await open();
  const long = new URL(`http://${'㌖㌖.'.repeat(2700)}invalid`).origin;
  for (const origin of [long, ...Array(1100).fill('http://a{b}.invalid')]) {
    expect(await open(origin)).toEqual({ cause: 'RelayRefusedOrigin' });
  }
  expect([bystander.destroyed, bystander.isRetired]).toEqual([false, false]);
});

test('through an open tunnel, only plain requests for that origin reach the agent', async () => {
  const { agent, other, open, client } = await link();
  let received = '';
  agent.server.on('connection', (socket) => socket.on('data', (bytes) => (received += bytes)));
  const host = `host: ${agent.host}\r\n`;
  for (const request of [
    `GET / HTTP/1.1\r\nhost: ${other.host}\r\n\r\n`,
    'GET / HTTP/1.1\r\n\r\n',
    `GET / HTTP/1.0\r\n${host}\r\n`,
    `GET ${other.origin}/ HTTP/1.1\r\n${host}\r\n`,
    `CONNECT ${other.host} HTTP/1.1\r\n${host}\r\n`,
    `DELETE / HTTP/1.1\r\n${host}\r\n`,
    `GET / HTTP/1.1\r\n${host}connection: upgrade\r\nupgrade: websocket\r\n\r\n`,
    `GET / HTTP/1.1\r\n${host}content-length: 2\r\n\r\n{}`,
    `GET / HTTP/1.1\r\n${host}x: a\nhost: ${other.host}\r\n\r\n`,
    `GET /a b HTTP/1.1\r\n${host}\r\n`,
    `POST / HTTP/1.1\r\n${host}transfer-encoding: chunked\r\n\r\n0\r\n\r\n`,
    `POST / HTTP/1.1\r\n${host}${'x: y\r\n'.repeat(3000)}transfer-encoding: chunked\r\n\r\n0\r\n\r\n`,
    `POST / HTTP/1.1\r\n${host}content-length: 0\r\ncontent-length: 2\r\n\r\n{}`,
    `POST / HTTP/1.1\r\n${host}expect: 100-continue\r\ncontent-length: 2\r\n\r\n{}`,
    `GET / HTTP/1.1\r\n${host}x: ${'y'.repeat(2 * 1024 * 1024)}\r\n\r\n`,
    'PING\r\n',
  ]) {
    const tunnel = await open();
    tunnel.write(request);
    await closed(tunnel);
    expect(received, request.slice(0, 80)).toBe('');
  }
  await client.says('Refused a request');

  const tunnel = await open();
  tunnel.write(
    `POST /rpc?a=%0d HTTP/1.1\r\n${host}Host: ${other.host}\r\nConnection: content-length\r\nX-Key: k\r\ncontent-length: 2\r\n\r\n{}`,
  );
  await once(tunnel, 'data');
  expect(received).toBe(`POST /rpc?a=%0d HTTP/1.1\r\n${host}X-Key: k\r\ncontent-length: 2\r\n\r\n{}`);

  // A tunnel that has been let through once is judged again, and a request hidden behind another is not sent.
  received = '';
  tunnel.write(`POST / HTTP/1.1\r\n${host}content-length: 2\r\n\r\n{}GET /hidden HTTP/1.1\r\n${host}\r\n`);
  await closed(tunnel);
  expect(received).not.toContain('hidden');
});

test('hundreds of tunnels that nobody reads leave room for the next', async () => {
  const { agent, open } = await link();
  const block = Buffer.alloc(256 * 1024);
  agent.onGet = ({ url }, response) =>
    pour(response, block, url === '/stalled' ? 4 : 64).done.then(() => response.end());
  const get = async (path) => {
    const tunnel = await open();
    tunnel.write(`GET ${path} HTTP/1.1\r\nhost: ${agent.host}\r\n\r\n`);
    await once(tunnel, 'readable');
    return tunnel;
  };
  for (let count = 0; count < 250; count++) await get('/stalled');
  let size = 0;
  (await get('/read')).on('data', ({ length }) => (size += length)).resume();
  await eventually(() => size).toBeGreaterThan(64 * block.length);
});

test('small pieces that wait for their reader do not keep the large messages that they came in', async () => {
  const { agent, open } = await link();
  const sockets = {};
  agent.onGet = ({ url }, { socket }) => (sockets[url] = socket);
  const [trickle, flood] = [await open(), await open()];
  trickle.write(`GET /trickle HTTP/1.1\r\nhost: ${agent.host}\r\n\r\n`);
  flood.resume().write(`GET /flood HTTP/1.1\r\nhost: ${agent.host}\r\n\r\n`);
  await eventually(() => Object.keys(sockets)).toHaveLength(2);

  const [event, block] = ['an event', Buffer.alloc(256 * 1024)];
  let [text, kept] = ['', 0];
  trickle.on('data', (bytes) => ([text, kept] = [text + bytes, kept + bytes.buffer.byteLength]));
  for (let count = 0; count < 200; count++) {
    sockets['/trickle'].write(event);
    await new Promise((resolve) => sockets['/flood'].write(block, resolve));
  }
  await eventually(() => text).toBe(event.repeat(200));
  expect(kept).toBeLessThanOrEqual(16 * text.length);
});

test('a client that keeps saying that it is leaving has its tunnels gone through once', async () => {
  const { url, open } = await gatewayEnd();
  const [socket, client] = [new WebSocket(url, LINK_PROTOCOL), createHttp2Server()];
  socket.on('open', () => client.emit('connection', new Carrier(socket)));
  client.on('stream', (each) => each.on('error', () => {}));
  // The first stream says which node this is.
  await once(client, 'stream');
  const opening = open(url);
  const [stream] = await once(client, 'stream');
  stream.respond({ ':status': 200 });
  const retired = vi.fn();
  const tunnel = (await opening).on('retire', retired);

  for (let count = 0; count < 3; count++) stream.session.goaway();
  stream.write('after them');
  tunnel.write('a request');
  await once(tunnel, 'data');
  expect(retired).toHaveBeenCalledTimes(1);
});

function fakeSocket() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const socket = Object.assign(new EventEmitter(), {
    ...{ isPaused: false, bufferedAmount: 0, ping: vi.fn(), pong: vi.fn(), terminate: vi.fn() },
    pause: () => (socket.isPaused = true),
    resume: () => (socket.isPaused = false),
  });
  return { socket, carrier: new Carrier(socket).on('error', () => {}) };
}

test('an idle link is kept busy, and a silent one is ended', () => {
  const { socket, carrier } = fakeSocket();
  socket.ping.mockImplementation(() => socket.emit('pong'));
  vi.advanceTimersByTime(60_000);
  expect([socket.ping.mock.calls.length, carrier.destroyed]).toEqual([12, false]);
  socket.ping.mockReset();
  vi.advanceTimersByTime(4 * HEARTBEAT_MS);
  expect([socket.terminate.mock.calls.length, carrier.errored.message]).toEqual([1, 'the other end fell silent']);
});

test('a peer gets a share of each turn, and a bounded backlog, however small its messages', () => {
  const { socket } = fakeSocket();
  let [sent, most] = [0, 0];
  for (let turn = 0; turn < 100; turn++) {
    const before = sent;
    for (; !socket.isPaused && sent < 1e6; sent++) socket.emit('message', Buffer.alloc(1));
    most = Math.max(most, sent - before);
    vi.advanceTimersByTime(1);
  }
  expect([most < 5000, sent < 50_000, socket.isPaused]).toEqual([true, true, true]);
});

test('pings are not answered while earlier answers lie unread', () => {
  const { socket } = fakeSocket();
  socket.pong.mockImplementation(() => socket.bufferedAmount++);
  for (let count = 0; count < 10; count++, vi.advanceTimersByTime(1)) socket.emit('ping', Buffer.alloc(0));
  expect(socket.pong).toHaveBeenCalledTimes(1);
});

test('a flood of pings gets one answer in each turn', () => {
  const { socket } = fakeSocket();
  for (let turn = 0; turn < 3; turn++, vi.advanceTimersByTime(1))
    for (let count = 0; count < 10; count++) socket.emit('ping', Buffer.alloc(0));
  expect(socket.pong).toHaveBeenCalledTimes(3);
});

test('a backlog of messages that are slow to handle is handed on in order, over several turns', async () => {
  const { socket, carrier } = fakeSocket();
  let [now, text] = [0, ''];
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  for (const letter of 'abcdef') socket.emit('message', Buffer.alloc(100_000, letter));
  carrier.on('data', (bytes) => ([now, text] = [now + 50, text + String.fromCharCode(bytes[0])])).resume();
  const seen = new Set();
  for (let turn = 0; turn < 10; turn++, vi.advanceTimersByTime(1)) {
    await new Promise(process.nextTick);
    seen.add(text);
  }
  expect([text, seen.size > 2]).toEqual(['abcdef', true]);
});
