import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codeOf } from '../../support/a2a.js';
import { startGateway } from '../../support/gateway.js';
import { deploy, saying, startModel, talk, wordsIn } from '../../support/inbound.js';
import { canMount, mountSmallDisk, resizeDisk } from '../../support/small-disk.js';
import { newStore } from '../../support/stores.js';

const DISK_MIB = 128;
vi.setConfig({ testTimeout: 180_000 });

async function onSmallDisk() {
  const store = await newStore('sqlite');
  onTestFinished(() => store.drop());
  onTestFinished(mountSmallDisk(store.dataDir, DISK_MIB));
  const gateway = await startGateway({ store, flags: { 'min-free-bytes': '80MiB' } });
  onTestFinished(async () => void (await gateway.kill()));
  return gateway;
}

/** Resolves to the code of the first refusal, and the bodies of the replies before it. */
async function untilRefused(send) {
  const accepted = [];
  for (let count = 0; count < 200; count++) {
    const reply = await send(count);
    if (reply.status >= 300) return { code: codeOf(reply), accepted };
    accepted.push(reply.body);
  }
  throw new Error('Nothing was refused');
}

test.runIf(canMount)('traffic leaves room to revoke a token, and a disk that is quite full loses nothing', async () => {
  const gateway = await onSmallDisk();
  const { admin } = gateway;
  const folder = await admin.newFolder();
  const [deployment, mallory] = [await deploy(admin, folder), await admin.newUser(folder)];
  const echo = talk(deployment, admin);
  const { id } = await echo.say('before');

  const send = (mebibytes) => talk(deployment, mallory).post(saying('x'.repeat(mebibytes * 2 ** 20)));
  const burst = await Promise.all(Array.from({ length: 12 }, () => send(6)));
  expect(new Set(burst.map(({ status }) => status))).toEqual(new Set([200, 503]));
  for (const reply of burst) if (reply.status === 503) expect(codeOf(reply)).toBe('DISK_NEARLY_FULL');
  expect((await untilRefused(() => send(1))).code).toBe('DISK_NEARLY_FULL');
  expect((await admin.delete(`/users/${mallory.id}/tokens/${mallory.tokenId}`)).status).toBe(204);

  const agentCardJson = { url: 'http://agent.invalid', more: 'x'.repeat(900_000) };
  const register = (n) => admin.post(`/folders/${folder}/agents`, { slug: `a-${n}`, name: `A ${n}`, agentCardJson });
  const filler = join(gateway.dataDir, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(DISK_MIB * 2 ** 20))).toThrow('ENOSPC');
  // The write-ahead log has room of its own for a while.
  const changes = await untilRefused(register);
  expect(changes.code).toBe('STORE_UNAVAILABLE');
  expect(await echo.history(id)).toEqual(['before', 'before']);

  // What the write-ahead log took meanwhile can be more than the filler gives back.
  resizeDisk(gateway.dataDir, 3 * DISK_MIB);
  const late = await register('late');
  await gateway.kill();
  await gateway.start();
  const { items } = (await admin.get(`/folders/${folder}/agents?limit=1000`)).body;
  expect(items.map(({ id }) => id).sort()).toEqual([...changes.accepted, late.body].map(({ id }) => id).sort());
  expect(codeOf(await mallory.get('/me'))).toBe('TOKEN_INVALID');
  expect((await admin.post('/audit/verify', {})).body).toMatchObject({ ok: true });
  expect(gateway.output).not.toContain('met a bug');
});

test.runIf(canMount)('a reply that the disk has no room for fails its turn, and the conversation goes on', async () => {
  const [gateway, model] = [await onSmallDisk(), await startModel()];
  const { admin } = gateway;
  const assistant = talk(await deploy(admin, await admin.newFolder(), { runtime: model.runtime }), admin);
  const stalled = model.stall();
  const asking = assistant.say('hi');
  const { finish } = await stalled;
  writeFileSync(join(gateway.dataDir, 'filler'), Buffer.alloc((DISK_MIB - 60) * 2 ** 20));
  finish('x'.repeat(24 * 2 ** 20));
  const { status, contextId } = await asking;
  expect([status.state, wordsIn(status.message)]).toEqual(['failed', expect.stringContaining('disk is nearly full')]);
  expect((await assistant.say('again', { contextId })).status.state).toBe('input-required');
});
