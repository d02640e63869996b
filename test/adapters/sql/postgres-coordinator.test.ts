import { expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../../src/adapters/sql/postgres/postgres-backend.js';
import { SqlSealedStore } from '../../../src/adapters/sql/sql-sealed-store.js';
import { eventually } from '../../support/call-bed.js';
import { newDatabase, query, withPostgres } from '../../support/postgres.js';

async function twoNodes() {
  const { url, drop } = await newDatabase();
  onTestFinished(drop);
  const open = async () => {
    const backend = await openPostgres(url, 'the database', 'change', { isNode: true });
    onTestFinished(() => backend.close());
    return Object.assign(backend.coordinator, { sealed: new SqlSealedStore(await backend.log()) });
  };
  const [one, other] = await Promise.all([open(), open()]);
  return { url, one, other };
}

withPostgres("PostgreSQL's coordinator", () => {
  test('runs the work of one name on one node at a time, also after work that throws', async () => {
    const { one, other } = await twoNodes();
    let [inside, most] = [0, 0];
    const work = async () => {
      most = Math.max(most, ++inside);
      await new Promise((resolve) => setTimeout(resolve, 10));
      inside--;
      throw new Error('done');
    };
    const outcomes = await Promise.allSettled([one, other, one, other].map((node) => node.inTurn('follower', work)));
    expect([most, outcomes.map(({ reason }) => reason.message)]).toEqual([1, Array(4).fill('done')]);
    expect(await one.inTurn('follower', () => other.inTurn('configuration', async () => 'both'))).toBe('both');
  });

  test('refuses the writes of a node that has lost its turn, until that work has ended', async () => {
    const { url, one, other } = await twoNodes();
    const write = (name) => one.sealed.swapSlot(name, undefined, Buffer.from('x'));
    await one.inTurn('follower', async () => {
      expect(await write('in turn')).toBe('swapped');
      await query(
        url,
        `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE state = 'idle in transaction' AND datname = current_database()`,
      );
      await other.inTurn('follower', () => expect(write('too late')).rejects.toThrow('lost its turn'));
    });
    expect(await write('too late')).toBe('swapped');
  });

  test("a lease is its holder's until it is released or lapses", async () => {
    const { one, other } = await twoNodes();
    expect([
      await one.take('a/1', 'one', 60_000),
      await other.take('a/1', 'other', 60_000),
      await one.take('a/1', 'one', 60_000),
    ]).toEqual([true, false, true]);
    await other.release('a/1', 'other');
    await other.take('b/1', 'other', 60_000);
    expect(await other.holders('a/')).toEqual(['one']);
    await one.release('a/1', 'one');
    expect(await other.take('a/1', 'other', 1)).toBe(true);
    await eventually(() => one.holders('a/')).toEqual([]);
    expect(await one.take('a/1', 'one', 60_000)).toBe(true);
  });
});
