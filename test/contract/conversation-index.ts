import { expect, test } from 'vitest';

const row = (taskId, updatedAt, more = {}) => ({
  taskId,
  deploymentId: 'd',
  ownerId: 'o',
  startedAt: 1_800_000_000_000,
  state: 'input-required',
  updatedAt,
  ...more,
});
const OWN = { deploymentId: 'd', ownerId: 'o' };

/** What every list of conversations must do. `open` gives an empty one. */
export function conversationIndexContract(open) {
  const filled = async (...rows) => {
    const index = await open();
    await index.apply(rows);
    return Object.assign(index, {
      ids: async (query = {}, ...page) =>
        (await index.list({ ...OWN, ...query }, ...(page.length ? page : [10]))).map(({ taskId }) => taskId),
    });
  };

  test("it lists one owner's with one deployment, the last to change first, in pages", async () => {
    const index = await filled(
      row('a', 2),
      row('b', 2),
      row('c', 1),
      row('x', 3, { ownerId: 'p' }),
      row('y', 3, { deploymentId: 'e' }),
    );
    expect(await index.list(OWN, 1)).toEqual([row('b', 2)]);
    expect([await index.ids({}, 5, { updatedAt: 2, taskId: 'b' }), await index.count(OWN)]).toEqual([['a', 'c'], 3]);
    expect([await index.ids({ since: 2 }), await index.ids({ taskIds: ['c', 'x'] })]).toEqual([['b', 'a'], ['c']]);
  });

  test('news changes a row, and can be applied twice', async () => {
    const index = await filled(row('a', 1), row('b', 2));
    const news = [
      { taskId: 'a', state: 'canceled', updatedAt: 3 },
      row('c', 4),
      { taskId: 'unknown', state: 'failed', updatedAt: 5 },
    ];
    for (const again of [news, news]) await index.apply(again);
    expect(await index.list(OWN, 10)).toEqual([row('c', 4), row('a', 3, { state: 'canceled' }), row('b', 2)]);
  });

  test('one that says it is working has failed, unless it is running', async () => {
    const index = await filled(
      row('a', 1, { state: 'working' }),
      row('b', 2, { state: 'working' }),
      row('c', 3, { state: 'failed' }),
    );
    const inState = (is, running) => index.ids({ state: { is, running } });
    expect([await inState('working', ['a']), await inState('failed', ['a']), await inState('working', [])]).toEqual([
      ['a'],
      ['c', 'b'],
      [],
    ]);
  });

  test('it finds those to be erased, which are not listed, until they are forgotten', async () => {
    const index = await filled(
      row('a', 0, { state: 'erased' }),
      row('b', 5, { startedAt: 1 }),
      row('x', 9, { ownerId: 'p', startedAt: 1 }),
      row('y', 9, { deploymentId: 'e' }),
    );
    const find = async (doomed) => (await index.find(doomed, 10)).toSorted();
    expect([await index.ids(), await find({ updatedBefore: 1 }), await find({ updatedBefore: 9 })]).toEqual([
      ['b'],
      ['a'],
      ['a', 'b'],
    ]);
    expect(await find({ deploymentId: 'd', owner: { id: 'o', startedBy: 1 } })).toEqual(['b']);
    await index.forget(['a', 'x']);
    expect(await find({ deploymentId: 'd' })).toEqual(['b']);
  });
}
