import { left, right } from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import type { FolderKey, Name } from '../names.js';
import { folderNamed, type Access, type AccessEvent } from './access.js';

export const createFolder =
  (key: FolderKey, name: Name): Decision<Access, AccessEvent> =>
  (access) =>
    folderNamed(access, name)
      ? left({ type: 'NameTaken', what: 'folder' })
      : right([{ type: 'FolderCreated', subject: key, name }]);

export const renameFolder =
  (key: FolderKey, name: Name): Decision<Access, AccessEvent> =>
  (access) => {
    const folder = access.folders.get(key);
    if (!folder) return left({ type: 'NoFolderAccess' });
    if (folder.name === name) return right([]);
    const taken = (folderNamed(access, name) ?? folder) !== folder;
    return taken ? left({ type: 'NameTaken', what: 'folder' }) : right([{ type: 'FolderRenamed', subject: key, name }]);
  };

export const deleteFolder =
  (key: FolderKey): Decision<Access, AccessEvent> =>
  ({ folders }) =>
    folders.get(key) ? right([{ type: 'FolderDeleted', subject: key }]) : left({ type: 'NoFolderAccess' });
