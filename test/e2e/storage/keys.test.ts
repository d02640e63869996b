import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeBookmark } from '../../../src/application/audit/bookmark.js';
import { sealEnvelope } from '../../../src/application/history/envelope.js';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { unwrap } from '../../../src/infrastructure/keys/stored-ring.js';
import { call, codeOf } from '../../support/a2a.js';
import { newKey } from '../../support/stores.js';
import { rawLog, withLogChanged } from './tamper.js';
import { failed, onEach, refusal, run, SECRET, succeeded, usedInstallation } from './used.js';

const [ROTATE, REKEY, VERIFY] = [
  ['key', 'rotate'],
  ['key', 'rekey'],
  ['audit', 'verify'],
];

async function bed(kind) {
  const used = await usedInstallation(kind);
  onTestFinished(used.stop);
  const file = join(used.store.dataDir, 'master.key');
  return { ...used, used, file, oldKey: used.store.env.GATEHOUSE_MASTER_KEY ?? readFileSync(file, 'utf8').trim() };
}

const wrappedRing = async (store) =>
  Buffer.from((await store.sql(`SELECT bytes FROM slots WHERE name = 'key-ring'`))[0].bytes);
const maintenanceOf = async ({ admin }) =>
  (await admin.get('/history?of=installation')).body.items.slice(2).map(({ type }) => type);

onEach(['sqlite', 'postgres', 'eventstoredb'], (kind) => {
  test('after a rotation the new key opens everything, and the old one nothing', async () => {
    const { used, store, gateway, oldKey } = await bed(kind);
    const [wrapped, key] = [await wrappedRing(store), newKey()];
    const output = succeeded(await run(store, ROTATE, { GATEHOUSE_NEW_MASTER_KEY: key }));
    expect([output.includes(key), output.includes(oldKey)]).toEqual([false, false]);

    expect((await store.contents()).includes(wrapped), 'the old wrapping is still stored').toBe(false);
    expect(await refusal({ ...store.env, GATEHOUSE_MASTER_KEY: oldKey }, store)).toContain('master key is wrong');
    store.env.GATEHOUSE_MASTER_KEY = key;
    await gateway.start();
    await used.expectAllServedBy(gateway);
    expect(await maintenanceOf(gateway)).toEqual(['MasterKeyRotated']);

    // Someone with the old key and an earlier backup has the old ring, which must not open what is sealed from now on.
    await gateway.admin.patch(used.agent.path, { headers: [{ name: 'X-Key', value: 'set after the rotation' }] });
    const oldRing = keyRingOf(unwrap(wrapped, Buffer.from(oldKey, 'base64')));
    const values = await store.sql(`SELECT * FROM sealed_values WHERE owner LIKE 'agent-secrets-%'`);
    expect(values.map(({ id, owner, bytes }) => oldRing.open(Buffer.from(bytes), `${owner}/${id}`)).sort()).toEqual([
      SECRET,
      undefined,
    ]);
    succeeded(await run(store, VERIFY));
  });

  test('a rekey keeps the configuration and the history, and the secrets work once they are entered again', async () => {
    const { used, store, gateway, file, oldKey } = await bed(kind);
    expect(failed(await run(store, [...REKEY, '--confirm']))).toContain('is not lost');
    if (kind === 'sqlite') rmSync(file);
    else store.env.GATEHOUSE_MASTER_KEY = newKey();
    const before = await store.contents();
    expect(failed(await run(store, REKEY))).toContain('--confirm');
    expect((await store.contents()).equals(before)).toBe(true);

    expect(succeeded(await run(store, [...REKEY, '--confirm']))).toContain('must be entered again');
    expect(await refusal({ ...store.env, GATEHOUSE_MASTER_KEY: oldKey }, store)).toContain('master key is wrong');
    expect(succeeded(await run(store, VERIFY))).toContain('The keys were replaced');
    await gateway.start();
    await used.expectAllServedBy(gateway, { hasSecrets: false });
    expect(await maintenanceOf(gateway)).toEqual(['KeysReplaced']);

    const { length } = used.upstream.calls;
    expect(codeOf(await call(used.agent.a2aUrl, used.alice.token))).toBe('SECRET_LOST');
    expect(used.upstream.calls).toHaveLength(length);
    expect((await call(used.other.a2aUrl, gateway.adminToken)).status).toBe(200);
    await gateway.admin.patch(used.agent.path, { headers: [{ name: 'X-Key', value: SECRET }] });
    await used.expectCallsServedBy(gateway);
  });
});

