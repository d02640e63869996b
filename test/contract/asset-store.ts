import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { beforeEach, expect, test } from 'vitest';
import { revealed } from '../support/external-stores.js';

/**
 * What every AssetStore must do. `open(folderKeys)` maps those folders to new places, and gives
 * - `store`, and `refusedStore`, which has a wrong credential with MARKER in it;
 * - `put(folderKey, name, type, value)`, with the types and values of the management API;
 * - `forbid(folderKey)`, after which the operator may not read its asset `Forbidden`;
 * - `placeOf(folderKey)`, the last part of the name of its place.
 */
export function assetStoreContract(open) {
  const [mine, other, unmapped] = [randomUUID(), randomUUID(), randomUUID()];
  let bed;
  beforeEach(async () => {
    bed = await open([mine, other]);
  });
  const read = async (name, folder = mine) => revealed(await bed.store.read(folder, name));

  test.each([
    ['Text', 'some text, é', 'some text, é'],
    ['Secret', 'a-secret', 'a-secret'],
    ['Bool', false, 'false'],
    ['Integer', 0, '0'],
    ['Credential', { username: 'user', password: 'a-password' }, 'a-password'],
    ['WindowsCredential', { username: 'DOMAIN\\user', password: 'a-password' }, 'a-password'],
  ])('an asset of type %s is one value', async (type, given, value) => {
    await bed.put(mine, 'Key', type, given);
    expect(await read('Key')).toEqual({ outcome: 'found', value });
  });

  test('a key-value list and an empty value are of no use', async () => {
    await bed.put(mine, 'List', 'KeyValueList', { a: '1', b: '2' });
    await bed.put(mine, 'Blank', 'Secret', '');
    expect(await read('List')).toEqual({ outcome: 'unusable', type: 'KeyValueList' });
    expect(await read('Blank')).toEqual({ outcome: 'unusable', type: 'blank entry' });
  });

  test('a new value counts at once, and prints as a mask', async () => {
    for (const value of ['MARKER-1', 'MARKER-2']) {
      await bed.put(mine, 'Key', 'Secret', value);
      const result = await bed.store.read(mine, 'Key');
      expect(result.value.reveal()).toBe(value);
      expect(inspect(result, { depth: 9 }) + JSON.stringify(result)).not.toContain('MARKER');
    }
  });

  test('each folder has only its own assets, and an unmapped one has none', async () => {
    await bed.put(other, 'Key', 'Secret', 'theirs');
    expect([mine, other, unmapped].map((folder) => bed.store.serves(folder))).toEqual([true, true, false]);
    expect([await read('Key'), await read('Key', unmapped)]).toEqual([{ outcome: 'missing' }, { outcome: 'missing' }]);
    expect(await read('Key', other)).toEqual({ outcome: 'found', value: 'theirs' });
  });

  test.each([
    "it's",
    "''",
    'a b',
    'a+b',
    'a?version=1',
    'a#b',
    'a&$top=9',
    '%2F',
    '%2E%2E',
    '100%',
    'a..b',
    'Ünï 鍵 🔑',
  ])('the name %s means itself', async (name) => {
    await bed.put(mine, 'a', 'Secret', 'a neighbour');
    expect(await read(name)).toEqual({ outcome: 'missing' });
    await bed.put(mine, name, 'Secret', 'the one');
    expect(await read(name)).toEqual({ outcome: 'found', value: 'the one' });
  });

  test('no name leads to another asset', async () => {
    for (const folder of [mine, other]) await bed.put(folder, 'Key', 'Secret', 'not to be read');
    const theirs = `../${bed.placeOf(other)}/Key`;
    const paths = [
      theirs,
      encodeURIComponent(theirs),
      theirs.replaceAll('/', '\\'),
      './Key',
      '/Key',
      'Key/',
      '.',
      '..',
    ];
    const queries = [
      "x' or Name eq 'Key",
      "Key'&x='",
      'Key?',
      'Key#',
      'Key\0',
      'Key\r\nx: y',
      'Key\ud800',
      'Ke\u200by',
      '',
    ];
    for (const name of [...paths, ...queries]) expect(await read(name), name).toEqual({ outcome: 'missing' });
  });

  test('an asset that the operator may not read is forbidden', async () => {
    await bed.put(mine, 'Forbidden', 'Secret', 'not to be read');
    await bed.forbid(mine);
    expect(await read('Forbidden')).toEqual({ outcome: 'forbidden' });
  });

  test("a store that refuses the operator's credential is unavailable", async () => {
    const result = await bed.refusedStore.read(mine, 'Key');
    expect(result).toEqual({ outcome: 'unavailable', problem: expect.stringContaining("refused the gateway's") });
    expect(result.problem).not.toContain('MARKER');
  });
}
