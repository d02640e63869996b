import { once } from 'node:events';
import { WebSocket } from 'ws';
import { LINK_PATH, LINK_PROTOCOL } from '../../dist/domain/relay/link.js';

const MESSAGE_BYTES = 256 * 1024;
const FLOOD_BYTES = 4e6;
/** The first stream says which node this is. */
const TUNNEL = 3;

function frame(type, stream, payload = [], flags = 0) {
  const head = Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, stream]);
  return Buffer.concat([head, Buffer.from(payload)]);
}

function holds(message, type) {
  for (let at = 0; at + 9 <= message.length; at += 9 + message.readUIntBE(at, 3))
    if (message[at + 3] === type && message.readUInt32BE(at + 5) === TUNNEL) return true;
  return false;
}

const packed = (unit) => (socket) => {
  const message = Buffer.alloc(MESSAGE_BYTES - (MESSAGE_BYTES % unit.length), unit);
  for (let sent = 0; sent < FLOOD_BYTES; sent += message.length) socket.send(message);
};
const repeated = (send) => (socket) => {
  for (let count = 0; count < 100_000; count++) send(socket);
};

/** What a relay's client sends on a link with one open tunnel. */
export const FLOODS = {
  'data frames of one byte': packed(frame(0, TUNNEL, [0x0a])),
  'empty data frames': packed(frame(0, TUNNEL)),
  'settings frames': packed(frame(4, 0)),
  'ping frames': packed(frame(6, 0, Array(8).fill(0))),
  'priority frames': packed(frame(2, TUNNEL, [0, 0, 0, 0, 1])),
  'window updates': packed(frame(8, 0, [0, 0, 0, 1])),
  'goodbye frames': packed(frame(7, 0, [0, 0, 0, TUNNEL, 0, 0, 0, 0])),
  'frames of no known type': packed(frame(0x42, 0)),
  'messages of one frame': repeated((socket) => socket.send(frame(0x42, 0))),
  'WebSocket pings': repeated((socket) => socket.ping()),
};

/** Links up, lets `call` open a tunnel, floods, and leaves. Resolves to the call's outcome. */
export async function flood(origin, token, call, send) {
  const socket = new WebSocket(origin + LINK_PATH, LINK_PROTOCOL, { headers: { authorization: `Bearer ${token}` } });
  const closed = new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
  await once(socket, 'message');
  socket.send(Buffer.concat([frame(4, 0), frame(4, 0, [], 1)]));
  const opened = (type) => new Promise((resolve) => socket.on('message', (bytes) => holds(bytes, type) && resolve()));
  const [asked, sent, calling] = [opened(1), opened(0), call()];
  await asked;
  // Status 200, from the static table of HPACK.
  socket.send(frame(1, TUNNEL, [0x88], 4));
  await sent;
  socket.send(frame(0, TUNNEL, Buffer.from('HTTP/1.1 200 OK\r\n\r\n')));
  send(socket);
  socket.close();
  await closed;
  return calling;
}
