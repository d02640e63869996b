import { connect } from 'node:net';
import { drip, messageOf, trickle } from './faults.js';

// Callers that misbehave, for the fault tests and the soak.

const vanishAfter = (socket, text) => socket.write(text, () => setTimeout(() => socket.resetAndDestroy(), 20));
const sized = (head, body, length = body.length) => head(`content-length: ${length}`) + body;

/** What each caller does with its socket, and the statuses that it must have read by the time that is closed. */
export const CALLER_FAULTS = {
  'trickles a whole request': [
    (socket, head) =>
      trickle(
        socket,
        sized((line) => head(line, 'connection: close'), messageOf('hi')),
      ),
    '200',
  ],
  'trickles its body without end': [
    (socket, head) => (socket.write(sized(head, '{', 99_999)), drip(socket, ' ')),
    '408',
  ],
  'promises more and waits': [(socket, head) => socket.write(sized(head, messageOf('hi'), 9999)), '408'],
  'promises more and closes its side': [(socket, head) => socket.end(sized(head, messageOf('hi'), 9999)), '400'],
  'gives two lengths': [(socket, head) => socket.write(`${head('content-length: 2', 'content-length: 3')}{} `), '400'],
  'gives a length and chunks': [
    (socket, head) => socket.write(`${head('content-length: 5', 'transfer-encoding: chunked')}0\r\n\r\n`),
    '400',
  ],
  'lies about a chunk': [
    (socket, head) => socket.write(`${head('transfer-encoding: chunked')}1\r\n{"a":1}\r\n0\r\n\r\n`),
    '400',
  ],
  'sends a huge head': [(socket, head) => socket.write(head(`x: ${'x'.repeat(20_000)}`)), '431'],
  'speaks no HTTP': [(socket) => socket.write('\x16\x03\x01\x02\x00\x01'), '400'],
  'vanishes in its head': [(socket, head) => vanishAfter(socket, head().slice(0, -10)), ''],
  'vanishes in its body': [(socket, head) => vanishAfter(socket, sized(head, '{"method"', 9999)), ''],
  'vanishes before the reply': [(socket, head) => vanishAfter(socket, sized(head, messageOf('<hangs>'))), ''],
};

/** Resolves, once the connection is closed, to the statuses of the replies that came on it. */
export function statusesFor(act, url, token) {
  const { hostname, port, host, pathname } = new URL(url);
  const head = (...lines) =>
    [`POST ${pathname} HTTP/1.1`, `host: ${host}`, `authorization: Bearer ${token}`, ...lines, '', ''].join('\r\n');
  return new Promise((resolve) => {
    let text = '';
    const socket = connect({ host: hostname, port: Number(port), noDelay: true }, () => act(socket, head));
    socket.on('data', (bytes) => (text += bytes)).on('error', () => {});
    socket.on('close', () => resolve([...text.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => status).join()));
  });
}
