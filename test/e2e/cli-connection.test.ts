import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { commandLine } from '../adapters/cli/harness.js';
import { BIN, cleanEnv, startGateway } from '../support/gateway.js';
import { sendJson, startMockAgent } from '../support/mock-agent.js';

const TOKEN = 'pässwörd-雨-with spaces-and-enough-length';

let gateway, standIn, cli;
beforeAll(async () => {
  [gateway, standIn] = await Promise.all([startGateway({ env: { GATEHOUSE_ADMIN_TOKEN: TOKEN } }), startMockAgent()]);
  cli = commandLine(`${gateway.url}/`, TOKEN);
});
afterAll(() => Promise.all([gateway.stop(), standIn.stop()]));

it('sends a token as its UTF-8 bytes, with a body and without, from a variable or a file', async () => {
  expect(await cli.json('user add Zoë')).toMatchObject({ name: 'Zoë' });
  const file = join(gateway.dataDir, 'token.txt');
  writeFileSync(file, `\ufeff${TOKEN}\r\n`);
  const env = { GATEHOUSE_TOKEN: '', GATEHOUSE_TOKEN_FILE: file };
  expect(await cli.json('whoami', { env })).toMatchObject({ name: 'admin' });
});

it.each([
  [{ GATEHOUSE_TOKEN: '' }, 'There is no token'],
  [{ GATEHOUSE_TOKEN: 's3cret\nmore' }, 'on one line'],
  [{ GATEHOUSE_TOKEN: '', GATEHOUSE_TOKEN_FILE: 's3cret' }, 'GATEHOUSE_TOKEN_FILE cannot be read'],
  [{ GATEHOUSE_TOKEN_FILE: 'file' }, 'not both'],
  [{ GATEHOUSE_URL: 'localhost:8700' }, 'GATEHOUSE_URL must be'],
  [{ GATEHOUSE_URL: 'ftp://me:s3cret@127.0.0.1' }, 'GATEHOUSE_URL must be'],
])('refuses the environment %j', async (env, cause) => {
  const line = await cli.fails('whoami', { env });
  expect(line).toContain(cause);
  expect(line).not.toContain('s3cret');
});

it('says how to start a gateway when the connection is refused', async () => {
  const gone = await startMockAgent();
  await gone.stop();
  expect(await commandLine(gone.origin, TOKEN).fails('status')).toContain(`${gone.origin}. Start it with`);
});

it('does not take another server for a gateway, or follow its redirect', async () => {
  const elsewhere = commandLine(standIn.origin, TOKEN);
  standIn.onGet = (_, response) => sendJson(response, { hello: 'world' });
  expect(await elsewhere.fails('whoami')).toContain('answered HTTP 200, and not as');
  standIn.onGet = (_, response) => response.writeHead(302, { location: gateway.url }).end();
  expect(await elsewhere.fails('whoami')).toContain('answered HTTP 302');
});

it('refuses a name that a URL would resolve away', async () => {
  expect(await cli.fails('role remove ..')).toContain('".." is not a valid');
});

it('follows a list to its last page', async () => {
  standIn.onGet = ({ url }, response) => {
    const page = Number(new URL(url, standIn.origin).searchParams.get('cursor'));
    const items = [{ key: randomUUID(), name: `page ${page}` }];
    sendJson(response, { items, nextCursor: page < 2 ? String(page + 1) : null });
  };
  const folders = await commandLine(standIn.origin, TOKEN).json('folder list');
  expect(folders.map(({ name }) => name)).toEqual(['page 0', 'page 1', 'page 2']);
});

it('ends quietly when its reader has gone', async () => {
  const env = { ...cleanEnv(), GATEHOUSE_URL: gateway.url, GATEHOUSE_TOKEN: TOKEN };
  const child = spawn(process.execPath, [BIN, 'role', 'list'], { env });
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect([code, stderr.join('')]).toEqual([0, '']);
});

it("loads none of the server's libraries", async () => {
  const { stderr } = await cli.run('call nobody hi', { env: { NODE_DEBUG: 'esm' } });
  const loaded = new Set(stderr.match(/(?<=node_modules\/)[\w-]+/g));
  expect(loaded).toContain('commander');
  expect(['fastify', 'undici', 'libsql', 'inversify', 'kysely', 'pino'].filter((name) => loaded.has(name))).toEqual([]);
});
