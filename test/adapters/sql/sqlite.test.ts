import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openSqlite } from '../../../src/adapters/sql/sqlite/sqlite-backend.js';
import { newStore } from '../../support/stores.js';
import { backendContracts, logOf } from './backend-contracts.js';

async function open() {
  const store = await newStore('sqlite');
  const backend = openSqlite(store.dataDir, 'change', 0);
  onTestFinished(() => backend.close().then(store.drop));
  return { ...backend, store };
}

backendContracts(open);

const first = (stream) => [{ id: stream, stream, revision: 1, text: '{}', hash: 'h', mac: 'm', keyId: 'k' }];

test('an erased value leaves no copy in the files', async () => {
  const backend = await open();
  const { events, sealed } = await logOf(backend);
  const bytes = Buffer.from('bytes that must not outlive their owner');
  await events.commit('a', 0, first('a'), [{ id: 'value', owner: 'owner', bytes }]);
  expect((await backend.store.contents()).includes(bytes)).toBe(true);
  await sealed.erase(['owner']);
  expect((await backend.store.contents()).includes(bytes)).toBe(false);
});

test('a write that fails does not fail those that share its transaction', async () => {
  const { events } = await logOf(await open());
  const value = { id: 'twice', owner: 'owner', bytes: Buffer.from('x') };
  const outcomes = await Promise.allSettled([
    events.commit('a', 0, first('a'), []),
    events.commit('b', 0, first('b'), [value, value]),
    events.commit('c', 0, first('c'), []),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect((await events.readAll(undefined, 10)).map(({ event }) => event.stream)).toEqual(['a', 'c']);
});

test('no copy of an erased value stays in the files, however many others are erased around it', async () => {
  const backend = await open();
  const { sealed } = await logOf(backend);
  // Plain deletes leave a few copies among this many, where pages were merged.
  const values = fc
    .sample(fc.tuple(fc.nat(7), fc.nat(1500)), { seed: 1, numRuns: 40_000, unbiased: true })
    .map(([group, size], id) => ({
      id: String(id),
      owner: `${group}-${id % 500}`,
      bytes: Buffer.from(`<<group ${group}>>`.padEnd(100 + size)),
    }));
  await sealed.put(values);
  for (const group of '012345') await sealed.erase(Array.from({ length: 500 }, (_, rest) => `${group}-${rest}`));
  const stored = (await backend.store.contents()).toString('latin1');
  expect(new Set(stored.match(/<<group \d>>/g))).toEqual(new Set(['<<group 6>>', '<<group 7>>']));
});
