// The agent behind every subject. It echoes the message's parts in a task with new ids, and does as little else as it can.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { CARD, EVENTS_PER_STREAM, HUGE_REPLY_MB, KEY, PACED_EVENTS } from '../payloads.js';

const JSON_TYPE = { 'content-type': 'application/json' };
const SSE_TYPE = { 'content-type': 'text/event-stream' };
const card = JSON.stringify(CARD);

function echo(request, response, body) {
  const parts = body.subarray(body.indexOf('"parts":'), -'}}}'.length);
  const ids = `"id":"${randomUUID()}","contextId":"${randomUUID()}"`;
  const [open, close] =
    request.headers['a2a-version'] === '1.0'
      ? [`{"task":{${ids},"status":{"state":"TASK_STATE_COMPLETED"}`, '}]}}}']
      : [`{"kind":"task",${ids},"status":{"state":"completed"}`, '}]}}'];
  const head = Buffer.from(`{"jsonrpc":"2.0","id":1,"result":${open},"artifacts":[{"artifactId":"a",`);
  const reply = Buffer.concat([head, parts, Buffer.from(close)]);
  response.writeHead(200, { ...JSON_TYPE, 'content-length': reply.length }).end(reply);
}

function eventsOfNewTask() {
  const ids = `"taskId":"${randomUUID()}","contextId":"${randomUUID()}"`;
  return (text) =>
    `data: {"jsonrpc":"2.0","id":1,"result":{"kind":"artifact-update",${ids},"append":true,` +
    `"artifact":{"artifactId":"a","parts":[{"kind":"text","text":"${text}"}]}}}\n\n`;
}

/** How the agent answers is chosen by the request's messageId. */
const behaviours = {
  async burst(response) {
    const event = eventsOfNewTask();
    response.writeHead(200, SSE_TYPE);
    for (let count = 1; count < EVENTS_PER_STREAM; count++) response.write(event('a few words'));
    response.end(event('done'));
  },
  async paced(response) {
    const event = eventsOfNewTask();
    response.writeHead(200, SSE_TYPE);
    for (let count = 1; count < PACED_EVENTS; count++) {
      response.write(event(`sent at ${process.hrtime.bigint()}`));
      await sleep(5);
    }
    response.end(event('done'));
  },
  async idle(response) {
    response.writeHead(200, SSE_TYPE).write(eventsOfNewTask()('waiting'));
  },
  async huge(response) {
    const megabyte = Buffer.alloc(1e6, 'x');
    response.writeHead(200, JSON_TYPE).write('{"jsonrpc":"2.0","id":1,"result":{"artifacts":[{"parts":[{"text":"');
    for (let count = 0; count < HUGE_REPLY_MB; count++) if (!response.write(megabyte)) await once(response, 'drain');
    response.end(`"}]}],"kind":"task","id":"${randomUUID()}","contextId":"${randomUUID()}"}}`);
  },
};

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  if (request.headers['x-api-key'] !== KEY) return void response.writeHead(401).end();
  if (request.method === 'GET') return void response.writeHead(200, JSON_TYPE).end(card);
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    const behaviour = behaviours[/"messageId":"(\w+)"/.exec(body.latin1Slice(0, Math.min(120, body.length)))?.[1]];
    if (behaviour) void behaviour(response);
    else echo(request, response, body);
  });
});
server.listen({ host: '127.0.0.1', port: Number(process.argv[2] ?? 0), backlog: 8192 }, () => {
  console.log(`listening on http://127.0.0.1:${server.address().port}`);
});
