import * as t from 'io-ts';
import { PERMISSIONS } from '../../domain/access/permissions.js';
import { listOf, nullable, oneOf, struct } from '../../domain/codec.js';
import { FolderKey, IdentityId, Name, TokenId } from '../../domain/names.js';
import { Instant, pageOf, PageQuery, SearchQuery } from './common.js';
import type { Route } from './route.js';

const Permissions = listOf(oneOf(PERMISSIONS));
const Named = struct({ name: Name });

export const Folder = struct({ key: FolderKey, name: Name });
export const User = struct({ id: IdentityId, name: Name, isActive: t.boolean });
export const Role = struct({ id: t.string, name: t.string, builtIn: t.boolean, permissions: Permissions });
export const Member = struct({ identityId: IdentityId, name: t.string, roles: listOf(t.string) });

const tokenFields = {
  id: TokenId,
  name: Name,
  createdAt: Instant,
  expiresAt: nullable(Instant),
  issuedBy: nullable(IdentityId),
};
export const Token = struct(tokenFields);

const Roles = struct({ roles: listOf(t.string) });

export const accessRoutes = {
  whoAmI: {
    method: 'GET',
    path: '/me',
    summary: 'Show whom the token stands for',
    needs: [],
    reply: struct({
      id: IdentityId,
      name: t.string,
      tokenId: TokenId,
      roles: listOf(t.string),
      permissions: Permissions,
    }),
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

  listUsers: {
    method: 'GET',
    path: '/users',
    summary: 'List users; needs Members.View in any one folder',
    needs: [],
    query: SearchQuery,
    reply: pageOf(User),
  },
  createUser: {
    method: 'POST',
    path: '/users',
    summary: 'Create a user',
    needs: ['Tenant.Manage'],
    body: Named,
    creates: true,
    reply: User,
  },
  switchUser: {
    method: 'PATCH',
    path: '/users/{identityId}',
    summary: 'Disable or enable a user',
    needs: ['Tenant.Manage'],
    body: struct({ isActive: t.boolean }),
    reply: User,
  },

  listTokens: {
    method: 'GET',
    path: '/users/{identityId}/tokens',
    summary: "List a user's tokens; another's need Tenant.Manage",
    needs: [],
    query: PageQuery,
    reply: pageOf(Token),
  },
  issueToken: {
    method: 'POST',
    path: '/users/{identityId}/tokens',
    summary: 'Issue a personal access token, shown only in this reply; one for another user needs Tenant.Manage',
    needs: [],
    body: struct({ name: Name }, { expiresAt: nullable(Instant) }),
    creates: true,
    reply: struct({ ...tokenFields, token: t.string }),
  },
  revokeToken: {
    method: 'DELETE',
    path: '/users/{identityId}/tokens/{tokenId}',
    summary: "Revoke a token and end its open calls; another's needs Tenant.Manage",
    needs: [],
  },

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

  listTenantMembers: {
    method: 'GET',
    path: '/members',
    summary: 'List who holds roles for the whole tenant',
    needs: ['Members.View', 'Tenant.Manage'],
    query: PageQuery,
    reply: pageOf(Member),
  },
  setTenantMember: {
    method: 'PUT',
    path: '/members/{identityId}',
    summary: 'Set the roles that someone holds for the whole tenant',
    needs: ['Tenant.Manage'],
    body: Roles,
    reply: Member,
  },
  removeTenantMember: {
    method: 'DELETE',
    path: '/members/{identityId}',
    summary: "Take away someone's roles for the whole tenant",
    needs: ['Tenant.Manage'],
  },
  listFolderMembers: {
    method: 'GET',
    path: '/folders/{folderKey}/members',
    summary: "List a folder's members",
    needs: ['Members.View'],
    query: PageQuery,
    reply: pageOf(Member),
  },
  setFolderMember: {
    method: 'PUT',
    path: '/folders/{folderKey}/members/{identityId}',
    summary: 'Add a member to a folder (Members.Create), or set their roles there (Members.Edit)',
    needs: ['Members.Edit', 'Members.Create'],
    body: Roles,
    reply: Member,
  },
  removeFolderMember: {
    method: 'DELETE',
    path: '/folders/{folderKey}/members/{identityId}',
    summary: 'Remove a member from a folder',
    needs: ['Members.Delete'],
  },
} as const satisfies Record<string, Route>;
