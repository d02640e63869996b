import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { call, codeOf, rpc } from '../../support/a2a.js';
import { startProcess } from '../../support/gateway.js';
import { talk } from '../../support/inbound.js';
import { newKey, scratchDirectory } from '../../support/stores.js';
import { copyTarget, failed, run, SECRET, succeeded, usedInstallation } from '../storage/used.js';

const scratch = scratchDirectory();
const backup = join(scratch, 'a backup');
let used, before, printed, leaver, loadedAt;

/** Changes, calls and turns, each one after the other, until the work is done. Gives those from before it began. */
async function underLoad(work) {
  const [done, { admin }] = [{ folders: [], tasks: [], turns: [] }, used.gateway];
  const steps = {
    folders: () => admin.newFolder(),
    tasks: async () => (await call(used.agent.a2aUrl, used.alice.token)).body.result.id,
    turns: async () => (await talk(used.deployed, used.alice).say('under load')).id,
  };
  let isOver = false;
  const loops = Object.entries(steps).map(async ([name, step]) => {
    while (!isOver && done[name].length < 5000) done[name].push(await step());
  });
  await vi.waitUntil(() => Object.values(done).every(({ length }) => length >= 10), 30_000);
  const acknowledged = structuredClone(done);
  const outcome = await work().finally(() => (isOver = true));
  await Promise.all(loops);
  for (const name in done) expect(done[name].length).toBeGreaterThan(acknowledged[name].length);
  return [acknowledged, outcome];
}

beforeAll(async () => {
  used = await usedInstallation();
  await used.gateway.start();
  loadedAt = new Date().toISOString();
  leaver = await used.gateway.admin.newUser(used.folder);
  [before, printed] = await underLoad(async () => succeeded(await run(used.store, ['backup', backup])));
  await used.gateway.admin.delete(`/users/${leaver.id}/tokens/${leaver.tokenId}`);
  await used.gateway.kill('SIGTERM');
}, 120_000);
afterAll(async () => {
  await used.stop();
  rmSync(scratch, { recursive: true });
});

async function newTarget() {
  const { target } = await copyTarget(used.store, 'sqlite');
  onTestFinished(target.drop);
  return target;
}

test('a backup taken under load restores to a gateway with all that had been acknowledged, and says what is back', async () => {
  const target = await newTarget();
  expect(succeeded(await run(target, ['restore', backup]))).toContain('revoked, removed or erased since then is back');
  const gateway = await startProcess({ store: target, adminToken: used.gateway.adminToken });
  onTestFinished(() => gateway.kill());
  const here = ({ a2aUrl }) => ({ a2aUrl: a2aUrl.replace(used.gateway.url, gateway.url) });
  const { a2aUrl } = here(used.agent);

  for (const key of before.folders) expect((await gateway.admin.get(`/folders/${key}/agents`)).status).toBe(200);
  for (const id of before.tasks)
    expect(codeOf(await call(a2aUrl, used.alice.token, rpc('tasks/get', { id })))).toBeUndefined();
  for (const id of before.turns)
    expect(await talk(here(used.deployed), used.alice).history(id)).toEqual(['under load', 'under load']);
  await used.expectCallsServedBy(gateway);
  expect((await gateway.admin.get(`/traces?to=${loadedAt}`)).body.items).toHaveLength(4);
  expect((await call(a2aUrl, leaver.token)).status).toBe(200);

  await gateway.admin.newFolder();
  await gateway.kill('SIGTERM');
  // The old server signed checkpoints of events that the backup lacks, which only a restore on record excuses.
  appendFileSync(join(scratch, 'server.log'), used.gateway.output);
  const verified = await run(target, ['audit', 'verify', '--checkpoint', join(scratch, 'server.log')]);
  expect(succeeded(verified)).toContain('restored from a backup');
});

test('a backup is private, and holds neither the master key nor a secret in the clear', () => {
  const key = readFileSync(join(used.store.dataDir, 'master.key'), 'utf8').trim();
  expect(printed).toContain('The master key is not in the backup');
  expect(readdirSync(backup)).toEqual(['backup.json', 'events.db', 'tasks.db', 'traces.db']);
  for (const file of readdirSync(backup).map((name) => join(backup, name))) {
    expect(statSync(file).mode & 0o077).toBe(0);
    const bytes = readFileSync(file);
    expect([key, Buffer.from(key, 'base64'), SECRET, 'under load'].filter((each) => bytes.includes(each))).toEqual([]);
  }
});

test('a restore that is refused leaves no database behind, and can then be done right', async () => {
  const [target, copy] = [await newTarget(), join(scratch, 'copy')];
  const refused = async (from, env?) => {
    const line = failed(await run(target, ['restore', from], env));
    expect(readdirSync(target.dataDir).filter((name) => name !== 'lock')).toEqual([]);
    return line;
  };
  expect(await refused(backup, { GATEHOUSE_MASTER_KEY_FILE: '' })).toContain('master key is missing');
  expect(await refused(backup, { GATEHOUSE_MASTER_KEY_FILE: '', GATEHOUSE_MASTER_KEY: newKey() })).toMatch(
    /master key/i,
  );
  cpSync(backup, copy, { recursive: true });
  appendFileSync(join(copy, 'tasks.db'), 'x');
  expect(await refused(copy)).toContain('tasks.db has changed');
  rmSync(join(copy, 'backup.json'));
  expect(await refused(copy)).toContain('not a whole backup');

  succeeded(await run(target, ['restore', backup]));
  const restored = await target.contents();
  expect(failed(await run(target, ['restore', backup]))).toContain('overwrites nothing');
  expect((await target.contents()).equals(restored)).toBe(true);
});

test('a backup overwrites nothing, leaves the gateway its room, and may go without traces', async () => {
  const to = join(scratch, 'small');
  expect(failed(await run(used.store, ['backup', backup]))).toContain('is not empty');
  expect(failed(await run(await newTarget(), ['backup', to]))).toContain('no Gatehouse data');
  expect(failed(await run(used.store, ['backup', to], { GATEHOUSE_MIN_FREE_BYTES: '1000TB' }))).toContain(
    'keeps for the gateway',
  );
  succeeded(await run(used.store, ['backup', to, '--no-traces']));
  expect(readdirSync(to)).toEqual(['backup.json', 'events.db', 'tasks.db']);
});
