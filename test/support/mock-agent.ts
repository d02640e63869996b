import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { allowOrigin } from './route.js';

/** A card that offers JSON-RPC at `url` in these versions. */
export const cardFor = (url, versions = ['0.3', '1.0']) => ({
  name: 'Mock agent',
  description: 'Answers as the test tells it to',
  version: '1.0.0',
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Repeats things', tags: ['test'] }],
  ...(versions.includes('0.3') && { protocolVersion: '0.3.0', url }),
  ...(versions.includes('1.0') && {
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  }),
});

export function sendJson(response, body, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** Answers with the task that the request names, or else with a new one. */
export function answerWithTask({ json }, response) {
  const { id, message } = json?.params ?? {};
  const task = {
    id: id ?? message?.taskId ?? randomUUID(),
    contextId: message?.contextId ?? randomUUID(),
    status: { state: 'working' },
  };
  const result = json?.method === 'SendMessage' ? { task } : { kind: 'task', ...task };
  sendJson(response, { jsonrpc: '2.0', id: json?.id ?? null, result });
}

function parsed(bytes) {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** An agent on loopback that records what it receives. Tests replace `onCall`, `onGet` and `card` as they need. */
export async function startMockAgent({ versions = ['0.3', '1.0'], tls = undefined } = {}) {
  const handle = (request, response) => {
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => {
      const bytes = Buffer.concat(chunks);
      const { method, url, headers, rawHeaders } = request;
      const received = { method, url, headers, rawHeaders, bytes, json: parsed(bytes) };
      (method === 'GET' ? agent.gets : agent.calls).push(received);
      (method === 'GET' ? agent.onGet : agent.onCall)(received, response);
    });
  };
  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  server.keepAliveTimeout = 60_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  allowOrigin(origin);

  const agent = {
    server,
    origin,
    host: new URL(origin).host,
    cardUrl: `${origin}/.well-known/agent-card.json`,
    card: cardFor(`${origin}/rpc`, versions),
    calls: [],
    gets: [],
    onCall: answerWithTask,
    onGet: ({ url }, response) =>
      url.split('?')[0].endsWith('/agent-card.json') ? sendJson(response, agent.card) : response.writeHead(404).end(),
    stop() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return agent;
}
