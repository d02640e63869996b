import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { sealEnvelope } from '../../../src/application/history/envelope.js';
import { compose } from '../../../src/infrastructure/composition/compose.js';
import { readSettings } from '../../../src/infrastructure/settings/settings.js';
import { codeOf } from '../../support/a2a.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { scratchFile } from '../../support/scratch-file.js';

const quiet = { info() {}, warn() {}, error() {} };

test('a revocation that lands after its writer has given up takes effect without a restart', async () => {
  const { events, sealed } = memoryStore();
  let land;
  const commit = (...change) => {
    if (!change[2][0].text.includes('"TokenRevoked"')) return events.commit(...change);
    land = () => events.commit(...change);
    return Promise.reject(new Error('The store did not answer in time'));
  };
  const adapters = { eventStore: { ...events, commit }, sealedStore: sealed, log: quiet };
  const { admin } = await embedGateway({}, adapters, { GATEHOUSE_MASTER_KEY: btoa('k'.repeat(32)) });

  const user = await admin.newUser();
  expect(codeOf(await admin.delete(`/users/${user.id}/tokens/${user.tokenId}`))).toBe('STORE_UNAVAILABLE');
  expect((await user.get('/me')).status).toBe(200);
  await land();
  await expect.poll(async () => codeOf(await user.get('/me')), { timeout: 10_000 }).toBe('TOKEN_INVALID');
});

test.each([
  ['a kind of stream', { stream: `novelties-${randomUUID()}`, type: 'NoveltyAdded', schemaVersion: 1 }],
  ['a type of event', { stream: 'installation', type: 'RegionCreated', schemaVersion: 1 }],
  ['a schema', { stream: 'installation', type: 'OrganizationCreated', schemaVersion: 2 }],
])('%s that only a newer version knows is refused, and not passed over', async (_, novelty) => {
  const settings = readSettings({ dataDir: scratchFile('data') });
  async function open(then) {
    const wiring = compose(settings, { access: 'create', adapters: { log: quiet } });
    const parts = await wiring.get(['keys', 'eventStore', 'follower']);
    const outcome = await parts.follower.open()();
    await then?.(parts);
    await wiring.close();
    return outcome;
  }

  await open(({ keys, eventStore }) => {
    const common = { id: randomUUID(), at: new Date().toISOString(), actor: { kind: 'operator', name: 'test' } };
    const place = { installation: keys.installationId, revision: 1, previous: null, entity: { id: 'x', revision: 1 } };
    return eventStore.commit(
      novelty.stream,
      0,
      [sealEnvelope(keys, { ...common, ...place, ...novelty, data: {} })],
      [],
    );
  });
  expect((await open()).left.detail).toContain('was written by a newer version');
});
