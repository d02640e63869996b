import * as t from 'io-ts';
import { listOf, nullable, struct } from '../../domain/codec.js';
import { GroupName, IdentityId } from '../../domain/names.js';
import { PageAsOf } from './as-of.js';
import { pageOf, PageQuery } from './common.js';
import type { Route } from './route.js';

const roles = listOf(t.string);
const Roles = struct({ roles });
export const Member = struct({ identityId: IdentityId, name: t.string, roles });

const GroupRoles = struct({ group: GroupName, roles }, { issuer: t.string });
export const GroupMapping = struct({ id: t.string, issuer: t.string, group: t.string, roles });

export const memberRoutes = {
  listTenantMembers: {
    method: 'GET',
    path: '/members',
    summary: 'List who holds roles for the whole tenant, or with Audit.View who held them',
    needs: ['Members.View', 'Tenant.Manage'],
    query: PageAsOf,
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
    summary: "List a folder's members, or with Audit.View those that it had",
    needs: ['Members.View'],
    query: PageAsOf,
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

  listIssuers: {
    method: 'GET',
    path: '/issuers',
    summary: 'List the OpenID Connect issuers whose tokens open this tenant',
    needs: [],
    query: PageQuery,
    reply: pageOf(struct({ id: t.string, issuer: t.string, clientId: nullable(t.string) })),
  },
  listTenantGroupMappings: {
    method: 'GET',
    path: '/group-mappings',
    summary: 'List the groups that hold roles for the whole tenant',
    needs: ['Members.View', 'Tenant.Manage'],
    query: PageAsOf,
    reply: pageOf(GroupMapping),
  },
  setTenantGroupMapping: {
    method: 'PUT',
    path: '/group-mappings',
    summary: "Set the roles that an issuer's group holds for the whole tenant",
    needs: ['Tenant.Manage'],
    body: GroupRoles,
    reply: GroupMapping,
  },
  removeTenantGroupMapping: {
    method: 'DELETE',
    path: '/group-mappings/{mappingId}',
    summary: "Take away a group's roles for the whole tenant",
    needs: ['Tenant.Manage'],
  },
  listFolderGroupMappings: {
    method: 'GET',
    path: '/folders/{folderKey}/group-mappings',
    summary: 'List the groups that hold roles in a folder',
    needs: ['Members.View'],
    query: PageAsOf,
    reply: pageOf(GroupMapping),
  },
  setFolderGroupMapping: {
    method: 'PUT',
    path: '/folders/{folderKey}/group-mappings',
    summary: "Add an issuer's group to a folder (Members.Create), or set its roles there (Members.Edit)",
    needs: ['Members.Edit', 'Members.Create'],
    body: GroupRoles,
    reply: GroupMapping,
  },
  removeFolderGroupMapping: {
    method: 'DELETE',
    path: '/folders/{folderKey}/group-mappings/{mappingId}',
    summary: 'Remove a group from a folder',
    needs: ['Members.Delete'],
  },
} as const satisfies Record<string, Route>;
