import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { apiClient } from '../../support/api.js';
import { authorize, newAsset, newConnection, startOAuthServer } from '../../support/credentials.js';
import { scratchDirectory } from '../../support/gateway.js';
import { runGateway } from '../../../src/infrastructure/gateway.js';
import { readSettings } from '../../../src/infrastructure/settings/settings.js';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { newRing } from '../../../src/infrastructure/keys/ring-contents.js';

/** A store in memory that can say whether it still holds anything of an asset or a connection. */
function watchedStore() {
  const { events, sealed } = memoryStore();
  const [values, slots] = [[], new Set()];
  const store = {
    canErase: true,
    adapters: {
      keys: keyRingOf(newRing()),
      eventStore: events,
      sealedStore: {
        ...sealed,
        put: (added) => (values.push(...added), sealed.put(added)),
        swapSlot: (...args) => (slots.add(args[0]), sealed.swapSlot(...args)),
        erase: (names) => (store.canErase ? sealed.erase(names) : Promise.reject(new Error('The store is down'))),
      },
    },
    async countFor({ id }) {
      const kept = await sealed.read(values.filter(({ owner }) => owner.includes(id)).map((value) => value.id));
      const filled = await Promise.all([...slots].filter((name) => name.includes(id)).map(sealed.readSlot));
      return kept.length + filled.filter(Boolean).length;
    },
  };
  return store;
}

const TOKEN = 'the-token-of-the-first-administrator';

/** Gives a way to start a gateway, again and again, on one data directory. */
function gatewayOn(adapters) {
  const dataDir = scratchDirectory();
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const flags = { port: '0', dataDir, logLevel: 'error', shutdownGrace: '0s', allowPrivate: '127.0.0.1/32' };
  return async () => {
    const gateway = await runGateway({ settings: readSettings(flags, { GATEHOUSE_ADMIN_TOKEN: TOKEN }), adapters });
    onTestFinished(gateway.close);
    return gateway;
  };
}

async function fill(admin, folder) {
  const asset = await newAsset(admin, folder);
  await admin.patch(asset.path, { value: 'rotated' });
  const connection = await newConnection(admin, folder, (await startOAuthServer()).userClient);
  await authorize(admin, connection);
  return [asset, connection];
}

const REMOVALS = [
  ['them', (admin, _, things) => Promise.all(things.map(({ path }) => admin.delete(path)))],
  ['their folder', (admin, folder) => admin.delete(`/folders/${folder}`)],
];

test.each(REMOVALS.flatMap((removal) => [true, false].map((canErase) => [removal[0], canErase, removal[1]])))(
  'removing %s erases the secrets and tokens of assets and connections (at once: %s, else at the next start)',
  async (_, canErase, remove) => {
    const store = watchedStore();
    const start = gatewayOn(store.adapters);
    const first = await start();
    const admin = apiClient(first.url, TOKEN, 'default/default');
    const folder = await admin.newFolder();
    const [going, staying] = [await fill(admin, folder), await fill(admin, await admin.newFolder())];
    const counts = () => Promise.all([...going, ...staying].map(store.countFor));

    store.canErase = canErase;
    await remove(admin, folder, going);
    expect(await counts()).toEqual(canErase ? [0, 0, 2, 3] : [2, 3, 2, 3]);

    store.canErase = true;
    await first.close();
    await start();
    expect(await counts()).toEqual([0, 0, 2, 3]);
  },
);
