import type { AssetStore } from '../../../application/ports/external-stores.js';
import type { FolderKey } from '../../../domain/names.js';
import { Secret } from '../../../domain/secret.js';
import { isUnavailable, MINE, MISSING, OTHER, servesOnlyMapped, UNMAPPED, type OpenFor } from './external-store.js';
import { same, testsOf, type Test } from './suite.js';

export type AssetValue = string | boolean | number | Readonly<Record<string, string>>;

export interface AssetBed {
  readonly store: AssetStore;
  /** Creates or replaces an asset, with a type and a value as the management API takes them. */
  put(folderKey: FolderKey, name: string, type: string, value: AssetValue): unknown;
  /** The last part of the name of the folder's place in the store, if that is not its key. */
  placeOf?(folderKey: FolderKey): string;
}

export interface GuardedAssetBed extends AssetBed {
  /** The same store under a wrong credential, which has MARKER in it. */
  readonly refusedStore: AssetStore;
  /** After this the operator may not read the folder's asset `Forbidden`. */
  forbid(folderKey: FolderKey): unknown;
}

const TYPES: [string, AssetValue, string][] = [
  ['Text', 'some text, é', 'some text, é'],
  ['Secret', 'a-secret', 'a-secret'],
  ['Bool', false, 'false'],
  ['Integer', 0, '0'],
  ['Credential', { username: 'user', password: 'a-password' }, 'a-password'],
  ['WindowsCredential', { username: 'DOMAIN\\user', password: 'a-password' }, 'a-password'],
];
const ODD_NAMES = "it's|''|a b|a+b|a?version=1|a#b|a&$top=9|%2F|%2E%2E|100%|a..b|Ünï 鍵 🔑|constructor".split('|');
const PATHS = ['./Key', '/Key', 'Key/', '.', '..', '', '__proto__'];
const QUERIES = ["x' or Name eq 'Key", "Key'&x='", 'Key?', 'Key#', 'Key\0', 'Key\r\nx: y', 'Key\ud800', 'Ke\u200by'];

const found = (value: string) => ({ outcome: 'found', value: new Secret(value) });

/** What every AssetStore must do. */
export function assetStoreContract(test: Test, open: OpenFor<AssetBed>): void {
  const it = testsOf(test, () => open([MINE, OTHER]));

  for (const [type, given, value] of TYPES) {
    it(`an asset of type ${type} is one value, as a Secret`, async (bed) => {
      await bed.put(MINE, 'Key', type, given);
      same(await bed.store.read(MINE, 'Key'), found(value));
    });
  }

  it('a key-value list and an empty value are of no use', async (bed) => {
    await bed.put(MINE, 'List', 'KeyValueList', { a: '1', b: '2' });
    await bed.put(MINE, 'Blank', 'Secret', '');
    same(await bed.store.read(MINE, 'List'), { outcome: 'unusable', type: 'KeyValueList' });
    same(await bed.store.read(MINE, 'Blank'), { outcome: 'unusable', type: 'blank entry' });
  });

  it('a new value counts at once', async (bed) => {
    for (const value of ['first', 'second']) {
      await bed.put(MINE, 'Key', 'Secret', value);
      same(await bed.store.read(MINE, 'Key'), found(value));
    }
  });

  it('each folder has only its own assets, and an unmapped one has none', async (bed) => {
    await bed.put(OTHER, 'Key', 'Secret', 'theirs');
    servesOnlyMapped(bed.store);
    for (const folder of [MINE, UNMAPPED]) same(await bed.store.read(folder, 'Key'), MISSING);
    same(await bed.store.read(OTHER, 'Key'), found('theirs'));
  });

  for (const name of ODD_NAMES) {
    it(`the name ${name} means itself`, async (bed) => {
      await bed.put(MINE, 'a', 'Secret', 'a neighbour');
      same(await bed.store.read(MINE, name), MISSING);
      await bed.put(MINE, name, 'Secret', 'the one');
      same(await bed.store.read(MINE, name), found('the one'));
    });
  }

  it('no name leads to another asset', async (bed) => {
    for (const folder of [MINE, OTHER]) await bed.put(folder, 'Key', 'Secret', 'not to be read');
    const theirs = `../${bed.placeOf?.(OTHER) ?? OTHER}/Key`;
    for (const name of [theirs, encodeURIComponent(theirs), theirs.replaceAll('/', '\\'), ...PATHS, ...QUERIES]) {
      same(await bed.store.read(MINE, name), MISSING, name);
    }
  });
}

/** The same, and more, for a store that asks the operator for a credential. */
export function guardedAssetStoreContract(test: Test, open: OpenFor<GuardedAssetBed>): void {
  assetStoreContract(test, open);
  const it = testsOf(test, () => open([MINE, OTHER]));

  it('an asset that the operator may not read is forbidden', async (bed) => {
    await bed.put(MINE, 'Forbidden', 'Secret', 'not to be read');
    await bed.forbid(MINE);
    same(await bed.store.read(MINE, 'Forbidden'), { outcome: 'forbidden' });
  });

  it("a store that refuses the operator's credential is unavailable", async ({ refusedStore }) => {
    isUnavailable(await refusedStore.read(MINE, 'Key'));
  });
}
