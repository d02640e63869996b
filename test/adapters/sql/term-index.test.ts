import { expect, onTestFinished, test } from 'vitest';
import { openSqlite } from '../../../src/adapters/sql/sqlite/sqlite-backend.js';
import { newStore } from '../../support/stores.js';

test('a quiet gateway, whose blocks fill a segment before its terms do, loses none at the seams', async () => {
  const store = await newStore('sqlite');
  const backend = openSqlite(store.dataDir, 'change', 0);
  const table = await backend.traces('installation');
  onTestFinished(() => table.close().then(backend.close).then(store.drop));
  const [common, rare, count] = [2 ** 30 - 1, 0, 20_000];
  for (let first = 1; first <= count; first += 1000) {
    const termsOf = (id) => (id % 4000 === 1 ? [common, rare] : [common]);
    const block = (id) => ({ earliest: id, latest: id, rows: Buffer.from('[]'), terms: termsOf(id) });
    await table.insert(
      Array.from({ length: 1000 }, (_, n) => block(first + n)),
      [],
    );
  }
  const everywhere = { lowestId: 0, highestId: 1e9, from: 0, to: 1e9, limit: 1e9, isRare: false };
  const ids = async (terms, more = {}) => (await table.search({ ...everywhere, terms, ...more })).map(({ id }) => id);

  expect(await ids([[common]])).toEqual(Array.from({ length: count }, (_, n) => count - n));
  expect(await ids([[common], [rare, 5]])).toEqual([16_001, 12_001, 8001, 4001, 1]);
  expect(await ids([[rare]], { lowestId: 2, highestId: 12_001, limit: 2 })).toEqual([12_001, 8001]);

  await table.writer.write(table.remove(Array.from({ length: 16_000 }, (_, n) => n + 1)));
  expect(await ids([[rare]])).toEqual([16_001]);
  const shards = await table.writer.read({
    sql: 'SELECT sum(length(entries)) AS bytes FROM term_shards',
    parameters: [],
  });
  expect(shards).toEqual([{ bytes: 4 * 4001 }]);
});
