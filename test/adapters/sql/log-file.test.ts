import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { SqlEventStore } from '../../../src/adapters/sql/sql-event-store.js';
import { SqlSealedStore } from '../../../src/adapters/sql/sql-sealed-store.js';
import { openLogFile } from '../../../src/adapters/sql/sqlite/log-file.js';
import { logStoreContract } from '../../contract/log-store.js';
import { scratchFile } from '../../support/scratch-file.js';

function open(path = scratchFile('events.db')) {
  const database = openLogFile(path);
  const onDisk = () => Buffer.concat(readdirSync(dirname(path)).map((name) => readFileSync(join(dirname(path), name))));
  return {
    events: new SqlEventStore(database),
    sealed: new SqlSealedStore(database),
    close: () => database.close(),
    onDisk,
  };
}

const first = (stream) => [{ id: stream, stream, revision: 1, text: '{}', hash: 'h', mac: 'm', keyId: 'k' }];

logStoreContract(open);

test('an erased value leaves no copy in the files', async () => {
  const { events, sealed, close, onDisk } = open();
  const bytes = Buffer.from('bytes that must not outlive their owner');
  await events.commit('a', 0, first('a'), [{ id: 'value', owner: 'owner', bytes }]);
  expect(onDisk().includes(bytes)).toBe(true);
  await sealed.erase(['owner']);
  expect(onDisk().includes(bytes)).toBe(false);
  await close();
});

test('a write that fails does not fail those that share its transaction', async () => {
  const { events, close } = open();
  const value = { id: 'twice', owner: 'owner', bytes: Buffer.from('x') };
  const outcomes = await Promise.allSettled([
    events.commit('a', 0, first('a'), []),
    events.commit('b', 0, first('b'), [value, value]),
    events.commit('c', 0, first('c'), []),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect((await events.readAll(undefined, 10)).map(({ event }) => event.stream)).toEqual(['a', 'c']);
  await close();
});
