import { expect, onTestFinished, test, vi } from 'vitest';
import { call, codeOf } from '../support/a2a.js';
import { embedGateway } from '../support/embedded-gateway.js';
import { startMockAgent } from '../support/mock-agent.js';

const bug = () => JSON.parse('');

test.each([
  ['sending the request', { upstream: { send: bug } }],
  ['looking up owners', { taskOwners: { settle: bug } }],
  ['reading their answer', { taskOwners: { settle: async () => undefined } }],
])('a bug in %s ends that call with a 500, and is logged', async (_, adapters) => {
  const upstream = await startMockAgent();
  onTestFinished(() => upstream.stop());
  const log = { info() {}, warn() {}, error: vi.fn() };
  const { admin, folder } = await embedGateway({ allowPrivate: upstream.host }, { ...adapters, log });
  const agent = await admin.newAgent(folder, { agentCardJson: upstream.card });

  // The first call waits for the agent's routes, and the second does not.
  for (const count of [1, 2]) {
    const reply = await call(agent.a2aUrl, admin.token);
    expect([reply.status, codeOf(reply)]).toEqual([500, 'INTERNAL_ERROR']);
    expect(log.error).toHaveBeenCalledTimes(count);
  }
  expect((await admin.get('/status')).body.openCalls).toBe(0);
});
