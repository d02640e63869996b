import { spawn, spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { vi } from 'vitest';
import { scratchDirectory } from './stores.js';

export const hasNginx = () => !spawnSync('nginx', ['-v']).error;

/** Below the ports that the system hands out, so that no other test is given it before it is used. */
export async function freePort() {
  const [server, port] = [createServer(), randomInt(10_000, 32_000)];
  const isFree = await once(server.listen(port, '127.0.0.1'), 'listening').then(Boolean, () => false);
  await new Promise((resolve) => server.close(resolve));
  return isFree ? port : freePort();
}

/** nginx on loopback with the manual's own configuration, taking the nodes in turn. */
export async function startBalancer(port, urls) {
  const directory = scratchDirectory();
  const [, manual] = /```nginx\n(.*?)```/s.exec(readFileSync(join(import.meta.dirname, '../../docs/nodes.md'), 'utf8'));
  // A node that a test has stopped must get its turn again as soon as it is back.
  const servers = urls.map((url) => `server ${new URL(url).host} max_fails=0;`).join(' ');
  const site = manual
    .replace(/(\s*server 10\..*)+/, servers)
    .replace(/listen .*/, `listen 127.0.0.1:${port};`)
    .replace('location /gatehouse/', 'location /');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${directory};`,
  );
  writeFileSync(
    join(directory, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 4096; }
     http { access_log off; ${temporary.join(' ')} ${site} }`,
  );
  const child = spawn('nginx', ['-p', directory, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: 'ignore' });
  const ended = once(child, 'close');
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/healthz`), { timeout: 20_000, interval: 20 });
  return {
    async stop() {
      child.kill('SIGKILL');
      await ended;
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
