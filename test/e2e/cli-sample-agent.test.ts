import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ClientFactory as ClientFactory03 } from 'a2a-v03/client';
import { Message, TaskState } from 'a2a-v1';
import { ClientFactory } from 'a2a-v1/client';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startSampleAgent } from '../../src/infrastructure/demo/sample-agent.js';
import { SampleTasks } from '../../src/infrastructure/demo/sample-tasks.js';
import { commandLine } from '../adapters/cli/harness.js';
import { call, rpc, sendMessage } from '../support/a2a.js';
import { BIN, cleanEnv, startGateway } from '../support/gateway.js';

const ANSWER = 'Hello from the sample agent. You said: hi';

let gateway, child, url, keyless, cli;
beforeAll(async () => {
  child = spawn(process.execPath, [BIN, 'sample-agent', '--port', '0'], {
    env: { ...cleanEnv(), SAMPLE_AGENT_KEY: 's3cret' },
  });
  [, url] = /listening on (\S+)/.exec(String(await once(child.stdout, 'data')));
  [gateway, keyless] = await Promise.all([startGateway(), startSampleAgent(0, undefined)]);
  cli = commandLine(gateway.url, gateway.adminToken);
});
afterAll(() => Promise.all([child.kill(), keyless.close(), gateway.stop()]));

it('answers through the gateway in both versions, streamed and not, once it is given the key', async () => {
  const register = ['agent', 'add', '--slug', 'sample', '--card-url', url];
  expect(await cli.fails(register)).toContain('401');
  await cli.ok([...register, '--header', 'Authorization:Bearer s3cret']);
  for (const flags of ['1.0', '0.3', '1.0 --no-stream', '0.3 --no-stream']) {
    expect(await cli.ok(`call sample hi --a2a-version ${flags}`)).toBe(`${ANSWER}\n`);
  }
  expect((await cli.json('traces --agent sample')).map(({ method, outcome }) => `${method} ${outcome}`)).toEqual(
    ['message/send', 'SendMessage', 'message/stream', 'SendStreamingMessage'].map((method) => `${method} OK`),
  );
});

it('is understood by both official clients', async () => {
  const old = await new ClientFactory03().createFromUrl(keyless.url);
  expect((await old.sendMessage(sendMessage('0.3').params)).artifacts[0].parts[0].text).toBe(ANSWER);

  const client = await new ClientFactory().createFromUrl(keyless.url);
  const events = [];
  const message = Message.fromJSON(sendMessage('1.0').params.message);
  for await (const { payload } of client.sendMessageStream({ message })) events.push(payload.value);
  expect(events.flatMap((event) => event.artifact?.parts[0].content.value ?? []).join('')).toBe(ANSWER);
  expect((await client.getTask({ id: events[0].id })).status.state).toBe(TaskState.TASK_STATE_COMPLETED);
});

it('cancels a task under way, once', async () => {
  const send = async (method, params) => (await call(url, 's3cret', rpc(method, params))).body;
  const { message } = sendMessage('0.3', { parts: [{ kind: 'text', text: 'word '.repeat(100) }] }).params;
  const { id } = (await send('message/send', { message, configuration: { blocking: false } })).result;
  expect((await send('CancelTask', { id })).result.status.state).toBe('TASK_STATE_CANCELED');
  expect((await send('tasks/get', { id })).result.status.state).toBe('canceled');
  expect((await send('tasks/cancel', { id })).error.code).toBe(-32002);
  expect((await send('tasks/get', { id: 'other' })).error.code).toBe(-32001);
});

it('refuses what is not JSON, or is too large', async () => {
  expect((await call(url, 's3cret', '{')).body.error.code).toBe(-32700);
  expect((await call(url, 's3cret', ' '.repeat(70_000))).status).toBe(413);
});

it('forgets its oldest task when it is full', () => {
  const tasks = new SampleTasks(2);
  const started = ['a', 'b', 'c'].map((text) => tasks.start(undefined, text));
  expect(started.map(({ id }) => tasks.get(id)?.state)).toEqual([undefined, 'working', 'working']);
});

it('says so when its port is taken', async () => {
  expect(await cli.fails(`sample-agent --port ${new URL(url).port}`)).toContain('is in use');
});
