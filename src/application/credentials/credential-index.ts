import type { Connection, ConnectionId } from '../../domain/credentials/connection.js';
import type { FolderKey } from '../../domain/names.js';
import type { Journals } from '../history/journals.js';
import type { Directory, TenantView } from '../projections/directory.js';

/** A connection, and where it lives. */
export interface PlacedConnection {
  readonly tenant: TenantView;
  readonly folderKey: FolderKey;
  readonly connection: Connection;
}

export const secretsOfAsset = (id: string): string => `asset-secrets-${id}`;
export const secretsOfConnection = (id: string): string => `connection-secrets-${id}`;
export const grantSlotOf = (id: string): string => `connection-grant-${id}`;
export const linkSlotOf = (id: string): string => `connection-link-${id}`;
export const allKeptFor = (connectionId: string): string[] =>
  [secretsOfConnection, grantSlotOf, linkSlotOf].map((nameOf) => nameOf(connectionId));

/** Every asset and connection there has ever been, by id. An agent may use a connection of another folder. */
export class CredentialIndex {
  readonly #folderOfAsset = new Map<string, FolderKey>();
  readonly #folderOfConnection = new Map<string, FolderKey>();
  readonly #connections = new Map<string, PlacedConnection>();

  constructor(
    private readonly journals: Journals,
    private readonly directory: Directory,
  ) {
    journals.assets.subscribe(({ key, event }) => this.#folderOfAsset.set(event.subject, key as FolderKey));
    journals.connections.subscribe(({ key, event: { subject }, state }) => {
      const [tenant, folderKey, connection] = [directory.tenantOf(key), key as FolderKey, state.byId.get(subject)];
      this.#folderOfConnection.set(subject, folderKey);
      if (tenant && connection) this.#connections.set(subject, { tenant, folderKey, connection });
      else this.#connections.delete(subject);
    });
  }

  /** The same object for as long as the connection stays as it is. It may be another tenant's. */
  connection(id: string): PlacedConnection | undefined {
    const placed = this.#connections.get(id);
    return placed?.tenant.access.folders.get(placed.folderKey) && placed;
  }

  whyGone(id: ConnectionId): string {
    return this.#connections.has(id) ? 'its folder has been deleted' : 'it has been removed';
  }

  /** The names under which secrets were kept for what has been removed, or has lost its folder. */
  abandonedSecrets(onlyIn?: FolderKey): string[] {
    const idsIn = (folders: Map<string, FolderKey>, isLive: (id: string, key: FolderKey) => unknown) =>
      [...folders].flatMap(([id, key]) => ((onlyIn ?? key) === key && !isLive(id, key) ? id : []));
    const isLiveAsset = (id: string, key: FolderKey) =>
      this.directory.tenantOf(key)?.access.folders.get(key) && this.journals.assets.state(key).byId.get(id);
    return [
      ...idsIn(this.#folderOfAsset, isLiveAsset).map(secretsOfAsset),
      ...idsIn(this.#folderOfConnection, (id) => this.connection(id)).flatMap(allKeptFor),
    ];
  }
}
