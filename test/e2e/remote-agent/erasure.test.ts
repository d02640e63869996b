import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { useScene } from '../../support/scene.js';

const scene = useScene();

function inStore(sql, ...parameters) {
  const database = new Sqlite(join(scene.gateway.dataDir, 'events.db'));
  const [[first]] = database.prepare(sql).raw().all(parameters);
  database.close();
  return first;
}

const valuesOf = (kind, { id }) => inStore('SELECT count(*) FROM sealed_values WHERE owner = ?', `agent-${kind}-${id}`);

test("removing an agent erases its secrets, past ones too, and keeps its cards and other agents' secrets", async () => {
  const headers = (value) => [{ name: 'X-Key', value }];
  const agent = await scene.newAgent({ agentCardUrl: `${scene.upstream.cardUrl}?code=1`, headers: headers('old') });
  const other = await scene.newAgent({ headers: headers('other') });
  await scene.admin.patch(agent.path, { headers: headers('new') });
  expect(valuesOf('secrets', agent)).toBe(3);

  expect((await scene.admin.delete(agent.path)).status).toBe(204);
  expect([valuesOf('secrets', agent), valuesOf('cards', agent), valuesOf('secrets', other)]).toEqual([0, 1, 1]);
});

test('a start finishes an erasure that a crash cut short', async () => {
  const agent = await scene.newAgent();
  await scene.admin.delete(agent.path);
  await scene.gateway.kill();
  inStore(`INSERT INTO sealed_values VALUES ('left-over', ?, x'00') RETURNING id`, `agent-secrets-${agent.id}`);
  expect(valuesOf('secrets', agent)).toBe(1);

  await scene.gateway.start();
  expect(valuesOf('secrets', agent)).toBe(0);
});
