import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { commandLine } from '../adapters/cli/harness.js';
import { sseEvent } from '../support/a2a.js';
import { BIN, cleanEnv, startGateway } from '../support/gateway.js';
import { cardFor, sendJson, startMockAgent } from '../support/mock-agent.js';

let gateway, mock, cli, env, ids;
beforeAll(async () => {
  [gateway, mock] = await Promise.all([startGateway(), startMockAgent()]);
  const folder = await gateway.admin.newFolder();
  const plain = { ...cardFor(mock.origin, ['0.3']), capabilities: {} };
  const both = structuredClone(mock.card);
  both.supportedInterfaces[0].tenant = 'blue';
  await gateway.admin.newAgent(folder, { slug: 'both', agentCardJson: both });
  await gateway.admin.newAgent(folder, { slug: 'plain', agentCardJson: plain });
  const { token } = await gateway.admin.newUser(folder, ['Automation User']);
  env = { GATEHOUSE_URL: gateway.url, GATEHOUSE_TOKEN: token, GATEHOUSE_FOLDER: folder };
  cli = commandLine(gateway.url, token, env);
});
beforeEach(() => void (ids = { taskId: randomUUID(), contextId: randomUUID() }));
afterAll(() => Promise.all([gateway.stop(), mock.stop()]));

const said = (text) => text && { messageId: text, role: 'ROLE_AGENT', parts: [{ text }] };
const statusOf = (state, text?) => ({ state: `TASK_STATE_${state}`, message: said(text) });
const task = (state, text?, more?) => ({
  task: { id: ids.taskId, contextId: ids.contextId, status: statusOf(state, text), ...more },
});
const status = (state, text?) => ({ statusUpdate: { ...ids, status: statusOf(state, text) } });
const artifact = (text) => ({ artifactId: 'a', parts: [{ text }] });
const chunk = (text, append = false) => ({ artifactUpdate: { ...ids, artifact: artifact(text), append } });

function streams(results, end = (response) => response.end()) {
  mock.onCall = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write(results.map((result) => sseEvent(result)).join(''), () => end(response));
}
const answers = (...outcomes) => {
  mock.onCall = (_, response) => sendJson(response, { jsonrpc: '2.0', id: 1, ...outcomes.shift() });
};

it('streams in the best version, printing each piece before the next is sent', async () => {
  let upstream;
  streams([task('WORKING'), chunk('It will ')], (response) => (upstream = response));
  const child = spawn(process.execPath, [BIN, 'call', 'both', 'Rain?'], { env: { ...cleanEnv(), ...env } });
  let stdout = '';
  child.stdout.on('data', (text) => (stdout += text));
  await once(child.stdout, 'data');
  expect(stdout).toBe('It will ');

  const whole = task('COMPLETED', undefined, { artifacts: [artifact('It will rain.')] });
  upstream.end(sseEvent(chunk('rain.', true)) + sseEvent(whole));
  expect([(await once(child, 'close'))[0], stdout]).toEqual([0, 'It will rain.\n']);
  expect(mock.calls.at(-1).json).toMatchObject({
    method: 'SendStreamingMessage',
    params: { tenant: 'blue', message: { role: 'ROLE_USER', parts: [{ text: 'Rain?' }] } },
  });
});

it('sends a plain 0.3 request where that is all there is, and shows every kind of part safely', async () => {
  const parts = [
    { kind: 'text', text: 'Look\x1b]0;x\x07' },
    { kind: 'data', data: { mm: 3 } },
    { kind: 'file', file: { name: 'map.png', mimeType: 'image/png', bytes: 'AA==' } },
  ];
  answers({ result: { kind: 'message', messageId: 'm', role: 'agent', parts } });
  expect(await cli.ok('call plain -', { input: 'From stdin' })).toBe(
    'Look�]0;x�\n{"mm":3}\n[file: map.png, image/png, content not shown]\n',
  );
  expect(mock.calls.at(-1).json).toMatchObject({
    method: 'message/send',
    params: { message: { kind: 'message', parts: [{ kind: 'text', text: 'From stdin' }] } },
  });
  expect(await cli.fails('call plain hi --a2a-version 1.0')).toContain('offers A2A 0.3 only');
});

it('polls a task that the agent did not wait for', async () => {
  const done = task('COMPLETED', undefined, { artifacts: [artifact('Whole')] }).task;
  answers({ result: task('WORKING', undefined, { artifacts: [artifact('Wh')] }) }, { result: done });
  expect(await cli.ok('call both hi --no-stream')).toBe('Whole\n');
  expect(mock.calls.at(-1).json).toMatchObject({ method: 'GetTask', params: { id: ids.taskId } });
});

it('says how to answer a waiting task, even if its stream stays open, and does not repeat the question', async () => {
  streams([task('WORKING'), status('INPUT_REQUIRED', 'Where?')], () => {});
  const { code, stdout, stderr } = await cli.run('call both Rain?');
  expect([code, stdout]).toEqual([0, 'Where?\n']);

  streams([task('INPUT_REQUIRED', 'Where?'), status('COMPLETED', 'Yes')]);
  expect(await cli.ok(`call both Oslo ${/--task.*/.exec(stderr)[0]}`)).toBe('Yes\n');
  expect(mock.calls.at(-1).json.params.message).toMatchObject(ids);
});

it('prints one result a line with --json', async () => {
  const results = [task('WORKING'), chunk('a\x9b'), status('COMPLETED')];
  streams(results);
  const lines = (await cli.ok('call both hi --json')).trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toEqual(results);
});

it.each([
  ['a failed task', () => streams([task('WORKING'), status('FAILED', 'No\nsky')]), "The agent's task failed: No sky"],
  ['a rejected task', () => streams([task('REJECTED')]), 'task was rejected'],
  ['an error', () => answers({ error: { code: -32005, message: 'No\x1b text' } }), 'No� text (JSON-RPC -32005'],
  [
    'a stream that breaks',
    () => streams([task('WORKING'), chunk('It')], (response) => response.destroy()),
    'broke off',
  ],
  ['a stream that ends early', () => streams([task('WORKING')]), 'ended before it was complete'],
  ['a refused key', () => (mock.onCall = (_, response) => response.writeHead(401).end()), 'AGENT_REJECTED_CREDENTIAL'],
])('fails on %s, naming a trace that exists', async (_, arrange, cause) => {
  arrange();
  const line = await cli.fails('call both hi');
  expect(line).toContain(cause);
  const { body } = await gateway.admin.get(`/traces?traceId=${/trace (\w{32})/.exec(line)[1]}`);
  expect(body.items).toMatchObject([{ agentSlug: 'both' }]);
});

it('names an unknown agent as the cause', async () => {
  expect(await cli.fails('call nobody hi')).toContain('no agent with that slug');
});
