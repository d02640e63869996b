import { expect, test } from 'vitest';

const entry = (sequence, fields = {}) => ({
  sequence,
  tenantId: 'tenant',
  folderKey: '',
  stream: 'stream',
  revision: sequence,
  type: 'Happened',
  at: 1_800_000_000_000 + sequence,
  actorId: '',
  subjectId: 'subject',
  ...fields,
});

/** What every FollowerStore must do. `open` gives an empty one. */
export function followerStoreContract(open) {
  test('the bookmark moves only forward, and a checkpoint is stored only with it', async () => {
    const store = await open();
    expect(await store.bookmark()).toBeUndefined();
    const outcomes = await Promise.all(
      ['a', 'b', 'c'].map((text) => store.advance({ turn: 1, text }, `signed ${text}`)),
    );
    expect(outcomes.toSorted()).toEqual(['advanced', 'conflict', 'conflict']);
    const winner = 'abc'[outcomes.indexOf('advanced')];
    expect(await store.bookmark()).toEqual({ turn: 1, text: winner });

    await store.advance({ turn: 2, text: 'unsigned' });
    await store.advance({ turn: 3, text: 'last' }, 'signed last');
    expect(await store.checkpoints(0, 10)).toEqual([
      { turn: 1, text: `signed ${winner}` },
      { turn: 3, text: 'signed last' },
    ]);
    expect(await store.checkpoints(1, 10)).toHaveLength(1);
    await store.dropCheckpoints(2);
    expect((await store.checkpoints(0, 10)).map(({ turn }) => turn)).toEqual([1]);
  });

  test('entries replace whatever stood at and after their place', async () => {
    const store = await open();
    await store.index(Array.from({ length: 4500 }, (_, n) => entry(n + 1)));
    expect(await store.entries(4498, 10)).toEqual([entry(4499), entry(4500)]);
    await store.index([]);
    await store.index([entry(2, { type: 'Replaced' })]);
    expect(await store.entries(0, 10)).toEqual([entry(1), entry(2, { type: 'Replaced' })]);
  });

  test('each filter finds exactly its entries, page after page, from either end', async () => {
    const store = await open();
    const entries = Array.from({ length: 300 }, (_, n) =>
      entry(n + 1, {
        tenantId: n % 7 ? 'tenant' : 'other',
        folderKey: `f${(n % 11) % 2}`,
        type: `T${n % 2}`,
        actorId: `a${n % 3}`,
        subjectId: `s${n % 5}`,
        at: n >> 2,
      }),
    );
    await store.index(entries);
    for (const filter of [
      {},
      { type: 'T1' },
      { actorId: 'a2', subjectId: 's0' },
      { folderKey: 'f1' },
      { folderKey: 'f0', actorId: 'a1', type: 'T0' },
      { folderKey: 'f1', subjectId: 's3' },
      { from: 10, to: 20 },
      { type: 'none' },
    ]) {
      const { from = 0, to = Infinity, ...fields } = filter;
      const wanted = Object.entries({ ...fields, tenantId: 'tenant' });
      const expected = entries.filter(
        (each) => each.at >= from && each.at < to && wanted.every(([name, value]) => each[name] === value),
      );
      for (const newestFirst of [false, true]) {
        const found = [];
        for (let page; page?.length !== 0; found.push(...page)) {
          page = await store.find({ tenantId: 'tenant', ...filter, newestFirst, after: found.at(-1), limit: 7 });
        }
        expect(found).toEqual(newestFirst ? expected.toReversed() : expected);
      }
    }
  });
}
