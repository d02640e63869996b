import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { unique } from './api.js';
import { eventually } from './call-bed.js';
import { BIN, cleanEnv } from './gateway.js';

/** With these, the guard refuses every agent of the tests, so a call that works went through a relay. */
export const NO_DIRECT_WAY = { flags: { 'allow-private': null } };

export async function newRelay(admin, ...folderKeys) {
  const { status, body, text } = await admin.post('/relays', { name: unique('relay'), folderKeys });
  expect(status, text).toBe(201);
  const path = `/relays/${body.id}`;
  return { ...body, path, state: async () => (await admin.get(path)).body };
}

/** Runs a program until the test ends. */
export function background([command, ...args], env = {}) {
  const child = spawn(command, args, { env: { ...cleanEnv(), ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const running = {
    pid: child.pid,
    output: '',
    /** Resolves to the exit code. */
    ended: once(child, 'close').then(([code]) => code),
    kill: (signal = 'SIGKILL') => (child.kill(signal), running.ended),
    says: (words) => eventually(() => running.output).toContain(words),
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (running.output += text));
  onTestFinished(() => running.kill());
  return running;
}

/** The built client, once it has connected. */
export async function connectRelay(url, { token }, origins, { args = [], env = {}, within = [] } = {}) {
  const command = [
    ...within,
    process.execPath,
    BIN,
    'relay',
    'connect',
    '--url',
    url,
    '--allow',
    origins.join(','),
    ...args,
  ];
  const client = background(command, { GATEHOUSE_RELAY_TOKEN: token, ...env });
  await client.says('Connected');
  return client;
}

/** A relay for the bed's folder, with a client, and the bed's mock agent registered behind it. */
export async function behindRelay(bed, options = {}) {
  const relay = await newRelay(bed.admin, bed.folder);
  const connect = (more = options) => connectRelay(more.url ?? bed.gateway.url, relay, [bed.upstream.origin], more);
  const [client, agent] = [await connect(), await bed.newAgent({ relayId: relay.id })];
  return { relay, client, agent, connect, call: (body?) => bed.call(bed.alice, body, {}, agent) };
}
