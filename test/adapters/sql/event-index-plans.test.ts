import { SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { builderFor } from '../../../src/adapters/sql/database.js';
import { eventIndexTable } from '../../../src/adapters/sql/event-index-table.js';
import { SqlFollowerStore } from '../../../src/adapters/sql/sql-follower-store.js';

const COLUMNS = { folderKey: 'folder_key', actorId: 'actor_id', type: 'type', subjectId: 'subject_id' };

test('every mix of filters is answered from one index, in its order, with nothing to sort', async () => {
  const database = new Sqlite(':memory:');
  database.exec(eventIndexTable({ integer: 'INTEGER', key: 'TEXT' }));
  const builder = builderFor({
    createAdapter: () => new SqliteAdapter(),
    createIntrospector: (each) => new SqliteIntrospector(each),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  });
  let plan;
  async function read(query) {
    const { sql, parameters } = query.compile();
    plan = database
      .prepare(`EXPLAIN QUERY PLAN ${sql}`)
      .all([...parameters])
      .map(({ detail }) => detail);
    return [];
  }
  const store = new SqlFollowerStore({ builder, read });

  for (let mix = 0; mix < 32; mix++) {
    const given = Object.keys(COLUMNS).filter((_, bit) => mix & (1 << bit));
    const filters = Object.fromEntries(given.map((name) => [name, 'x']));
    await store.find({ tenantId: 't', ...filters, newestFirst: mix >= 16, limit: 10 });
    expect(plan).toEqual([expect.stringMatching(/^SEARCH .*at.*>.* AND .*at.*</)]);
    for (const name of filters.subjectId ? ['subjectId'] : given) expect(plan[0]).toContain(`${COLUMNS[name]}=?`);
  }
});
