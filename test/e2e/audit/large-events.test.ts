import { expect, test } from 'vitest';
import { useScene } from '../../support/scene.js';
import { exported } from './exports.js';

const scene = useScene();

test('a page of large changes ends early, also where only the values from before are large, and none is lost', async () => {
  const agent = await scene.newAgent();
  const words = Array.from({ length: 5000 }, (_, n) => `word${n}`);
  const guardrails = ['a', 'b', 'c'].map((name) => ({ name, check: 'words', action: 'log', words }));
  for (let round = 0; round < 4; round++) {
    await scene.admin.patch(agent.path, { guardrails });
    await scene.admin.patch(agent.path, { guardrails: [] });
  }

  const pages = [];
  for (let cursor = ''; cursor !== null;) {
    const { body } = await scene.admin.get(`${agent.path}/history?limit=1000${cursor}`);
    pages.push(body.items.map(({ revision }) => revision));
    cursor = body.nextCursor && `&cursor=${body.nextCursor}`;
  }
  expect(pages).toEqual([[1, 2], [3], [4], [5], [6], [7], [8], [9]]);
  expect((await exported(scene.gateway, scene.admin, `subjectId=${agent.id}`)).events).toHaveLength(9);
  expect((await scene.admin.get(`${agent.path}?revision=8`)).body.guardrails[0].words).toEqual(words);
  expect((await scene.admin.post('/audit/verify')).body.ok).toBe(true);
});
