import { hash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { jsonIn } from '../../adapters/cli/http.js';
import { CARD_PATH } from '../../application/api/agent-urls.js';
import { VERSIONS } from '../../domain/a2a/version.js';
import type { Secret } from '../../domain/secret.js';
import { answerRpc, sendJson } from './sample-rpc.js';
import { SampleTasks } from './sample-tasks.js';

export interface SampleAgent {
  /** With its port. */
  readonly host: string;
  readonly url: string;
  close(): void;
}

interface Script {
  readonly tasks?: SampleTasks;
  readonly onCall?: (request: IncomingMessage) => unknown;
}

const LOOPBACK = '127.0.0.1';
const MAX_BODY_BYTES = 64 * 1024;
const MAX_CONNECTIONS = 1000;

/** It has the fields of both versions, which the clients of both accept. */
const cardAt = (url: string, needsKey: boolean) => ({
  name: 'Sample agent',
  description: 'Repeats what it is told, a word at a time',
  version: '1.0.0',
  protocolVersion: '0.3.0',
  url,
  supportedInterfaces: VERSIONS.map((protocolVersion) => ({ url, protocolBinding: 'JSONRPC', protocolVersion })),
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message', tags: ['sample'] }],
  ...(needsKey && { securitySchemes: { key: { type: 'http', scheme: 'bearer' } }, security: [{ key: [] }] }),
});

const digest = (text: string) => hash('sha256', text, 'buffer');
const holdsKey = ({ headers }: IncomingMessage, key: Secret) =>
  timingSafeEqual(digest(headers.authorization ?? ''), digest(`Bearer ${key.reveal()}`));

/** Undefined if it is too large. The rest is read and dropped, so that the caller gets to see the refusal. */
async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return size <= MAX_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

/** An A2A agent on loopback, for trying the gateway out. With a key, it answers only to `Authorization: Bearer KEY`. */
export async function startSampleAgent(
  port: number,
  key: Secret | undefined,
  { tasks = new SampleTasks(), onCall }: Script = {},
): Promise<SampleAgent> {
  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, LOOPBACK), 'listening');
  const host = `${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const url = `http://${host}`;

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (key && !holdsKey(request, key)) return response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
    if (request.method === 'POST') {
      onCall?.(request);
      const body = await bodyOf(request);
      return body === undefined ? response.writeHead(413).end() : answerRpc(tasks, jsonIn(body), response);
    }
    const wantsCard = request.url?.split('?')[0] === `/${CARD_PATH}`;
    return wantsCard ? sendJson(response, cardAt(`${url}/`, key !== undefined)) : response.writeHead(404).end();
  }

  return { host, url, close: () => server.close().closeAllConnections() };
}
