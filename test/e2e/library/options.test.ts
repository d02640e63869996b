import { readdirSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createGateway, memoryStore, StartupError } from '../../../src/infrastructure/index.js';
import { checkOptions } from '../../../src/infrastructure/library/check-options.js';
import { readSettings } from '../../../src/infrastructure/settings/settings.js';
import { GatewayClient } from '../../../src/infrastructure/testing/index.js';
import { scratchDirectory } from '../../support/stores.js';

function newDirectory() {
  const directory = scratchDirectory();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

test('plain settings mean what the flags do, and win over their variables', () => {
  const settings = {
    port: 9000,
    maxRequestBytes: 1024,
    idleTimeout: '5s',
    allowPrivate: ['10.0.0.0/8', 'localhost:9000'],
    runtimeServices: { greeter: 'http://127.0.0.1:8702/' },
    publicUrl: undefined,
  };
  const flags = {
    port: '9000',
    maxRequestBytes: '1KiB',
    idleTimeout: '5000ms',
    allowPrivate: '10.0.0.0/8,localhost:9000',
    runtimeServices: 'greeter=http://127.0.0.1:8702/',
    logLevel: 'warn',
  };
  const environment = { GATEHOUSE_PORT: '1', GATEHOUSE_LOG_LEVEL: 'warn' };
  expect(checkOptions({ settings, environment }).settings).toEqual(readSettings(flags));
});

const assetStore = { name: 'files', serves() {}, read() {} };

test.each([
  [{ port: 1 }, 'no option named port'],
  [{ settings: { 'data-dir': 'x' } }, 'no setting named data-dir. Write dataDir'],
  [{ settings: { GATEHOUSE_MASTER_KEY: 'x' } }, 'Write masterKey'],
  [{ settings: { port: 70000 } }, 'settings.port: '],
  [{ settings: { idleTimeout: 5 } }, 'settings.idleTimeout: '],
  [{ settings: { allowPrivate: true } }, 'settings.allowPrivate must be'],
  [{ settings: { adminToken: 'short' } }, '32 characters'],
  [{ adapters: { assetstore: assetStore } }, 'no adapter named assetstore'],
  [{ adapters: Promise.resolve({}) }, 'The adapters must be an object'],
  [{ adapters: { assetStore: Promise.resolve(assetStore) } }, 'assetStore is a promise'],
  [{ adapters: { assetStore: () => assetStore } }, 'assetStore must be an object'],
  [{ adapters: { eventStore: memoryStore() } }, 'eventStore needs commit (a method), readStream'],
  [{ adapters: { agentFunctions: { 'My Agent': () => '' } } }, 'agentFunctions.My Agent must be'],
  [{ adapters: { tokenVerifier: { issuer: 'sso', tenants: ['default'], verify() {} } } }, 'needs tenants'],
  [
    { settings: { eventStore: 'esdb://127.0.0.1:1?tls=false' }, adapters: { eventStore: memoryStore().events } },
    'eventStore or --event-store, not both',
  ],
])('options that are wrong are refused by name, and nothing is written: %j', async (options, words) => {
  const dataDir = newDirectory();
  const starting = createGateway({ ...options, settings: { port: 0, dataDir, ...options.settings } });
  await expect(starting).rejects.toThrow(words);
  await expect(starting).rejects.toBeInstanceOf(StartupError);
  expect(readdirSync(dataDir)).toEqual([]);
});

test('the first token is told once, and a gateway that was closed, or failed to start, frees its directory', async () => {
  const tokens = [];
  const settings = { port: 0, dataDir: newDirectory(), logLevel: 'error' };
  const options = { settings, onAdminToken: (token) => tokens.push(token.reveal()) };
  const first = await createGateway(options);
  await expect(createGateway(options)).rejects.toThrow('Another Gatehouse process');
  await Promise.all([first.close(), first.close()]);
  await expect(createGateway({ ...options, adapters: { upstream: () => ({}) } })).rejects.toThrow('needs send');

  const second = await createGateway(options);
  onTestFinished(second.close);
  expect(tokens).toHaveLength(1);
  expect(await new GatewayClient(second.url, tokens[0]).list('listUsers', {})).toMatchObject([{ name: 'admin' }]);
});
