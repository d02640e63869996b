import * as t from 'io-ts';
import {
  assetHolding,
  unavailable,
  type AssetResult,
  type AssetStore,
  type FolderMap,
} from '../../application/ports/external-stores.js';
import type { JsonExchange, JsonReply } from '../../application/ports/json-exchange.js';
import type { FolderKey } from '../../domain/names.js';
import type { Secret } from '../../domain/secret.js';

export interface VaultOptions {
  readonly url: string;
  /** Where the KV version 2 engine is mounted. */
  readonly mount: string;
  readonly namespace: string | undefined;
  /** To paths within the engine. */
  readonly folders: FolderMap;
  /** Asked at each read, since a Vault agent may have replaced it. */
  readonly token: () => Promise<Secret | undefined>;
}

const Version = t.type({ data: t.type({ data: t.UnknownRecord, metadata: t.type({ version: t.number }) }) });
const Refusal = t.type({ errors: t.array(t.string) });
const DeletedVersion = t.type({ data: t.type({ data: t.null }) });

/** Vault decodes `%2F` before it routes, so no escape can keep a slash inside a name. It refuses what is unprintable. */
const isOneSegment = (name: string): boolean => !/^\.{0,2}$|[/\\\p{C}]|[^\S ]/u.test(name);

const escaped = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

function valueIn(secret: Readonly<Record<string, unknown>>): unknown {
  if ('value' in secret) return secret.value;
  if ('username' in secret && 'password' in secret) return secret.password;
  const values = Object.values(secret);
  return values.length > 1 ? secret : values[0];
}

function resultOf({ status, body, problem }: JsonReply): AssetResult {
  if (status === 200 && Version.is(body)) return assetHolding(valueIn(body.data.data));
  if (status === 404 && DeletedVersion.is(body)) return { outcome: 'missing' };
  if (!Refusal.is(body)) return unavailable(problem);
  if (status === 404) {
    return body.errors.length === 0 ? { outcome: 'missing' } : unavailable('it has no engine at --vault-mount');
  }
  if (status !== 403) return unavailable(problem);
  const isTokenRefused = body.errors.some((error) => error.includes('invalid token'));
  return isTokenRefused
    ? unavailable("it refused the gateway's token, which may have expired")
    : { outcome: 'forbidden' };
}

/** An asset is the current version of the secret of that name, directly under the folder's path. */
export class VaultAssets implements AssetStore {
  readonly name = 'Vault';

  constructor(
    private readonly exchange: JsonExchange,
    private readonly options: VaultOptions,
  ) {}

  serves(folderKey: FolderKey): boolean {
    return this.options.folders.has(folderKey);
  }

  async read(folderKey: FolderKey, name: string): Promise<AssetResult> {
    const { url, mount, namespace, folders } = this.options;
    const path = folders.get(folderKey);
    if (path === undefined || !isOneSegment(name)) return { outcome: 'missing' };

    const token = await this.options.token();
    if (!token) return unavailable("the file with the gateway's token is empty or cannot be read");
    const headers = {
      'x-vault-token': token.reveal(),
      // A Vault proxy may be set to demand this.
      'x-vault-request': 'true',
      ...(namespace !== undefined && { 'x-vault-namespace': namespace }),
    };
    return resultOf(await this.exchange({ url: `${url}/v1/${escaped(`${mount}/data/${path}/${name}`)}`, headers }));
  }
}
