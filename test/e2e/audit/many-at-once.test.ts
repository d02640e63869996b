import { expect, test } from 'vitest';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { replyOf } from '../../support/api.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { expectRefusal } from '../../support/scene.js';
import { newKey } from '../../support/stores.js';
import { askForExport, exported } from './exports.js';

/** A gateway whose store tells the test of each read, and waits for it. */
async function watched(adapters = {}) {
  const { events, sealed } = memoryStore();
  const watch = { stream: undefined, log: undefined };
  const eventStore = {
    ...events,
    async *readStream(stream, after, limit) {
      await watch.stream?.(after);
      yield* events.readStream(stream, after, limit);
    },
    readAll: async (after, limit) => (await watch.log?.(after, limit), events.readAll(after, limit)),
  };
  return {
    ...(await embedGateway({}, { eventStore, sealedStore: sealed, ...adapters }, { GATEHOUSE_MASTER_KEY: newKey() })),
    watch,
  };
}

function gate() {
  const it = { waiting: 0, open: () => {}, pass: () => (it.waiting++, opened) };
  const opened = new Promise<void>((resolve) => (it.open = resolve));
  return it;
}

test('all who ask during a verification share the next one', async () => {
  const gateway = await watched();
  const held = gate();
  gateway.watch.log = async (after, limit) => (after === undefined && limit > 1 ? held.pass() : undefined);
  const verify = () => gateway.admin.post('/audit/verify');

  const first = verify();
  await expect.poll(() => held.waiting).toBe(1);
  const others = Array.from({ length: 20 }, verify);
  for (let round = 0; round < 5; round++) await gateway.admin.get('/me');
  held.open();
  const verdicts = await Promise.all([first, ...others]);
  expect(verdicts.filter(({ body }) => body.ok)).toHaveLength(21);
  expect(held.waiting).toBeLessThanOrEqual(3);
});

test('one identity has four exports at a time, and gets each place back', async () => {
  const gateway = await watched();
  const held = gate();
  gateway.watch.stream = held.pass;
  const asked = Array.from({ length: 5 }, () => askForExport(gateway, gateway.admin));
  expectRefusal(await replyOf(await Promise.race(asked)), 429, 'CALLER_OVER_QUOTA', 'exports');
  held.open();
  const statuses = (await Promise.all(asked)).map(({ status }) => status);
  expect(statuses.sort()).toEqual([200, 200, 200, 200, 429]);
  await Promise.all(Array.from({ length: 4 }, () => exported(gateway, gateway.admin)));
});

test.each([
  ['one identity', 4, 1, 429],
  ['all identities', 32, 80, 503],
])('%s may have %d exports, of one more or of ten times as many', async (_, limit, identities, refusal) => {
  const gateway = await watched();
  const auditors = [];
  while (auditors.length < identities) auditors.push(await gateway.admin.newUser(gateway.folder, ['Auditor']));
  for (const count of [limit - 1, limit, limit + 1, 10 * limit]) {
    const [held, statuses, kept] = [gate(), [], Math.min(count, limit)];
    gateway.watch.stream = held.pass;
    const asked = Array.from({ length: count }, async (_, n) =>
      statuses.push((await replyOf(await askForExport(gateway, auditors[n % identities]))).status),
    );
    await expect.poll(() => statuses.length, { timeout: 30_000 }).toBe(count - kept);
    held.open();
    await Promise.all(asked);
    expect(statuses).toEqual([...Array(count - kept).fill(refusal), ...Array(kept).fill(200)]);
  }
});

test('an export breaks off, unsealed, when its auditor loses the role', async () => {
  const gateway = await watched();
  const { admin, folder } = gateway;
  const auditor = await admin.newUser(folder, ['Auditor']);
  for (let n = 0; n < 120; n++) await admin.patch(`/folders/${folder}`, { name: `Name ${n}` });
  const held = gate();
  gateway.watch.stream = async (after) => (after > 100 ? held.pass() : undefined);

  const response = await askForExport(gateway, auditor);
  await expect.poll(() => held.waiting).toBe(1);
  await admin.put(`/folders/${folder}/members/${auditor.id}`, { roles: [] });
  held.open();
  expect(response.status).toBe(200);
  await expect(response.text()).rejects.toThrow('terminated');
});

test('a clock that is set back loses no event from an export, and shows no state that never was', async () => {
  let now = Date.parse('2030-01-31T09:00:00Z');
  const gateway = await watched({ now: () => now });
  const { admin, folder } = gateway;
  const { id } = (await admin.post(`/folders/${folder}/deployments`, { name: 'Echo', runtime: { kind: 'echo' } })).body;
  const path = `/folders/${folder}/deployments/${id}`;
  for (const [time, change] of [
    ['11:00', { version: '2' }],
    ['10:00', { description: 'Late' }],
  ] as const) {
    now = Date.parse(`2030-01-31T${time}Z`);
    await admin.patch(path, change);
  }
  expect((await admin.get(`${path}?at=2030-01-31T10:30Z`)).body).toMatchObject({ revision: 1, description: '' });
  const { events } = await exported(gateway, admin, 'from=2030-01-31T09:30Z&to=2030-01-31T10:30Z');
  expect(events.map(({ type }) => type)).toEqual(['DeploymentDescribed']);
});
