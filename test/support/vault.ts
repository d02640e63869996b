import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { vi } from 'vitest';

export const hasVault = spawnSync('vault', ['version']).status === 0;

/** For the name of a suite that is skipped without Vault. */
export const onRealVault = (name) => (hasVault ? name : `${name} (skipped: there is no vault on the PATH)`);

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real Vault in development mode, with a KV version 2 engine at `secret`. */
export async function startVault() {
  const [rootToken, address] = [randomUUID(), `127.0.0.1:${await freePort()}`];
  const flags = ['-dev-no-store-token', `-dev-root-token-id=${rootToken}`, `-dev-listen-address=${address}`];
  const child = spawn('vault', ['server', '-dev', ...flags], { env: { PATH: process.env.PATH } });
  const closed = once(child, 'close');
  let output = '';
  await new Promise((resolve, reject) => {
    const collect = (text) => (output += text).includes('Root Token:') && resolve();
    child.stdout.on('data', collect);
    child.stderr.on('data', collect);
    closed.then(() => reject(new Error(`Vault did not start: ${output}`)));
  });

  const vault = {
    url: `http://${address}`,

    /** A request as root, which throws unless it succeeds. */
    async ask(method, path, body?) {
      const response = await fetch(`${vault.url}/v1/${path.split('/').map(encodeURIComponent).join('/')}`, {
        method,
        headers: { 'x-vault-token': rootToken },
        body: body && JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`Vault answered ${response.status} to ${path}: ${text}`);
      return text && JSON.parse(text);
    },

    put: (path, data) => vault.ask('POST', `secret/data/${path}`, { data }),

    /** A token that may read every secret but those named `Forbidden`. */
    newToken: async () => (await vault.ask('POST', 'auth/token/create', { policies: ['gateway'] })).auth.client_token,

    async stop() {
      child.kill('SIGKILL');
      await closed;
    },
  };

  const path = { '+/data/*': { capabilities: ['read'] }, '+/data/+/+/Forbidden': { capabilities: ['deny'] } };
  try {
    await vault.ask('PUT', 'sys/policies/acl/gateway', { policy: JSON.stringify({ path }) });
    // The engine refuses requests for a moment after it is mounted.
    await vi.waitFor(() => vault.put('ready', {}), { timeout: 30_000 });
  } catch (error) {
    await vault.stop();
    throw error;
  }
  return vault;
}
