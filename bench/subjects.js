// A subject is something to call: an origin, the paths of its agents, its callers' tokens, and a process to measure.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { AGENTS, CALLERS, CARD, KEY, peerTokens } from './payloads.js';
import { here, launch, launchServer, scratch } from './processes.js';

const folderKey = randomUUID();
const asPeer = {
  paths: Array.from({ length: AGENTS }, (_, n) => `/default/default/agenthub_/a2a/remote/${folderKey}/agent-${n}/`),
  tokens: peerTokens(),
};

export const startAgent = (port = 0) => launchServer([here('peers/agent.js'), String(port)]);

export async function startPlainProxy(agent) {
  const server = await launchServer([here('peers/plain-proxy.js'), agent.origin, join(scratch, 'access.log')]);
  return { name: 'plain proxy', ...server, ...asPeer };
}

/** Undefined where nginx is not installed. */
export async function startNginx(agent) {
  if (spawnSync('nginx', ['-v']).error) return undefined;
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const directory = mkdtempSync(join(scratch, 'nginx-'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${directory};`,
  );
  writeFileSync(
    join(directory, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 4096; }
     http {
       access_log off; keepalive_requests 10000000; client_max_body_size 0; ${temporary.join(' ')}
       upstream agent { server ${new URL(agent.origin).host}; keepalive 1024; keepalive_requests 10000000; }
       server {
         listen 127.0.0.1:${port} backlog=4096;
         location / {
           proxy_pass http://agent; proxy_http_version 1.1; proxy_buffering off; proxy_request_buffering off;
           proxy_buffer_size 64k; proxy_buffers 4 64k; client_body_buffer_size 64k;
           proxy_set_header Connection ""; proxy_set_header X-Api-Key ${KEY};
         }
       }
     }`,
  );
  const server = launch('nginx', ['-p', directory, '-c', 'nginx.conf', '-e', 'stderr']);
  await Promise.race([sleep(500), server.failed()]);
  return { name: 'nginx', ...server, origin: `http://127.0.0.1:${port}`, ...asPeer };
}

export async function times(count, work) {
  const results = [];
  let next = 0;
  const worker = async () => {
    while (next < count) results.push(await work(next++));
  };
  await Promise.all(Array.from({ length: 8 }, worker));
  return results;
}

/** The built gateway, filled through its API. Its settings are the defaults, with loopback allowed. */
export async function startGatehouse(
  agent,
  { agents = AGENTS, tokens = CALLERS, name = 'Gatehouse', nodeFlags = [], env = {} } = {},
) {
  const adminToken = randomUUID();
  const dataDir = mkdtempSync(join(scratch, 'data-'));
  const flags = ['--port', '0', '--data-dir', dataDir, '--allow-private', '127.0.0.1'];
  const subject = {
    name,
    dataDir,
    launch: () =>
      launchServer([...nodeFlags, here('../bin/gatehouse.js'), 'serve', ...flags], {
        GATEHOUSE_ADMIN_TOKEN: adminToken,
        ...env,
      }),
    start: async () => void Object.assign(subject, await subject.launch()),
    async api(method, path, body) {
      const reply = await request(`${subject.origin}/default/default/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${adminToken}` },
        body: body && JSON.stringify(body),
      });
      if (reply.statusCode >= 300) throw new Error(`${method} ${path}: ${await reply.body.text()}`);
      return reply.body.json();
    },
  };
  await subject.start();

  const { api } = subject;
  subject.folder = `/folders/${(await api('GET', '/folders')).items[0].key}`;
  const supportedInterfaces = [{ url: agent.origin, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
  const agentCardJson = { ...CARD, url: agent.origin, supportedInterfaces };
  subject.register = async (slug, fields) => {
    const registration = { slug, name: slug, agentCardJson, headers: [{ name: 'X-Api-Key', value: KEY }], ...fields };
    return new URL((await api('POST', `${subject.folder}/agents`, registration)).a2aUrl).pathname;
  };
  subject.paths = await times(agents, (n) => subject.register(`agent-${n}`));
  const users = await times(Math.min(tokens, CALLERS), async (n) => {
    const { id } = await api('POST', '/users', { name: `caller-${n}` });
    await api('PUT', `${subject.folder}/members/${id}`, { roles: ['Automation User'] });
    return id;
  });
  const issue = (n) => api('POST', `/users/${users[n % users.length]}/tokens`, { name: 'bench' });
  subject.tokens = await times(tokens, async (n) => (await issue(n)).token);
  return subject;
}
