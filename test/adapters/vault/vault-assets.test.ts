import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { guardedAssetStoreContract } from '../../../src/infrastructure/testing/index.js';
import { withFailingServers } from '../failing-server.js';
import { externalStoresOf, folderList, revealed } from '../../support/external-stores.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { scratchFile } from '../../support/scratch-file.js';
import { hasVault, onRealVault, startVault } from '../../support/vault.js';

const FOLDER = randomUUID();

async function storeAt(url, env, flags = {}) {
  const all = { 'vault-url': url, 'vault-folders': `${FOLDER}=team`, ...flags };
  return (await externalStoresOf(all, env)).assets[0];
}
const withToken = (token) => ({ GATEHOUSE_VAULT_TOKEN: token });

describe.skipIf(!hasVault)(onRealVault('on a real Vault'), () => {
  let vault, token;
  beforeAll(async () => {
    vault = await startVault();
    token = await vault.newToken();
  });
  afterAll(() => vault?.stop());
  const read = async (name, flags = {}) =>
    revealed(await (await storeAt(vault.url, withToken(token), flags)).read(FOLDER, name));

  describe('the contract', () => {
    guardedAssetStoreContract(test, async (folderKeys) => {
      const root = randomUUID();
      const flags = { 'vault-folders': folderList(Object.fromEntries(folderKeys.map((k) => [k, `${root}/${k}`]))) };
      return {
        store: await storeAt(vault.url, withToken(token), flags),
        refusedStore: await storeAt(vault.url, withToken('MARKER'), flags),
        put: (folder, name, _, value) =>
          vault.put(`${root}/${folder}/${name}`, typeof value === 'object' ? value : { value }),
        // The token's policy denies that name everywhere.
        forbid: () => {},
        placeOf: (folder) => folder,
      };
    });
  });

  test.each([
    [{ value: 'v', username: 'u', password: 'p' }, { value: 'v' }],
    [{ username: 'u', password: 'p', note: 'n' }, { value: 'p' }],
    [{ api_key: 'k' }, { value: 'k' }],
    [{ password: 'p', token: 't' }, { type: 'KeyValueList' }],
    [{ value: { nested: 'n' } }, { type: 'KeyValueList' }],
    [{ value: 2 ** 64 }, { type: 'rounded number' }],
    [{ value: null, other: 'o' }, { type: 'blank entry' }],
    [{}, { type: 'blank entry' }],
  ])('the secret %j gives %j', async (data, result) => {
    await vault.put('team/Shape', data);
    expect(await read('Shape')).toMatchObject(result);
  });

  test("a secret deeper under the folder's path, which may be another folder's, is out of reach", async () => {
    await vault.put('team/inner/Key', { value: 'not to be read' });
    expect([await read('inner/Key'), await read('inner%2FKey')]).toEqual(Array(2).fill({ outcome: 'missing' }));
  });

  test.each(['delete', 'destroy'])('after a %s of the current version, no older one stands in', async (action) => {
    for (const value of ['old', 'new']) await vault.put(`team/${action}`, { value });
    await vault.ask('POST', `secret/${action}/team/${action}`, { versions: [2] });
    expect(await read(action)).toEqual({ outcome: 'missing' });
  });

  test('the engine may be mounted elsewhere, and a wrong mount is named', async () => {
    const flags = { 'vault-mount': '/apps/' };
    expect(await read('Key', flags)).toEqual({ outcome: 'unavailable', problem: 'it has no engine at --vault-mount' });
    await vault.ask('POST', 'sys/mounts/apps', { type: 'kv', options: { version: '2' } });
    const write = () => vault.ask('POST', 'apps/data/team/Key', { data: { value: 'elsewhere' } });
    await expect.poll(write, { timeout: 30_000 }).toBeTruthy();
    expect(await read('Key', flags)).toEqual({ outcome: 'found', value: 'elsewhere' });
  });

  test('a token that is replaced in its file counts from the next read', async () => {
    const [file, first] = [scratchFile('token'), await vault.newToken()];
    writeFileSync(file, first);
    await vault.put('team/Rotated', { value: 'v' });
    const store = await storeAt(vault.url, { GATEHOUSE_VAULT_TOKEN_FILE: file });
    const outcome = () => store.read(FOLDER, 'Rotated').then((result) => result.problem ?? result.outcome);
    expect(await outcome()).toBe('found');

    await vault.ask('POST', 'auth/token/revoke', { token: first });
    expect(await outcome()).toContain("refused the gateway's token");
    rmSync(file);
    expect(await outcome()).toContain('empty or cannot be read');
    writeFileSync(file, `\ufeff${await vault.newToken()}\r\n`);
    expect(await outcome()).toBe('found');
  });
});

test('the namespace goes with the request, and a 404 from something other than Vault is no missing asset', async () => {
  const server = await startMockAgent();
  onTestFinished(server.stop);
  const store = await storeAt(`${server.origin}/vault/`, withToken('a-token'), { 'vault-namespace': 'admin/sales' });
  expect(await store.read(FOLDER, 'A key')).toEqual({ outcome: 'unavailable', problem: 'it answered HTTP 404' });
  expect(server.gets).toMatchObject([
    {
      url: '/vault/v1/secret/data/team/A%20key',
      headers: { 'x-vault-namespace': 'admin/sales', 'x-vault-token': 'a-token', 'x-vault-request': 'true' },
    },
  ]);
});

withFailingServers(async (origin, timeout) =>
  (await storeAt(origin, withToken('MARKER'), { 'external-store-timeout': timeout })).read(FOLDER, 'Key'),
);
