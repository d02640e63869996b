import * as t from 'io-ts';
import {
  assetHolding,
  unavailable,
  type AssetResult,
  type AssetStore,
  type FolderMap,
} from '../../application/ports/external-stores.js';
import { nullable } from '../../domain/codec.js';
import { UNPRINTABLE, type FolderKey } from '../../domain/names.js';
import { refusalOf, reply } from './replies.js';
import type { Tenant } from './tenant.js';

const ASSETS = 'orchestrator_/odata/Assets/UiPath.Server.Configuration.OData';

const Asset = reply(
  { Name: t.string, ValueType: t.string },
  {
    StringValue: nullable(t.string),
    BoolValue: nullable(t.boolean),
    IntValue: nullable(t.number),
    SecretValue: nullable(t.string),
    CredentialPassword: nullable(t.string),
    ValueScope: nullable(t.string),
    HasDefaultValue: nullable(t.boolean),
    AllowDirectApiAccess: nullable(t.boolean),
  },
);
type Asset = t.TypeOf<typeof Asset>;
const Listing = t.type({ value: t.array(Asset) });

/** The field that holds each type's value. A listing has only the first kind. */
const LISTED = new Map<string, keyof Asset>([
  ['Text', 'StringValue'],
  ['Bool', 'BoolValue'],
  ['Integer', 'IntValue'],
]);
const WITHHELD = new Map<string, keyof Asset>([
  ['Secret', 'SecretValue'],
  ['Credential', 'CredentialPassword'],
  ['WindowsCredential', 'CredentialPassword'],
]);
const OTHER_TYPES = ['KeyValueList', 'DBConnectionString', 'HttpConnectionString'];

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export class OrchestratorAssets implements AssetStore {
  readonly name = 'Orchestrator';

  constructor(
    private readonly tenant: Tenant,
    private readonly folders: FolderMap,
  ) {}

  serves(folderKey: FolderKey): boolean {
    return this.folders.has(folderKey);
  }

  async read(folderKey: FolderKey, name: string): Promise<AssetResult> {
    const folder = this.folders.get(folderKey);
    if (folder === undefined || name === '' || name.search(UNPRINTABLE) >= 0) return { outcome: 'missing' };

    const query = `$filter=${encodeURIComponent(`Name eq ${literal(name)}`)}&$top=1`;
    const { status, body, problem } = await this.tenant.ask(folder, `${ASSETS}.GetFiltered?${query}`);
    if (status === 403) return { outcome: 'forbidden' };
    if (status !== 200 || !Listing.is(body)) return unavailable(problem);
    // Whatever the server made of the filter, no other asset stands in for the one that was named.
    const asset = body.value.find(({ Name }) => Name.toLowerCase() === name.toLowerCase());
    return asset ? this.#valueOf(folder, asset) : { outcome: 'missing' };
  }

  async #valueOf(folder: string, asset: Asset): Promise<AssetResult> {
    // It has values only for robots, and its own fields hold a false or a zero that nobody set.
    if (asset.ValueScope === 'PerRobot' && asset.HasDefaultValue === false) return assetHolding(undefined);
    const [listed, withheld] = [LISTED.get(asset.ValueType), WITHHELD.get(asset.ValueType)];
    if (listed) return assetHolding(asset[listed]);
    if (!withheld)
      return { outcome: 'unusable', type: OTHER_TYPES.find((type) => type === asset.ValueType) ?? 'new type of asset' };
    if (asset.AllowDirectApiAccess === false) return { outcome: 'forbidden' };

    const { status, body, problem } = await this.tenant.ask(folder, `${ASSETS}.GetRobotAssetByNameForRobotKey`, {
      assetName: asset.Name,
      supportsCredentialsProxyDisconnected: false,
    });
    if (status === 200 && Asset.is(body)) return assetHolding(body[withheld]);
    return refusalOf(status) ?? unavailable(problem);
  }
}
