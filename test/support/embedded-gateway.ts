import { randomBytes } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { runGateway } from '../../src/infrastructure/gateway.js';
import { readSettings } from '../../src/infrastructure/settings/settings.js';
import { apiClient } from './api.js';
import { openRoute } from './route.js';
import { newStore, STORE } from './stores.js';

/** A gateway in the test's own process, for a test that replaces one of its adapters. It ends with the test. */
export async function embedGateway(flags, adapters, env = {}) {
  const [store, token] = [await newStore(adapters?.eventStore ? 'sqlite' : STORE), randomBytes(24).toString('hex')];
  const settings = readSettings(
    { port: '0', logLevel: 'error', shutdownGrace: '0s', ...flags },
    { ...store.env, GATEHOUSE_ADMIN_TOKEN: token, ...env },
  );
  const { url, close } = await runGateway({ settings, adapters });
  onTestFinished(async () => {
    await close();
    await store.drop();
  });
  const admin = apiClient(url, token, 'default/default');
  onTestFinished((await openRoute(url, admin)).close);
  return { url, admin, folder: await admin.newFolder() };
}
