import * as t from 'io-ts';
import { PERMISSIONS } from '../../domain/access/permissions.js';
import { listOf, oneOf, struct } from '../../domain/codec.js';
import { FolderKey, IdentityId, Name, TokenId } from '../../domain/names.js';
import { pageOf, PageQuery, SearchQuery } from './common.js';
import { identityRoutes, Origin } from './identity-routes.js';
import { memberRoutes } from './member-routes.js';
import type { Route } from './route.js';

const Permissions = listOf(oneOf(PERMISSIONS));
const Named = struct({ name: Name });

export const Folder = struct({ key: FolderKey, name: Name });
export const Role = struct({ id: t.string, name: t.string, builtIn: t.boolean, permissions: Permissions });

export const accessRoutes = {
  whoAmI: {
    method: 'GET',
    path: '/me',
    summary: 'Show whom the token stands for',
    needs: [],
    reply: struct(
      {
        kind: oneOf(['user', 'application']),
        id: IdentityId,
        name: t.string,
        tokenId: TokenId,
        roles: listOf(t.string),
        permissions: Permissions,
      },
      Origin,
    ),
  },

  listFolders: {
    method: 'GET',
    path: '/folders',
    summary: 'List the folders that the caller can enter',
    needs: [],
    query: SearchQuery,
    reply: pageOf(Folder),
  },
  createFolder: {
    method: 'POST',
    path: '/folders',
    summary: 'Create a folder',
    needs: ['Tenant.Manage'],
    body: Named,
    creates: true,
    reply: Folder,
  },
  getFolder: {
    method: 'GET',
    path: '/folders/{folderKey}',
    summary: "Show a folder, with the caller's permissions in it",
    needs: [],
    reply: struct({ ...Folder.required, permissions: Permissions }),
  },
  renameFolder: {
    method: 'PATCH',
    path: '/folders/{folderKey}',
    summary: 'Rename a folder',
    needs: ['Tenant.Manage'],
    body: Named,
    reply: Folder,
  },
  deleteFolder: {
    method: 'DELETE',
    path: '/folders/{folderKey}',
    summary: 'Delete a folder that holds no agents',
    needs: ['Tenant.Manage'],
  },

  ...identityRoutes,

  listRoles: { method: 'GET', path: '/roles', summary: 'List roles', needs: [], query: PageQuery, reply: pageOf(Role) },
  createRole: {
    method: 'POST',
    path: '/roles',
    summary: 'Create a custom role',
    needs: ['Tenant.Manage'],
    body: struct({ name: Name, permissions: Permissions }),
    creates: true,
    reply: Role,
  },
  changeRole: {
    method: 'PATCH',
    path: '/roles/{roleName}',
    summary: "Replace a custom role's permissions",
    needs: ['Tenant.Manage'],
    body: struct({ permissions: Permissions }),
    reply: Role,
  },
  deleteRole: {
    method: 'DELETE',
    path: '/roles/{roleName}',
    summary: 'Delete a custom role that nobody holds',
    needs: ['Tenant.Manage'],
  },

  ...memberRoutes,
} as const satisfies Record<string, Route>;