test('a generated key is replaced in its file, also by a rotation that was cut short before that', async () => {
  const { used, store, gateway, file, oldKey } = await bed('sqlite');
  succeeded(await run(store, ROTATE));
  const retired = () =>
    join(
      store.dataDir,
      readdirSync(store.dataDir).find((name) => name.startsWith('master.key.')),
    );
  const key = readFileSync(file, 'utf8');
  expect([readFileSync(retired(), 'utf8').trim(), key.trim() === oldKey]).toEqual([oldKey, false]);

  const old = retired();
  renameSync(file, `${file}.next`);
  renameSync(old, file);
  expect(await refusal(store.env, store)).toContain('repeat gatehouse key rotate');
  expect(failed(await run(store, [...REKEY, '--confirm']))).toContain('is not lost');
  rmSync(file);
  expect(await refusal(store.env, store)).toContain('repeat gatehouse key rotate');
  succeeded(await run(store, ROTATE));
  expect(readFileSync(file, 'utf8')).toBe(key);
  await gateway.start();
  await used.expectAllServedBy(gateway);
  expect(await maintenanceOf(gateway)).toEqual(['MasterKeyRotated']);
});

test('a rotation needs the old key, another new one and a stopped server', async () => {
  const { store, gateway, oldKey } = await bed('sqlite');
  const before = await store.contents();
  const withKeys = async (old, next) =>
    failed(await run(store, ROTATE, { GATEHOUSE_MASTER_KEY: old, GATEHOUSE_NEW_MASTER_KEY: next }));
  expect(await withKeys(oldKey, '')).toContain('Set GATEHOUSE_NEW_MASTER_KEY');
  expect(await withKeys(oldKey, 'hunter2')).toContain('32 bytes in base64');
  expect(await withKeys(oldKey, oldKey)).toContain('is the old one');
  expect(await withKeys('', oldKey)).toContain('is the old one');
  expect(await withKeys(newKey(), newKey())).toContain('master key is wrong');
  expect((await store.contents()).equals(before)).toBe(true);
  await gateway.start();
  expect(await withKeys(oldKey, newKey())).toContain('Another Gatehouse process');
});

test('a ring that leaked before a rotation forges neither an event nor the bookmark after it', async () => {
  const { store, oldKey } = await bed('sqlite');
  const oldRing = keyRingOf(unwrap(await wrappedRing(store), Buffer.from(oldKey, 'base64')));
  succeeded(await run(store, ROTATE));

  const forge = (events) => {
    const end = events.findLast(({ stream }) => stream.startsWith('access-'));
    const envelope = { ...JSON.parse(end.text), id: randomUUID(), revision: end.revision + 1, previous: end.hash };
    return [...events, { ...sealEnvelope(oldRing, envelope), position: 999 }];
  };
  await withLogChanged(store, forge, async () => {
    expect(await refusal(store.env, store)).toContain('a key that had been rotated out');
    expect(failed(await run(store, VERIFY))).toContain('a key that had been rotated out');
  });

  const [{ text }] = await store.sql('SELECT text FROM bookmark');
  await store.sql('UPDATE bookmark SET text = $1', writeBookmark(JSON.parse(text.split('\n')[1]), [oldRing]));
  expect(await refusal(store.env, store)).toContain('The bookmark');
  const accept = () => run(store, ['store', 'rebuild', '--accept-loss']);
  expect(failed(await withLogChanged(store, forge, accept))).toContain('a key that had been rotated out');
});

test('a rekey adopts no history that is visibly broken, and what it adopted cannot be changed afterwards', async () => {
  const { store, gateway, file } = await bed('sqlite');
  rmSync(file);
  const rekey = (...flags) => run(store, [...REKEY, '--confirm', ...flags]);
  const withoutLast = (events) => events.slice(0, -1);
  expect(failed(await withLogChanged(store, withoutLast, rekey))).toMatch(/1 event is missing.*--accept-loss/);

  const kept = join(store.dataDir, 'kept.log');
  writeFileSync(kept, gateway.output);
  succeeded(await rekey('--checkpoint', kept));
  succeeded(await run(store, [...VERIFY, '--checkpoint', kept]));

  const events = await rawLog(store).read();
  const forged = events.findLast(({ stream }) => stream.startsWith('access-'));
  const { hash, text } = sealEnvelope({ mac: () => ({}) }, { ...JSON.parse(forged.text), data: { name: 'Stolen' } });
  await store.sql('UPDATE events SET text = $1, hash = $2 WHERE id = $3', text, hash, forged.id);
  expect(await refusal(store.env, store)).toContain("was not written with this installation's keys");
});
