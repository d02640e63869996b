import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

// Agents that misbehave, for the fault tests and the soak. This is plain JavaScript so that both can load it.

const task = (id = randomUUID()) => ({ kind: 'task', id, contextId: randomUUID(), status: { state: 'working' } });
const reply = (result = task()) => JSON.stringify({ jsonrpc: '2.0', id: 1, result });
const head = (...lines) => ['HTTP/1.1 200 OK', ...lines, '', ''].join('\r\n');
const JSON_TYPE = 'content-type: application/json';
const STREAM = head('content-type: text/event-stream', 'transfer-encoding: chunked');
const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;
const whole = (body, ...lines) => head(JSON_TYPE, `content-length: ${body.length}`, ...lines) + body;
/** It names no task, so it is passed on without waiting for the store. */
const event = () => chunk(`data: ${reply({})}\n\n`);

/** Until the other side has had enough, or for two minutes. */
export async function drip(socket, text, pauseMs = 50) {
  for (const until = performance.now() + 120_000; socket.writable && performance.now() < until; await sleep(pauseMs)) {
    if (!socket.writableNeedDrain) socket.write(text);
  }
}

export async function trickle(socket, text) {
  for (let at = 0; at < text.length; at += 40) await sleep(5, socket.write(text.slice(at, at + 40)));
}

const resetAfter = (text) => (socket) => socket.write(text, () => setTimeout(() => socket.resetAndDestroy(), 20));

export const FORGED = 'a reply to no request';
const [TIMED_OUT, BROKE_OFF, BROKEN] = ['504 AGENT_TIMED_OUT', '502 REPLY_BROKE_OFF', '200 broken'];

/** What each agent does with its socket, and what a caller must then get. */
export const AGENT_FAULTS = {
  hangs: [() => {}, TIMED_OUT],
  'trickles its head without end': [(socket) => (socket.write('HTTP/1.1 200 OK\r\nx: '), drip(socket, 'x')), TIMED_OUT],
  'sends early hints without end': [(socket) => drip(socket, 'HTTP/1.1 103 Early Hints\r\n\r\n'), TIMED_OUT],
  'trickles a whole reply': [
    (socket) => trickle(socket, whole(reply(), 'connection: close')).then(() => socket.end()),
    '200 whole',
  ],
  'resets at once': [(socket) => socket.resetAndDestroy(), BROKE_OFF],
  'resets in its head': [resetAfter('HTTP/1.1 200 OK\r\ncontent-'), BROKE_OFF],
  'resets in its body': [(socket) => resetAfter(whole(reply()).slice(0, -5))(socket), BROKE_OFF],
  'resets after an event': [resetAfter(STREAM + event()), BROKEN],
  'promises more and closes': [(socket) => socket.end(head(JSON_TYPE, 'content-length: 9999') + reply()), BROKE_OFF],
  'promises more and waits': [(socket) => socket.write(head(JSON_TYPE, 'content-length: 9999') + reply()), TIMED_OUT],
  'sends a second reply after the first': [
    (socket) => socket.write(whole(reply()) + whole(reply(task(FORGED)))),
    '200 whole',
  ],
  'gives two lengths': [(socket) => socket.write(`${head('content-length: 2', 'content-length: 3')}{} `), BROKE_OFF],
  'gives a length and chunks': [
    (socket) => socket.write(head('content-length: 2', 'transfer-encoding: chunked') + chunk('{}')),
    BROKE_OFF,
  ],
  'gives a negative length': [(socket) => socket.write(`${head('content-length: -2')}{}`), BROKE_OFF],
  'lies about a chunk': [
    (socket) => socket.write(`${head('transfer-encoding: chunked')}2\r\n${reply()}\r\n0\r\n\r\n`),
    BROKE_OFF,
  ],
  'sends a huge head': [(socket) => socket.write(head(`x: ${'x'.repeat(200_000)}`)), BROKE_OFF],
  'speaks no HTTP': [(socket) => socket.write('SSH-2.0-agent\r\n'), BROKE_OFF],
  'switches protocols': [
    (socket) => socket.write('HTTP/1.1 101 Switching\r\nupgrade: x\r\nconnection: upgrade\r\n\r\n'),
    BROKE_OFF,
  ],
  'falls silent in an event': [(socket) => socket.write(STREAM + event() + chunk('data: {"jsonrpc"')), BROKEN],
  'never ends an event': [
    (socket) => (socket.write(`${STREAM}${chunk('data: "')}`), drip(socket, chunk('x'.repeat(500_000)), 10)),
    '200 endless',
  ],
};

/** It commits the fault that a request names as `<name>`, in its body or path. Other requests go to `behave`. */
export async function startFaultyAgent(behave) {
  const server = createServer({ keepAliveTimeout: 5000 }, async (request, response) => {
    const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
    const [fault] = AGENT_FAULTS[/<([\w ]+)>/.exec(decodeURI(request.url) + body)?.[1]] ?? [];
    if (fault) return fault(request.socket);
    if (behave) return behave(request, body, response);
    response.writeHead(200, { 'content-type': 'application/json' }).end(reply());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    connections: () => new Promise((resolve) => server.getConnections((_, count) => resolve(count))),
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

export const messageOf = (text, more = {}) =>
  JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'message/send',
    params: { message: { messageId: randomUUID(), role: 'user', parts: [{ kind: 'text', text }], ...more } },
  });

/** More than the gateway holds back of one event. */
const ENDLESS_BYTES = 3_000_000;

/** Makes a call, and says how it ended in the words of `AGENT_FAULTS`. */
export async function outcomeOf(url, token, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body });
  let text = '';
  try {
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
      if ((text += piece).length > ENDLESS_BYTES) return { ending: `${response.status} endless`, text };
    }
  } catch {
    return { ending: `${response.status} broken`, text };
  }
  return { ending: `${response.status} ${/"reason":"(\w+)"/.exec(text)?.[1] ?? 'whole'}`, text };
}
