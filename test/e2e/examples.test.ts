import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { apiClient } from '../support/api.js';
import { anotherServer } from '../support/credentials.js';
import { BIN, cleanEnv, gatehouse, scratchDirectory } from '../support/gateway.js';
import { says, startModel } from '../support/inbound.js';
import { sendJson } from '../support/mock-agent.js';

const [directory, token, children] = [scratchDirectory(), 'e'.repeat(32), []];
let env;

async function start(example, more) {
  const child = spawn(process.execPath, [join('examples', example)], { env: { ...cleanEnv(), ...more } });
  children.push(child);
  return /listening on (\S+)/.exec(await once(child.stdout, 'data'))[1];
}
const shell = async (example, more = {}) =>
  (await promisify(execFile)('sh', [join('examples', example)], { env: { ...cleanEnv(), ...env, ...more } })).stdout;
const run = (words, input?) => gatehouse(words.split(' '), { env, input });

// The example of a function is a whole gateway, so it serves the other examples too.
beforeAll(async () => {
  const url = await start('function.js', {
    GATEHOUSE_PORT: '0',
    GATEHOUSE_DATA_DIR: join(directory, 'data'),
    GATEHOUSE_ADMIN_TOKEN: token,
    GATEHOUSE_ALLOW_PRIVATE: '127.0.0.1',
    GATEHOUSE_RUNTIME_SERVICES: `greeter=${await start('service.js', { PORT: '0' })}`,
  });
  writeFileSync(join(directory, 'gatehouse'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o755 });
  env = { GATEHOUSE_URL: url, GATEHOUSE_TOKEN: token, PATH: `${directory}:${process.env.PATH}` };
});
afterAll(async () => {
  await Promise.all(children.map((child) => child.kill() && once(child, 'close')));
  rmSync(directory, { recursive: true });
});

test('echo, and the commands that look after a deployment and its conversations', async () => {
  const printed = await shell('echo.sh');
  expect(printed).toMatch(/^Deployed Echo at \S+\nHello\nIs anyone there\?\nTASK.*\n\S+ +input-required.*\n$/);
  const [, taskId] = /(\S+) +input-required/.exec(printed);
  expect((await run(`call echo Again --task ${taskId} --a2a-version 0.3 --no-stream`)).stdout).toBe('Again\n');
  expect((await run('deployment release Echo --version 2.0.0')).stdout).toContain('Released Echo 2.0.0');
  expect((await run('deployment show Echo --revision 1')).stdout).toMatch(/Version +1.0.0/);
  expect((await run(`conversation erase ${taskId}`)).stdout).toContain('1 conversation.');
  expect((await run(`conversation history ${taskId}`)).stdout).toMatch(/ConversationErased.*ordered/);
  expect((await run('deployment remove Echo')).code).toBe(0);
});

test("--version is Gatehouse's own before a command, and a deployment's after one", async () => {
  expect((await run('--version')).stdout).toBe(`${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`);
  expect(JSON.parse((await run('deployment add Third --runtime echo --version 3.0.0 --json')).stdout).version).toBe(
    '3.0.0',
  );
});

test('openai, whose failed turn ends a script', async () => {
  const model = await startModel();
  model.script.push(says('Noted.'), says('It is ', 'green.'), (_, response) => sendJson(response, {}, 500));
  writeFileSync(join(directory, 'key'), 'sk-example\r\n');
  expect(await shell('openai.sh', { MODEL_URL: `${model.origin}/v1`, MODEL_KEY_FILE: join(directory, 'key') })).toMatch(
    /\nNoted.\nIt is green.\n$/,
  );
  expect([model.calls[1].json.messages.length, model.calls[1].headers.authorization]).toEqual([4, 'Bearer sk-example']);
  expect(await run('call Assistant', 'one\ntwo\n')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('HTTP 500'),
  });
  expect(model.calls).toHaveLength(3);
});

test('a service, with a tool; and a conversation line by line with that tool itself', async () => {
  const [remote, admin] = [await anotherServer(), apiClient(env.GATEHOUSE_URL, token, 'default/default')];
  remote.card.capabilities.streaming = false;
  remote.onCall = (_, response) =>
    sendJson(response, { result: { message: { role: 'ROLE_AGENT', contextId: 'c', parts: [{ text: 'Rain.' }] } } });
  await admin.newAgent((await admin.get('/folders')).body.items[0].key, {
    slug: 'weather',
    agentCardUrl: remote.cardUrl,
  });
  await run('deployment add Greeter --runtime service --runtime-name greeter --tools weather');
  expect((await run('call Greeter', 'Hi\r\n\r\nWell?')).stdout).toBe(
    'Hello, admin. This is message 1. Rain.\nHello, admin. This is message 3. Rain.\n',
  );
  expect((await run('deployment allow Greeter')).stdout).toContain('may call weather');

  expect((await run('call weather', 'Today?\nTomorrow?\n')).stdout).toBe('Rain.\nRain.\n');
  expect(remote.calls.slice(-2).map(({ json }) => json.params.message.contextId)).toEqual([undefined, 'c']);
});

test('a function, and lines that are not UTF-8', async () => {
  await run('deployment add Counter --runtime function --runtime-name counter');
  expect(await run('call Counter', Buffer.from('café\n', 'latin1'))).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('not UTF-8'),
  });
  expect((await run('call Counter', 'one two\nthree\n')).stdout).toMatch(
    /You have written 3 words so far.\n{"words":3}\n$/,
  );
});
