import type { FollowerStore, IndexEntry, IndexQuery } from '../../../application/ports/follower-store.js';
import { same, testsOf, times, type Open, type Test } from './suite.js';

const entry = (sequence: number, fields: Partial<IndexEntry> = {}): IndexEntry => ({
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

const FILTERS: Partial<IndexQuery>[] = [
  {},
  { type: 'T1' },
  { actorId: 'a2', subjectId: 's0' },
  { folderKey: 'f1' },
  { folderKey: 'f0', actorId: 'a1', type: 'T0' },
  { folderKey: 'f1', subjectId: 's3' },
  { from: 10, to: 20 },
  { type: 'none' },
];

/** What every FollowerStore must do. */
export function followerStoreContract(test: Test, open: Open<FollowerStore>): void {
  const it = testsOf(test, open);

  it('the bookmark moves only forward, and a checkpoint is stored only with it', async (store) => {
    same(await store.bookmark(), undefined);
    const texts = ['a', 'b', 'c'];
    const outcomes = await Promise.all(texts.map((text) => store.advance({ turn: 1, text }, `signed ${text}`)));
    same(outcomes.toSorted(), ['advanced', 'conflict', 'conflict']);
    const winner = texts[outcomes.indexOf('advanced')] ?? '';
    same(await store.bookmark(), { turn: 1, text: winner });

    await store.advance({ turn: 2, text: 'unsigned' });
    await store.advance({ turn: 3, text: 'last' }, 'signed last');
    const first = { turn: 1, text: `signed ${winner}` };
    const last = { turn: 3, text: 'signed last' };
    same([await store.checkpoints(0, 10), await store.checkpoints(1, 10)], [[first, last], [last]]);
    await store.dropCheckpoints(2);
    same(await store.checkpoints(0, 10), [first]);
  });

  it('entries replace whatever stood at and after their place', async (store) => {
    await store.index(times(4500, (n) => entry(n + 1)));
    same(await store.entries(4498, 10), [entry(4499), entry(4500)]);
    await store.index([]);
    await store.index([entry(2, { type: 'Replaced' })]);
    same(await store.entries(0, 10), [entry(1), entry(2, { type: 'Replaced' })]);
  });

  it('each filter finds exactly its entries, page after page, from either end', async (store) => {
    const entries = times(300, (n) =>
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
    for (const filter of FILTERS) {
      const { from = 0, to = Infinity, ...fields } = filter;
      const wanted = Object.entries({ ...fields, tenantId: 'tenant' }) as [keyof IndexEntry, string][];
      const expected = entries.filter(
        (each) => each.at >= from && each.at < to && wanted.every(([name, value]) => each[name] === value),
      );
      for (const newestFirst of [false, true]) {
        const found: IndexEntry[] = [];
        while (found.length <= entries.length) {
          const page = await store.find({ tenantId: 'tenant', ...filter, newestFirst, after: found.at(-1), limit: 7 });
          if (page.length === 0) break;
          found.push(...page);
        }
        same(found, newestFirst ? expected.toReversed() : expected, filter);
      }
    }
  });
}
