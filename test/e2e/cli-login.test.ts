import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { commandLine } from '../adapters/cli/harness.js';
import { replyOf } from '../support/api.js';
import { BIN, cleanEnv, scratchDirectory, startGateway } from '../support/gateway.js';
import { AUDIENCE } from '../support/issuer.js';
import { sendJson, startMockAgent } from '../support/mock-agent.js';
import { browse, startProvider } from '../support/oidc-provider.js';
import { expectRefusal } from '../support/scene.js';

// The provider remarks on each default that it uses.
for (const level of ['info', 'warn']) vi.spyOn(console, level).mockReturnValue();

const provider = await startProvider();
const gateway = await startGateway({
  flags: {
    'oidc-issuer': provider.url,
    'oidc-audience': AUDIENCE,
    'oidc-client-id': 'cli',
    'oidc-scope': 'openid call',
    'oidc-resource': AUDIENCE,
  },
});
afterAll(() => Promise.all([gateway.stop(), provider.stop()]));

let home, env, cli;
beforeEach(() => {
  home = scratchDirectory();
  env = { XDG_CONFIG_HOME: home, GATEHOUSE_CONFIG_DIR: '', BROWSER: join(home, 'browser') };
  cli = commandLine(gateway.url, '', env);
  provider.grants = [];
  return () => rmSync(home, { recursive: true });
});

const savedFiles = () => readdirSync(join(home, 'gatehouse')).map((name) => join(home, 'gatehouse', name));
const saved = () => JSON.parse(readFileSync(savedFiles()[0], 'utf8'));
const expire = () => writeFileSync(savedFiles()[0], JSON.stringify({ ...saved(), expiresAt: 0 }));

/** Starts `gatehouse login`, and resolves once it has said where to go. */
async function beginLogin(...flags) {
  const child = spawn(process.execPath, [BIN, 'login', ...flags], {
    env: { ...cleanEnv(), ...env, GATEHOUSE_URL: gateway.url },
  });
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  await vi.waitFor(() => expect(output).toMatch(/To sign in.*\n/), 20_000);
  return { link: new URL(/http\S+/.exec(output)[0]), code: /the code (\S+)/.exec(output)?.[1], ended };
}

async function logIn(name) {
  const { link, ended } = await beginLogin('--no-browser');
  await browse(link, { login: name });
  const { code, output } = await ended;
  expect(code, output).toBe(0);
  return output;
}

const tokenRequest = async (fields, path = '/token') =>
  replyOf(await fetch(provider.url + path, { method: 'POST', body: new URLSearchParams(fields) }));

