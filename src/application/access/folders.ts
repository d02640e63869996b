import { left } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { canEnter, permissionsOf } from '../../domain/access/authorization.js';
import * as decide from '../../domain/access/folder-decisions.js';
import type { FolderKey } from '../../domain/names.js';
import { fail, newId } from '../effects.js';
import { listPage, type UseCase } from '../use-case.js';
import { folderView } from './views.js';

export const listFolders: UseCase<'listFolders'> =
  () =>
  ({ tenant: { access }, actor }, { query }) =>
    listPage(access.folders, query, {
      view: folderView,
      visible: ({ key }) => canEnter(access, actor.id, key),
      text: ({ name }) => name,
    });

export const getFolder: UseCase<'getFolder'> =
  () =>
  ({ tenant: { access }, actor }, { params: { folderKey } }) => {
    const folder = access.folders.get(folderKey);
    if (!folder) return fail({ type: 'NoFolderAccess' });
    return TE.right({ ...folderView(folder), permissions: permissionsOf(access, actor.id, folderKey) });
  };

export const createFolder: UseCase<'createFolder', 'journals'> =
  ({ journals }) =>
  (caller, { body: { name } }) => {
    const key = newId<FolderKey>();
    return pipe(
      journals.access.execute(caller.tenant.id, caller, decide.createFolder(key, name)),
      TE.as({ key, name }),
    );
  };

export const renameFolder: UseCase<'renameFolder', 'journals'> =
  ({ journals }) =>
  (caller, { params: { folderKey: key }, body: { name } }) =>
    pipe(journals.access.execute(caller.tenant.id, caller, decide.renameFolder(key, name)), TE.as({ key, name }));

/** Its assets and connections go with it. Agents elsewhere that use those connections then fail. */
export const deleteFolder: UseCase<'deleteFolder', 'journals' | 'sealed' | 'credentialIndex'> =
  ({ journals, sealed, credentialIndex }) =>
  (caller, { params: { folderKey } }) =>
    pipe(
      journals.access.execute(caller.tenant.id, caller, (access) =>
        journals.agents.state(folderKey).bySlug.size + journals.deployments.state(folderKey).byName.size > 0
          ? left({ type: 'FolderNotEmpty' })
          : decide.deleteFolder(folderKey)(access),
      ),
      TE.flatMap(() => sealed.erase(credentialIndex.abandonedSecrets(folderKey))),
      TE.as(undefined),
    );
