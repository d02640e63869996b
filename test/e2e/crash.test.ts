import { afterAll, beforeAll, expect, test } from 'vitest';
import { call, codeOf, rpc } from '../support/a2a.js';
import { startGateway } from '../support/gateway.js';
import { startMockAgent } from '../support/mock-agent.js';

let gateway, upstream;
beforeAll(async () => ([gateway, upstream] = await Promise.all([startGateway(), startMockAgent()])));
afterAll(() => Promise.all([gateway.stop(), upstream.stop()]));

test('after kill -9 in the middle of concurrent changes, every acknowledged one is there', async () => {
  const { admin } = gateway;
  const folder = await admin.newFolder();
  const alice = await admin.newUser(folder);
  const register = (key) =>
    admin.newAgent(folder, { agentCardJson: upstream.card, headers: [{ name: 'X-Key', value: key }] });
  const target = await register('key');

  // Each makes one change, and returns the check that it has lasted.
  const changes = [
    async (n) => {
      const agent = await register(`key-${n}`);
      return async () => {
        await call(agent.a2aUrl, alice.token);
        expect(upstream.calls.at(-1).headers['x-key']).toBe(`key-${n}`);
      };
    },
    async () => {
      const user = await admin.newUser(folder);
      return async () => expect((await call(target.a2aUrl, user.token)).status).toBe(200);
    },
    async () => {
      const user = await admin.newUser();
      expect((await admin.delete(`/users/${user.id}/tokens/${user.tokenId}`)).status).toBe(204);
      return async () => expect(codeOf(await user.get('/me'))).toBe('TOKEN_INVALID');
    },
    async (n) => {
      const { revision } = (await admin.patch(target.path, { description: `edit ${n}` })).body;
      return async () => expect((await admin.get(target.path)).body.revision).toBeGreaterThanOrEqual(revision);
    },
    async () => {
      const { id } = (await call(target.a2aUrl, alice.token)).body.result;
      return async () =>
        expect((await call(target.a2aUrl, alice.token, rpc('tasks/get', { id }))).body.result.id).toBe(id);
    },
  ];

  const checks = [];
  let made = 0;
  for (const killAt of [40, 95, 170]) {
    let killing;
    const keepChanging = async (change) => {
      while (!killing) {
        try {
          checks.push(await change(made++));
        } catch (error) {
          if (!killing) throw error;
        }
        if (checks.length >= killAt) killing ??= gateway.kill();
      }
    };
    await Promise.all([...changes, ...changes, ...changes].map(keepChanging));
    await killing;
    await gateway.start();
  }

  expect(made).toBeGreaterThan(checks.length);
  for (const check of checks) await check();
});
