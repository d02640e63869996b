import { rmSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runGateway } from '../../src/infrastructure/gateway.js';
import { readSettings } from '../../src/infrastructure/settings/settings.js';
import { openCall, sseEvent } from '../support/a2a.js';
import { apiClient } from '../support/api.js';
import { getTask, resultOf, SSE } from '../support/call-bed.js';
import { scratchDirectory } from '../support/gateway.js';
import { startMockAgent } from '../support/mock-agent.js';
import { readerOf } from '../support/wire.js';

// A store that takes its time and then fails shows whether the gateway waits for it before it lets an id through.
const taskOwners = {
  async settle() {
    await nextTurn();
    throw new Error('The disk has gone');
  },
};
const [dataDir, token] = [scratchDirectory(), 't'.repeat(32)];
let gateway, upstream, agent;

beforeAll(async () => {
  const flags = { port: '0', dataDir, allowPrivate: '127.0.0.1/32', shutdownGrace: '0s' };
  const settings = readSettings(flags, { GATEHOUSE_ADMIN_TOKEN: token });
  gateway = await runGateway({ settings, adapters: { taskOwners, log: { info() {}, warn() {}, error() {} } } });
  upstream = await startMockAgent();
  const admin = apiClient(gateway.url, token, 'default/default');
  agent = await admin.newAgent(await admin.newFolder(), { agentCardJson: upstream.card });
});
afterAll(async () => {
  await Promise.all([gateway.close(), upstream.stop()]);
  rmSync(dataDir, { recursive: true });
});

const task = { id: 'unrecorded' };
const large = { metadata: 'x'.repeat(2_000_000), ...task };

test.each([
  ['a reply', {}, JSON.stringify(resultOf(task))],
  ['a large reply', {}, JSON.stringify(resultOf(large))],
  ['an event', SSE, sseEvent(task)],
  ['a large event', SSE, sseEvent(large)],
  ['a last event that lacks its blank line', SSE, sseEvent(task).trim()],
])('the caller does not get %s until its task has an owner', async (_, headers, body) => {
  upstream.onCall = (_, response) => response.writeHead(200, headers).end(body);
  const response = await openCall(agent.a2aUrl, token);
  const { text, isComplete } = await readerOf(response).rest();
  expect(text.slice(-1000)).not.toContain(task.id);
  expect(isComplete).toBe(response.status === 503);
});

test('a request whose task cannot be checked is not forwarded', async () => {
  upstream.calls.length = 0;
  const { status, headers } = await openCall(agent.a2aUrl, token, getTask('any'));
  expect([status, headers.has('retry-after'), upstream.calls]).toEqual([503, true, []]);
});
