import { expect, onTestFinished, test } from 'vitest';
import { raw } from '../../../src/adapters/sql/database.js';
import { openPool } from '../../../src/adapters/sql/postgres/connection.js';
import { PostgresDatabase } from '../../../src/adapters/sql/postgres/postgres-database.js';
import { newDatabase, withPostgres } from '../../support/postgres.js';

async function withTable() {
  const { url, drop } = await newDatabase();
  const pool = openPool(url);
  onTestFinished(() => pool.end().then(drop));
  await pool.query('CREATE TABLE public.rows (n int PRIMARY KEY, batch xid8 DEFAULT pg_current_xact_id())');
  const database = new PostgresDatabase(pool);
  return {
    rows: () => database.read(raw('SELECT * FROM public.rows ORDER BY n')),
    writeAll: (...writes) => Promise.all(writes.map((each) => database.write(each).catch(({ code }) => code))),
  };
}

const add = (n) => raw('INSERT INTO public.rows VALUES ($1)', n);
const CONFLICT = { ...raw('DELETE FROM public.rows WHERE false'), mustChange: true };

withPostgres('writes that wait together', () => {
  test('share a transaction, in which a conflict undoes only its own write', async () => {
    const { rows, writeAll } = await withTable();
    const outcomes = await writeAll([add(1)], [add(2)], [add(3), CONFLICT], [CONFLICT, add(4)], [add(5)]);
    expect(outcomes).toEqual(['written', 'written', 'conflict', 'conflict', 'written']);
    const stored = await rows();
    expect(stored.map(({ n }) => n)).toEqual([1, 2, 5]);
    expect(stored[1].batch).toBe(stored[2].batch);
  });

  test('are not failed by a bad one among them', async () => {
    const { rows, writeAll } = await withTable();
    expect(await writeAll([add(1)], [add(2)], [add(3), add(1)], [add(4)])).toEqual([
      'written',
      'written',
      '23505',
      'written',
    ]);
    expect((await rows()).map(({ n }) => n)).toEqual([1, 2, 4]);
  });
});
