import { once } from 'node:events';
import { buildConnector } from 'undici';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { UndiciUpstream } from '../../../src/adapters/upstream/undici-upstream.js';
import { startMockAgent } from '../../support/mock-agent.js';

const upstream = new UndiciUpstream({ connector: () => buildConnector({}) });
let agent;
beforeAll(async () => (agent = await startMockAgent()));
afterAll(() => Promise.all([upstream.close(), agent.stop()]));

/** Sends a request. `ended` resolves to the reply's text, or to the type of its failure. */
function send(onChunk) {
  const target = { origin: agent.origin, path: '/', timeouts: { firstByteMs: 30_000, idleMs: 30_000 } };
  let [text, exchange] = ['', undefined];
  const ended = new Promise((resolve) => {
    exchange = upstream.send(target, [], [Buffer.from('{}')], {
      head() {},
      chunk(bytes) {
        text += bytes;
        onChunk(exchange);
      },
      end: () => resolve(text),
      fail: ({ type }) => resolve(type),
    });
  });
  return { exchange, ended };
}

test.each([
  ['a length', 'content-length: 5\r\n\r\nwhole', 'whole'],
  ['chunks', 'transfer-encoding: chunked\r\n\r\n5\r\nwhole\r\n0\r\n\r\n', 'whole'],
  ['neither', 'connection: close\r\n\r\nwhole', 'whole'],
  ['a length that it falls short of', 'content-length: 6\r\n\r\nwhole', 'ReplyBrokeOff'],
  ['chunks that do not end', 'connection: close\r\ntransfer-encoding: chunked\r\n\r\n5\r\nwhole\r\n', 'ReplyBrokeOff'],
])('an agent that hangs up while its reply is paused is understood, given %s', async (_, rest, outcome) => {
  agent.onCall = (_, { socket }) => socket.end(`HTTP/1.1 200 OK\r\n${rest}`);
  const paused = new EventTarget();
  const { exchange, ended } = send((own) => {
    own.pause();
    paused.dispatchEvent(new Event('paused'));
  });
  await once(paused, 'paused');
  // The hang-up is on its way by now, and arrives before a whole new exchange is over.
  await (await fetch(agent.cardUrl)).text();
  exchange.resume();
  expect(await ended).toBe(outcome);
});

test('a paused reply can be resumed while another is being read', async () => {
  agent.onCall = (_, response) => response.end('whole');
  let first;
  await new Promise((resolve) => (first = send((own) => resolve(own.pause()))));
  const second = send(() => first.exchange.resume());
  expect(await second.ended).toBe('whole');
  expect(await first.ended).toBe('whole');
});

test('a reply that ends with its connection is broken, not complete, if that is reset', async () => {
  let source;
  agent.onCall = (_, { socket }) => (source = socket).write('HTTP/1.1 200 OK\r\nconnection: close\r\n\r\ndata: {}\n\n');
  expect(await send(() => source.resetAndDestroy()).ended).toBe('ReplyBrokeOff');
});

test('one connection carries call after call', async () => {
  const ports = new Set();
  agent.onCall = (_, response) => ports.add(response.socket.remotePort) && response.end('done');
  for (let count = 0; count < 3; count++) expect(await send(() => {}).ended).toBe('done');
  expect(ports.size).toBe(1);
});
