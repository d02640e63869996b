import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import { matching } from '../codec.js';
import type { Failure } from '../failure.js';
import type { IdentityId } from '../names.js';
import { thatChange } from '../revisions.js';
import type { Sealed } from '../secret.js';
import { covers, type Approval } from './approval.js';
import { assetUnavailable } from './failures.js';
import { registerOf, type Entry, type Register, type Sets } from '../register.js';

export const ASSET_TYPES = [
  'Text',
  'Secret',
  'Bool',
  'Integer',
  'Credential',
  'WindowsCredential',
  'KeyValueList',
] as const;
export type AssetType = (typeof ASSET_TYPES)[number];

/** It must stand in a header between `%ASSETS/` and `%`, and in a URL as one segment. */
export const AssetName = matching(
  '1 to 200 printable ASCII characters other than % and /, with no space at either end and not only dots',
  /^(?! |\.+$)[ -$&-.0-~]{1,200}(?<! )$/,
);

export interface Asset extends Entry {
  readonly name: string;
  readonly valueType: AssetType;
  readonly description: string;
  /** As JSON. */
  readonly value: Sealed;
  /** Who last set the value, and so knows it. */
  readonly setBy: IdentityId;
}

export type AssetEvent =
  | Sets<'AssetCreated', Asset, Exclude<keyof Asset, keyof Entry>>
  | Sets<'AssetRotated', Asset, 'value' | 'setBy'>
  | Sets<'AssetDescribed', Asset, 'description'>
  | Sets<'AssetRemoved', Asset, never>;

export const folderAssets = registerOf<Asset, AssetEvent>({
  what: 'asset',
  schemaVersions: { AssetCreated: 1, AssetRotated: 1, AssetDescribed: 1, AssetRemoved: 1 },
  removal: 'AssetRemoved',
  keyOf: ({ name }) => name.toLowerCase(),
});

export const assetNamed = ({ byName }: Register<Asset>, name: string): Asset | undefined =>
  byName.get(name.toLowerCase());

export const createAsset = ({ id, ...asset }: Omit<Asset, 'revision' | 'createdAt' | 'updatedAt'>) =>
  folderAssets.keepingUnique(() => right([{ type: 'AssetCreated', subject: id, ...asset }]));

export const editAsset =
  (edit: { readonly value?: Sealed; readonly description?: string }, by: IdentityId): Decision<Asset, AssetEvent> =>
  (asset) => {
    const { id: subject } = asset;
    const { value = asset.value, description = asset.description } = edit;
    return right(
      thatChange<AssetEvent>(asset, [
        { type: 'AssetRotated', subject, value, setBy: value.id === asset.value.id ? asset.setBy : by },
        { type: 'AssetDescribed', subject, description },
      ]),
    );
  };

export const removeAsset: Decision<Asset, AssetEvent> = ({ id }) => right([{ type: 'AssetRemoved', subject: id }]);

export const MISSING = "the agent's folder has no asset of that name";
export const holdsNoSingleValue = (type: string): string => `it is a ${type}, which holds no single value`;

/** The asset of this name, if a header may carry it under this approval. */
export function sendableAsset(
  assets: Register<Asset>,
  name: string,
  approval: Approval | undefined,
): Either<Failure, Asset> {
  const asset = assetNamed(assets, name);
  if (!asset) return left(assetUnavailable(name, MISSING));
  if (asset.valueType === 'KeyValueList') return left(assetUnavailable(name, holdsNoSingleValue(asset.valueType)));
  return covers(approval, asset.setBy) ? right(asset) : left({ type: 'SecretNotApproved', asset: name });
}

/** What a header carries of a stored value: of a credential, its password. */
export function headerTextOf(json: string): string {
  const value = JSON.parse(json) as string | number | boolean | { readonly password: string };
  return typeof value === 'object' ? value.password : String(value);
}
