import { left, right } from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import { nameKey, type FolderKey, type Name } from '../names.js';
import type { Access, AccessEvent } from './access.js';

export const createFolder =
  (key: FolderKey, name: Name): Decision<Access, AccessEvent> =>
  ({ folderNames }) =>
    folderNames.has(nameKey(name))
      ? left({ type: 'NameTaken', what: 'folder' })
      : right([{ type: 'FolderCreated', subject: key, name }]);

export const renameFolder =
  (key: FolderKey, name: Name): Decision<Access, AccessEvent> =>
  ({ folders, folderNames }) => {
    const folder = folders.get(key);
    if (!folder) return left({ type: 'NoFolderAccess' });
    if (folder.name === name) return right([]);
    const taken = nameKey(name) !== nameKey(folder.name) && folderNames.has(nameKey(name));
    return taken ? left({ type: 'NameTaken', what: 'folder' }) : right([{ type: 'FolderRenamed', subject: key, name }]);
  };

export const deleteFolder =
  (key: FolderKey): Decision<Access, AccessEvent> =>
  ({ folders }) =>
    folders.get(key) ? right([{ type: 'FolderDeleted', subject: key }]) : left({ type: 'NoFolderAccess' });
