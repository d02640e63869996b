import { holds } from '../../domain/access/authorization.js';
import type { Editor, SecretRef } from '../../domain/credentials/approval.js';
import { assetNamed } from '../../domain/credentials/asset.js';
import { keeperOf } from '../../domain/credentials/connection.js';
import type { FolderKey, IdentityId } from '../../domain/names.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';
import { assetStoreOf } from './asset-reader.js';

export type EditorNeeds = 'journals' | 'credentialIndex' | 'externalStores';

/** Who supplied the current value of a secret that an agent in this folder refers to. */
export function keeperIn(
  { journals, credentialIndex, externalStores }: Pick<Services, EditorNeeds>,
  folderKey: FolderKey,
  secret: SecretRef,
): IdentityId | undefined {
  if ('connection' in secret) {
    const placed = credentialIndex.connection(secret.connection);
    return placed && keeperOf(placed.connection);
  }
  if (assetStoreOf(externalStores, folderKey)) return undefined;
  return assetNamed(journals.assets.state(folderKey), secret.asset)?.setBy;
}

/** Everything is asked each time, since it may change while a card is being fetched. */
export function editorOf(
  services: Pick<Services, EditorNeeds>,
  { tenant, actor }: Principal,
  folderKey: FolderKey,
): Editor {
  const maySendIn = (key: FolderKey) => holds(tenant.access, actor.id, key, 'Secrets.Send');
  return {
    id: actor.id,
    get maySendSecrets() {
      return maySendIn(folderKey);
    },
    maySend: (secret) =>
      maySendIn(
        ('connection' in secret ? services.credentialIndex.connection(secret.connection) : undefined)?.folderKey ??
          folderKey,
      ),
    keeperOf: (secret) => keeperIn(services, folderKey, secret),
  };
}
