import { randomUUID } from 'node:crypto';
import { beforeEach, describe, expect, test } from 'vitest';
import { connectionStoreContract, guardedAssetStoreContract } from '../../../src/infrastructure/testing/index.js';
import { withFailingServers } from '../failing-server.js';
import { externalStoresOf, folderList, revealed } from '../../support/external-stores.js';
import { startUipathStandIn } from '../../support/uipath-stand-in.js';

const [FOLDER, THERE] = [randomUUID(), randomUUID()];

let uipath, time;
beforeEach(async ({ onTestFinished }) => {
  [uipath, time] = [await startUipathStandIn(), 0];
  onTestFinished(uipath.stop);
});

async function storesOf(places = { [FOLDER]: THERE }, secret = uipath.secret, flags = {}) {
  const folders = folderList(places);
  const all = { ...uipath.flags, 'uipath-asset-folders': folders, 'uipath-connection-folders': folders, ...flags };
  const { assets, connections } = await externalStoresOf(
    all,
    { GATEHOUSE_UIPATH_CLIENT_SECRET: secret },
    { now: () => time },
  );
  return { assets: assets[0], connections };
}

async function contractBed(kind, folderKeys) {
  const places = Object.fromEntries(folderKeys.map((key) => [key, randomUUID()]));
  return {
    store: (await storesOf(places))[kind],
    refusedStore: (await storesOf(places, 'MARKER-wrong'))[kind],
    placeOf: (folder) => places[folder],
  };
}

const FIELDS = { Text: 'StringValue', Secret: 'SecretValue', Bool: 'BoolValue', Integer: 'IntValue' };

describe('Orchestrator assets', () => {
  guardedAssetStoreContract(test, async (folderKeys) => {
    const bed = await contractBed('assets', folderKeys);
    const fieldsOf = (type, value) =>
      value.password
        ? { CredentialUsername: value.username, CredentialPassword: value.password }
        : { [FIELDS[type] ?? type]: value };
    return {
      ...bed,
      put: (folder, Name, ValueType, value) =>
        uipath.putAsset(bed.placeOf(folder), { Name, ValueType, ...fieldsOf(ValueType, value) }),
      forbid: (folder) => uipath.forbiddenFolders.add(bed.placeOf(folder)),
    };
  });

  const read = async (name) => revealed(await (await storesOf()).assets.read(FOLDER, name));

  test.each([
    [{ ValueType: 'Text', StringValue: 'v', AllowDirectApiAccess: false }, { value: 'v' }],
    [{ ValueType: 'Secret', SecretValue: 'v', AllowDirectApiAccess: false }, { outcome: 'forbidden' }],
    [{ ValueType: 'Secret', SecretValue: 'v', AllowDirectApiAccess: undefined }, { outcome: 'forbidden' }],
    [{ ValueType: 'Integer', ValueScope: 'PerRobot', HasDefaultValue: false }, { type: 'blank entry' }],
    [{ ValueType: 'Integer', IntValue: 7, ValueScope: 'PerRobot', HasDefaultValue: true }, { value: '7' }],
    [{ ValueType: 'DBConnectionString' }, { type: 'DBConnectionString' }],
    [{ ValueType: '<b>constructor' }, { type: 'new type of asset' }],
  ])('the asset %j gives %j', async (fields, result) => {
    uipath.putAsset(THERE, { Name: 'KEY', ...fields });
    expect(await read('Key')).toMatchObject(result);
  });

  test('an asset of another name is not taken, even if the server offers it', async () => {
    const value = [{ Name: 'Other', ValueType: 'Text', StringValue: 'v' }];
    uipath.intercept = ({ method }) => (method === 'GET' ? [200, { value }] : undefined);
    expect(await read('Key')).toEqual({ outcome: 'missing' });
  });
});

describe('Integration Service connections', () => {
  connectionStoreContract(test, async (folderKeys) => {
    const bed = await contractBed('connections', folderKeys);
    return { ...bed, put: (folder, fields) => uipath.putConnection(bed.placeOf(folder), fields) };
  });

  test.each([
    ['is in another folder', randomUUID(), 'missing'],
    ['does not say its folder', undefined, 'unavailable'],
  ])('no token is asked of a connection that %s', async (_, folder, outcome) => {
    const id = uipath.putConnection(folder, { token: 'theirs' });
    expect(await (await storesOf()).connections.token(FOLDER, id)).toMatchObject({ outcome });
    expect(uipath.requests).toHaveLength(1);
  });

  test('a token that would break a header is not passed on', async () => {
    const id = uipath.putConnection(THERE, { token: 'a\r\nx-other: b' });
    expect(await (await storesOf()).connections.token(FOLDER, id)).toMatchObject({ outcome: 'unavailable' });
  });
});

describe("the operator's token", () => {
  let ask;
  beforeEach(async () => {
    const { assets, connections } = await storesOf();
    const id = uipath.putConnection(THERE, { token: 't' });
    uipath.putAsset(THERE, { Name: 'Key', ValueType: 'Text', StringValue: 'v' });
    ask = async (count = 1) => {
      const one = (_, n) => (n % 2 ? connections.token(FOLDER, id) : assets.read(FOLDER, 'Key'));
      const results = await Promise.all(Array.from({ length: count }, one));
      return [...new Set(results.map((result) => result.problem ?? result.outcome))].join();
    };
  });

  test('is asked for once, however many wait, and serves both stores', async () => {
    expect(await ask(100)).toBe('found');
    expect(uipath.signIns).toEqual([
      { grant_type: 'client_credentials', client_id: 'gateway', client_secret: uipath.secret, scope: 'OR.Default' },
    ]);
  });

  test.each([
    [3600, 3540],
    [20, 10],
    [undefined, 240],
  ])('that lasts %s seconds is renewed after %i', async (lifetime, kept) => {
    uipath.tokenSeconds = lifetime;
    const signIns = [];
    for (time of [0, kept * 1000 - 1, kept * 1000]) {
      await ask(4);
      signIns.push(uipath.signIns.length);
    }
    expect(signIns).toEqual([1, 1, 2]);
  });

  test('is replaced once when it is refused, and no reader notices', async () => {
    await ask();
    uipath.tokens.clear();
    expect([await ask(100), uipath.signIns.length]).toEqual(['found', 2]);
  });

  test('is given up when a new one is refused too', async () => {
    uipath.intercept = ({ method }) => (method === 'GET' ? [401, {}] : undefined);
    expect([await ask(), uipath.signIns.length]).toEqual([expect.stringContaining('--uipath-scope'), 2]);
  });

  test.each([403, 404, 503])('that got HTTP %i says nothing of the asset, and is asked for again', async (status) => {
    uipath.intercept = () => [status, {}];
    expect(await ask(2)).toBe(`the gateway could not sign in, since it answered HTTP ${status}`);
    uipath.intercept = () => undefined;
    expect(await ask(2)).toBe('found');
  });
});

withFailingServers(async (origin, timeout) => {
  const flags = { 'uipath-url': `${origin}/acme/prod`, 'external-store-timeout': timeout };
  return (await storesOf(undefined, 'MARKER', flags)).assets.read(FOLDER, 'Key');
});