test('login signs in with PKCE, saves the login privately, and every command then uses it', async () => {
  const admin = commandLine(gateway.url, gateway.adminToken);
  await admin.ok(['group', 'set', 'staff', '--role', 'Automation User']);
  writeFileSync(env.BROWSER, `#!/bin/sh\nprintf %s "$1" > "$0.opened"\n`, { mode: 0o700 });

  const { link, ended } = await beginLogin();
  await vi.waitFor(() => expect(readFileSync(`${env.BROWSER}.opened`, 'utf8')).toBe(link.href), 10_000);
  expect(link.searchParams.get('code_challenge_method')).toBe('S256');
  expect((await fetch(`${link.searchParams.get('redirect_uri')}?code=forged&state=guessed`)).status).toBe(404);
  expect(await browse(link, { login: 'ada' })).toContain('You can close this page');

  const { code, output } = await ended;
  expect([code, output]).toEqual([0, expect.stringContaining(`at ${gateway.url} as ada.`)]);
  for (const secret of [saved().token, saved().refreshToken]) expect(output).not.toContain(secret);
  expect([join(home, 'gatehouse'), ...savedFiles()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(await cli.ok('whoami')).toMatch(/Groups +staff/);
  expect(await cli.json('agent list')).toEqual([]);
  expect(provider.grants).toEqual(['authorization_code']);

  expect(await admin.ok('group list')).toMatch(/staff +Automation User/);
  await admin.ok('group remove staff');
  expect(await cli.fails('agent list')).toContain('no folder "Shared"');
});

test('commands that find the token expired at the same moment refresh it once', async () => {
  await logIn('bob');
  const before = saved();
  expire();
  const names = await Promise.all([1, 2, 3, 4].map(async () => (await cli.json('whoami')).name));
  expect(names).toEqual(['bob', 'bob', 'bob', 'bob']);
  expect(provider.grants).toEqual(['authorization_code', 'refresh_token']);
  expect(saved().refreshToken).not.toBe(before.refreshToken);

  // A command that died while refreshing holds nobody up for long.
  expire();
  const lock = `${savedFiles()[0]}.lock`;
  writeFileSync(lock, '');
  utimesSync(lock, 1, 1);
  await cli.ok('whoami');
  expect(savedFiles()).toHaveLength(1);
});

test('a session that the issuer has ended asks for a new login', async () => {
  await logIn('cy');
  const { refreshToken } = saved();
  await tokenRequest({ client_id: 'cli', token: refreshToken }, '/token/revocation');
  expire();
  const line = await cli.fails('whoami');
  expect(line).toContain('(invalid_grant). Run "gatehouse login" again');
  expect(line).not.toContain(refreshToken);
});

test('logout deletes the login and has its refresh token revoked', async () => {
  await logIn('dee');
  const { refreshToken: refresh_token } = saved();
  expect(await cli.run('logout')).toMatchObject({ code: 0, stderr: '' });
  expect(savedFiles()).toEqual([]);
  expect(await cli.fails('whoami')).toContain('Run "gatehouse login"');
  const reply = await tokenRequest({ client_id: 'cli', grant_type: 'refresh_token', refresh_token });
  expect(reply.body.error).toBe('invalid_grant');
});

test('the device flow signs in without a browser on this machine', async () => {
  const { link, code, ended } = await beginLogin('--device');
  await browse(link, { user_code: code, login: 'eve' });
  expect(await ended).toMatchObject({ code: 0 });
  expect(await cli.json('whoami')).toMatchObject({ name: 'eve', issuer: provider.url });
});

test('a sign-in that is denied says so, and repeats none of what came with it', async () => {
  const { link, ended } = await beginLogin('--no-browser');
  const denial = { state: link.searchParams.get('state'), iss: provider.url, error: 'access_denied' };
  await fetch(`${link.searchParams.get('redirect_uri')}?${new URLSearchParams(denial)}&error_description=MARKER`);
  const { code, output } = await ended;
  expect([code, output]).toEqual([1, expect.stringContaining('refused the sign-in (access_denied)')]);
  expect(output).not.toContain('MARKER');
});

test("the provider's client-credentials token is an application", async () => {
  const client = { client_id: 'robot', client_secret: 'robot-secret', grant_type: 'client_credentials' };
  const { body } = await tokenRequest({ ...client, resource: AUDIENCE });
  expect((await gateway.as(body.access_token).get('/me')).body).toMatchObject({ kind: 'application', name: 'robot' });
  const { body: other } = await tokenRequest(client);
  expectRefusal(await gateway.as(other.access_token).get('/me'), 401, 'TOKEN_INVALID');
});

test('a personal token is saved with its tenant, if it works, and goes to no other gateway', async () => {
  const { adminToken } = (await gateway.admin.post('/tenants', { name: 'lab' })).body;
  expect(await cli.fails('login --tenant lab')).toContain('--with-token');
  await cli.ok('login --with-token --tenant lab', { input: `\ufeff${adminToken}\r\n` });
  expect(await cli.fails('login --with-token', { input: 'gth_wrong' })).toContain('TOKEN_INVALID');
  expect(await cli.ok('whoami')).toContain('default/lab');
  expect(await cli.ok('whoami', { env: { GATEHOUSE_TOKEN: gateway.adminToken } })).toContain('default/default');

  const other = await startMockAgent();
  onTestFinished(other.stop);
  for (const url of [other.origin, `${gateway.url}/other`])
    expect(await cli.fails('whoami', { env: { GATEHOUSE_URL: url } })).toContain('There is no token');
  await cli.fails('login', { env: { GATEHOUSE_URL: other.origin } });
  expect(other.gets.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test.each([
  ['not at an https URL', { authorization_endpoint: 'https://user@127.0.0.1/' }],
  ['over the limit', { padding: 'x'.repeat(2 ** 20) }],
  ['no usable answer', { issuer: 'https://127.0.0.1/other' }],
])('login refuses an issuer whose answer is %s', async (cause, fields) => {
  const standIn = await startMockAgent();
  onTestFinished(standIn.stop);
  const issuer = standIn.origin;
  standIn.onGet = (_, response) =>
    sendJson(response, { issuers: [{ issuer, clientId: 'cli', scope: 'openid' }], issuer, ...fields });
  expect(await cli.fails('login', { env: { GATEHOUSE_URL: issuer } })).toContain(cause);
});

test('other commands load no OAuth or JWT library', async () => {
  await cli.ok('login --with-token', { input: gateway.adminToken });
  const { stderr } = await cli.run('whoami', { env: { NODE_DEBUG: 'esm' } });
  expect(stderr).toContain('node_modules/commander');
  expect(stderr).not.toMatch(/node_modules\/(jose|openid-client)/);
});
