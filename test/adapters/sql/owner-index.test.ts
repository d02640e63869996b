import { cpSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { OWNER_MIGRATIONS, OwnerIndex } from '../../../src/adapters/sql/sqlite/owner-index.js';
import { SqlTaskOwners } from '../../../src/adapters/sql/owners/sql-task-owners.js';
import { readOwners } from '../../../src/adapters/sql/sqlite/read-owners.js';
import { SqliteDatabase } from '../../../src/adapters/sql/sqlite/sqlite-database.js';
import { space, task } from '../../../src/infrastructure/testing/contracts/samples.js';
import { taskOwnersContract } from '../../../src/infrastructure/testing/index.js';
import { scratchFile } from '../../support/scratch-file.js';

const ROWS_PER_SLICE = 4;

function open(path = scratchFile('tasks.db')) {
  const owners = new SqlTaskOwners(new OwnerIndex(path, 'installation', ROWS_PER_SLICE));
  onTestFinished(() => owners.close());
  return owners;
}

taskOwnersContract(
  test,
  () => new SqlTaskOwners(new OwnerIndex(scratchFile('tasks.db'), 'installation', ROWS_PER_SLICE)),
);

test('every claim is in the files once it is acknowledged, whether it has been indexed yet or not', async () => {
  const path = scratchFile('tasks.db');
  const owners = open(path);
  const claimed = [];
  for (let turn = 1; turn <= 400; turn++) {
    const ids = [task(`first-${turn}`, true), task(`second-${turn}`, true), task(`third-${turn}`, true)];
    await owners.settle(space(), 'alice', ids);
    claimed.push(...ids);
    if (turn % 57 !== 0) continue;

    // A copy of the files is what a killed process would have left.
    const copy = scratchFile('tasks.db');
    cpSync(dirname(path), dirname(copy), { recursive: true });
    const exported = [];
    const twin = scratchFile('tasks.db');
    cpSync(dirname(copy), dirname(twin), { recursive: true });
    const file = new SqliteDatabase({ path: twin, migrations: OWNER_MIGRATIONS, readOnly: true });
    for await (const rows of readOwners(file)) exported.push(...rows);
    await file.close();
    expect([exported.length, new Set(exported.map(([key]) => key)).size]).toEqual([claimed.length, claimed.length]);

    for (const each of [owners, open(copy)]) {
      expect(new Set(await each.settle(space(), 'bob', claimed))).toEqual(new Set(['theirs']));
    }
  }
});

test('a file that was closed opens again in the same process', async () => {
  const path = scratchFile('tasks.db');
  const first = new SqlTaskOwners(new OwnerIndex(path, 'installation'));
  await first.settle(space(), 'alice', [task('t', true)]);
  await first.close();
  expect(await open(path).settle(space(), 'alice', [task('t')])).toEqual(['mine']);
});

test('a key is stored as the format says, so that a later version finds it', async () => {
  const index = new OwnerIndex(scratchFile('tasks.db'), 'installation');
  const owners = new SqlTaskOwners(index);
  await owners.settle(space(), 'alice', [task('t', true)]);
  expect(index.find(['bm1k7S0RzQeM'])).toEqual([['bm1k7S0RzQeM', 'https://a', 'alice']]);
  await owners.close();
});
