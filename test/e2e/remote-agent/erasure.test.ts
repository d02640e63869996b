import { expect, test } from 'vitest';
import { useScene } from '../../support/scene.js';

const scene = useScene();

const valuesOf = async (kind, { id }) =>
  (await scene.gateway.store.sql('SELECT id FROM sealed_values WHERE owner = $1', `agent-${kind}-${id}`)).length;

test("removing an agent erases its secrets, past ones too, and keeps its cards and other agents' secrets", async () => {
  const headers = (value) => [{ name: 'X-Key', value }];
  const agent = await scene.newAgent({ agentCardUrl: `${scene.upstream.cardUrl}?code=1`, headers: headers('old') });
  const other = await scene.newAgent({ headers: headers('other') });
  await scene.admin.patch(agent.path, { headers: headers('new') });
  expect(await valuesOf('secrets', agent)).toBe(3);

  expect((await scene.admin.delete(agent.path)).status).toBe(204);
  expect([await valuesOf('secrets', agent), await valuesOf('cards', agent), await valuesOf('secrets', other)]).toEqual([
    0, 1, 1,
  ]);
});

test('a start finishes an erasure that a crash cut short', async () => {
  const agent = await scene.newAgent();
  await scene.admin.delete(agent.path);
  await scene.gateway.kill();
  await scene.gateway.store.sql(
    `INSERT INTO sealed_values VALUES ('left-over', $1, $2)`,
    `agent-secrets-${agent.id}`,
    Buffer.from('x'),
  );
  expect(await valuesOf('secrets', agent)).toBe(1);

  await scene.gateway.start();
  expect(await valuesOf('secrets', agent)).toBe(0);
});
