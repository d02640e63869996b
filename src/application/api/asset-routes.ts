import * as t from 'io-ts';
import { integer, listOf, oneOf, scalar, struct } from '../../domain/codec.js';
import { ASSET_TYPES, AssetName, type AssetType } from '../../domain/credentials/asset.js';
import { Description } from './agent-routes.js';
import { pageOf, revised, SearchQuery, textOfUpTo } from './common.js';
import type { Route } from './route.js';

const Text = textOfUpTo(16 * 1024);
const Login = struct({ username: Text, password: Text });
const Pairs = scalar('an object of up to 100 texts', { type: 'object' }, (input) =>
  t.UnknownRecord.is(input) && listOf(Text, 100).validate(Object.values(input), [])._tag === 'Right'
    ? input
    : undefined,
);
const holding = (value: t.Mixed) => struct({ value });

export const ASSET_VALUES: Record<AssetType, t.Mixed> = {
  Text: holding(Text),
  Secret: holding(Text),
  Bool: holding(t.boolean),
  Integer: holding(integer(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)),
  Credential: holding(Login),
  WindowsCredential: holding(Login),
  KeyValueList: holding(
    t.union([Pairs, listOf(struct({ key: Text, value: Text }), 100)], `${Pairs.name}, or a list of {key, value}`),
  ),
};

/** The use case judges it by the asset's type. */
const Value = scalar<unknown>(
  'text, true or false, a whole number, {username, password} or a list of {key, value}, as the type requires',
  {},
  (input) => input ?? undefined,
);

const summary = {
  id: t.string,
  name: t.string,
  type: oneOf(ASSET_TYPES),
  description: t.string,
  value: t.string,
  setBy: t.string,
  ...revised,
};
const marks = { needsReentry: t.boolean };
const Asset = struct(
  { ...summary, usedBy: listOf(struct({ slug: t.string, isApproved: t.boolean }), 1_000_000) },
  marks,
);

const mayRead = ['Assets.View', 'Assets.Edit', 'Audit.View'] as const;

export const assetRoutes = {
  listAssets: {
    method: 'GET',
    path: '/folders/{folderKey}/assets',
    summary: 'List assets, without their values',
    needs: mayRead,
    query: SearchQuery,
    reply: pageOf(struct(summary, marks)),
  },
  createAsset: {
    method: 'POST',
    path: '/folders/{folderKey}/assets',
    summary: 'Store a value that headers can refer to as %ASSETS/Name%',
    needs: ['Assets.Create'],
    body: struct({ name: AssetName, type: oneOf(ASSET_TYPES), value: Value }, { description: Description }),
    creates: true,
    reply: Asset,
  },
  getAsset: {
    method: 'GET',
    path: '/folders/{folderKey}/assets/{asset}',
    summary: 'Show an asset, by name or id, and the agents that use it',
    needs: mayRead,
    reply: Asset,
  },
  editAsset: {
    method: 'PATCH',
    path: '/folders/{folderKey}/assets/{asset}',
    summary: 'Rotate an asset, from the next call on, or describe it',
    needs: ['Assets.Edit'],
    body: struct({}, { value: Value, description: Description }),
    conditional: true,
    reply: Asset,
  },
  removeAsset: {
    method: 'DELETE',
    path: '/folders/{folderKey}/assets/{asset}',
    summary: 'Remove an asset, and erase its values',
    needs: ['Assets.Delete'],
    conditional: true,
  },
} as const satisfies Record<string, Route>;
