import { afterAll, beforeAll, expect, test } from 'vitest';
import { call, codeOf, fetchCard, rpc } from '../support/a2a.js';
import { startGateway } from '../support/gateway.js';
import { startMockAgent } from '../support/mock-agent.js';

let gateway, upstream;
beforeAll(async () => ([gateway, upstream] = await Promise.all([startGateway(), startMockAgent()])));
afterAll(() => Promise.all([gateway.stop(), upstream.stop()]));

test('an agent is registered, called with a key that its caller never sees, traced, and still there after a crash', async () => {
  const folder = await gateway.admin.newFolder();
  const [alice, bob] = [await gateway.admin.newUser(folder), await gateway.admin.newUser(folder)];
  const agent = await gateway.admin.newAgent(folder, {
    agentCardUrl: upstream.origin,
    headers: [{ name: 'Authorization', value: 'Bearer upstream-key' }],
  });

  const card = await fetchCard(agent.a2aCardUrl, alice.token);
  expect(card.body.url).toBe(agent.a2aUrl);
  expect(card.text).not.toContain(upstream.host);

  const { result: task } = (await call(agent.a2aUrl, alice.token)).body;
  expect(upstream.calls[0].headers.authorization).toBe('Bearer upstream-key');

  const { items } = (await gateway.admin.get(`/traces?agentId=${agent.id}`)).body;
  expect(items).toMatchObject([{ callerId: alice.id, agentRevision: 1, taskId: task.id, status: 200, outcome: 'OK' }]);

  await gateway.kill();
  await gateway.start();
  const get = rpc('tasks/get', { id: task.id });
  expect((await call(agent.a2aUrl, alice.token, get)).body.result.id).toBe(task.id);
  expect(codeOf(await call(agent.a2aUrl, bob.token, get))).toBe('TASK_NOT_FOUND');
  expect((await gateway.admin.get(`${agent.path}/history`)).body.items).toMatchObject([{ type: 'AgentRegistered' }]);
});
