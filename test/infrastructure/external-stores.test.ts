import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { StartupError } from '../../src/infrastructure/startup-error.js';
import { externalStoresOf } from '../support/external-stores.js';

// Nothing here dials: a store is first asked when a call needs it.
const [A, B] = [randomUUID(), randomUUID()];
const VAULT = { 'vault-url': 'https://vault.test', 'vault-folders': `${A}=team` };
const UIPATH = {
  'uipath-url': 'https://uipath.test/a/b',
  'uipath-client-id': 'id',
  'uipath-asset-folders': `${B}=${A}`,
};
const TOKEN = { GATEHOUSE_VAULT_TOKEN: 'MARKER' };
const SECRET = { GATEHOUSE_UIPATH_CLIENT_SECRET: 'MARKER' };

test('without settings there is no external store', async () => {
  expect(await externalStoresOf({})).toEqual({ assets: [], connections: undefined });
});

test("a folder's assets may be in Vault while its connections are in Integration Service", async () => {
  const flags = { ...VAULT, ...UIPATH, 'uipath-connection-folders': ` ${A.toUpperCase()}=${A},\r\n ${B}=${A},` };
  const { assets, connections } = await externalStoresOf(flags, { ...TOKEN, ...SECRET });
  expect([...assets, connections].map((store) => [store.name, store.serves(A), store.serves(B)])).toEqual([
    ['Vault', true, false],
    ['Orchestrator', false, true],
    ['Integration Service', true, true],
  ]);
});

test.each([
  [{}, TOKEN, 'Vault is set up only in part: it also needs --vault-url'],
  [{ 'vault-namespace': 'admin' }, {}, 'needs --vault-url'],
  [{ ...VAULT, 'vault-folders': '' }, TOKEN, 'needs --vault-folders'],
  [VAULT, {}, 'GATEHOUSE_VAULT_TOKEN'],
  [{ ...VAULT, 'vault-token-file': 'no-such-MARKER' }, {}, 'a readable --vault-token-file'],
  [{ ...VAULT, 'vault-url': 'http://vault.test' }, TOKEN, '--vault-url: must be an https URL'],
  [{ ...VAULT, 'vault-url': 'http://127.0.0.1.vault.test' }, TOKEN, 'must be an https URL'],
  [{ ...VAULT, 'vault-url': 'https://user:MARKER@vault.test' }, TOKEN, 'no user'],
  [{ ...VAULT, 'vault-folders': 'MARKER=team' }, TOKEN, 'FOLDER_KEY=PATH'],
  [{ ...VAULT, 'vault-folders': ',' }, TOKEN, 'maps no folder'],
  [{ ...VAULT, 'vault-folders': A }, TOKEN, 'takes Vault paths'],
  [{ ...VAULT, 'vault-folders': `${A}=team/../MARKER` }, TOKEN, 'takes Vault paths'],
  [{ ...VAULT, 'vault-folders': `${A}=a,${A.toUpperCase()}=b` }, TOKEN, `maps folder ${A} twice`],
  [{}, SECRET, 'UiPath is set up only in part: it also needs --uipath-url'],
  [{ ...UIPATH, 'uipath-client-id': '' }, SECRET, 'needs --uipath-client-id'],
  [UIPATH, {}, 'needs GATEHOUSE_UIPATH_CLIENT_SECRET'],
  [{ ...UIPATH, 'uipath-asset-folders': '' }, SECRET, 'or --uipath-connection-folders'],
  [{ ...UIPATH, 'uipath-asset-folders': `${A}=MARKER` }, SECRET, 'each UiPath folder by its GUID'],
  [{ ...VAULT, ...UIPATH, 'uipath-asset-folders': `${A}=${B}` }, { ...TOKEN, ...SECRET }, `Folder ${A} is in both`],
])('a wrong set-up (%#) refuses to start', async (flags, env, reason) => {
  const error = await externalStoresOf(flags, env).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(StartupError);
  expect(error.message).toContain(reason);
  expect(error.message).not.toContain('MARKER');
});
