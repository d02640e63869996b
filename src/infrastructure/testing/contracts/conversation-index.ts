import type {
  ConversationIndex,
  ConversationNews,
  ConversationQuery,
  ConversationRow,
  Doomed,
} from '../../../application/ports/conversation-index.js';
import type { TaskState } from '../../../domain/a2a/model.js';
import { same, testsOf, type Open, type Test } from './suite.js';

const OWN = { deploymentId: 'd', ownerId: 'o' };

const row = (taskId: string, updatedAt: number, more: Partial<ConversationRow> = {}): ConversationRow => ({
  taskId,
  ...OWN,
  startedAt: 1_800_000_000_000,
  state: 'input-required',
  updatedAt,
  ...more,
});

const idsIn = async (index: ConversationIndex, query: Partial<ConversationQuery> = {}, after?: ConversationRow) =>
  (await index.list({ ...OWN, ...query }, 10, after)).map(({ taskId }) => taskId);

/** What every list of conversations must do. */
export function conversationIndexContract(test: Test, open: Open<ConversationIndex>): void {
  const it = testsOf(test, open);

  it("it lists one owner's with one deployment, the last to change first, in pages", async (index) => {
    const others = [row('x', 3, { ownerId: 'p' }), row('y', 3, { deploymentId: 'e' })];
    await index.apply([row('a', 2), row('b', 2), row('c', 1), ...others]);
    same(await index.list(OWN, 1), [row('b', 2)]);
    same(await idsIn(index, {}, row('b', 2)), ['a', 'c']);
    same(await index.count(OWN), 3);
    same(await idsIn(index, { since: 2 }), ['b', 'a']);
    same(await idsIn(index, { taskIds: ['c', 'x'] }), ['c']);
  });

  it('news changes a row, and can be applied twice', async (index) => {
    await index.apply([row('a', 1), row('b', 2)]);
    const news: ConversationNews[] = [
      { taskId: 'a', state: 'canceled', updatedAt: 3 },
      row('c', 4),
      { taskId: 'unknown', state: 'failed', updatedAt: 5 },
    ];
    for (const again of [news, news]) await index.apply(again);
    same(await index.list(OWN, 10), [row('c', 4), row('a', 3, { state: 'canceled' }), row('b', 2)]);
  });

  it('one that says it is working has failed, unless it is running', async (index) => {
    const working = { state: 'working' } as const;
    await index.apply([row('a', 1, working), row('b', 2, working), row('c', 3, { state: 'failed' })]);
    const inState = (is: TaskState, running?: string[]) => idsIn(index, { state: { is, running } });
    same(await inState('working', ['a']), ['a']);
    same(await inState('failed', ['a']), ['c', 'b']);
    same(await inState('working', []), []);
    same([await inState('working'), await inState('failed')], [['b', 'a'], ['c']]);
  });

  it('it finds those to be erased, which are not listed, until they are forgotten', async (index) => {
    await index.apply([
      row('a', 0, { state: 'erased' }),
      row('b', 5, { startedAt: 1 }),
      row('x', 9, { ownerId: 'p', startedAt: 1 }),
      row('y', 9, { deploymentId: 'e' }),
    ]);
    const find = async (doomed: Doomed) => (await index.find(doomed, 10)).toSorted();
    same(await idsIn(index), ['b']);
    same(await find({ updatedBefore: 1 }), ['a']);
    same(await find({ updatedBefore: 9 }), ['a', 'b']);
    same(await find({ deploymentId: 'd', owner: { id: 'o', startedBy: 1 } }), ['b']);
    await index.forget(['a', 'x']);
    same(await find({ deploymentId: 'd' }), ['b']);
  });
}
