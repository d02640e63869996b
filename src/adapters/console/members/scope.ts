import type { Permission } from '../../../domain/access/permissions.js';
import { listAll, send } from '../api/client.js';
import type { Access } from '../shell/access.js';

interface GroupRoles {
  readonly group: string;
  readonly issuer: string;
  readonly roles: readonly string[];
}

/** A folder and the whole tenant have members and groups alike, at different routes. */
export const tenantScope = ({ holdsInTenant }: Access) => {
  const mayManage = holdsInTenant('Tenant.Manage');
  return {
    folderKey: undefined as string | undefined,
    may: { add: mayManage, edit: mayManage, remove: mayManage },
    /** Nobody grants what they do not hold. */
    mayGrant: (permission: Permission) => holdsInTenant(permission),
    members: () => listAll('listTenantMembers', {}),
    setMember: (identityId: string, roles: readonly string[]) =>
      send('setTenantMember', { params: { identityId }, body: { roles } }),
    removeMember: (identityId: string) => send('removeTenantMember', { params: { identityId } }),
    groups: () => listAll('listTenantGroupMappings', {}),
    setGroup: (body: GroupRoles) => send('setTenantGroupMapping', { body }),
    removeGroup: (mappingId: string) => send('removeTenantGroupMapping', { params: { mappingId } }),
  };
};
export type Scope = ReturnType<typeof tenantScope>;

export const folderScope = ({ holds }: Access, folderKey: string): Scope => ({
  folderKey,
  may: { add: holds('Members.Create'), edit: holds('Members.Edit'), remove: holds('Members.Delete') },
  mayGrant: (permission) => holds(permission),
  members: () => listAll('listFolderMembers', { params: { folderKey } }),
  setMember: (identityId, roles) => send('setFolderMember', { params: { folderKey, identityId }, body: { roles } }),
  removeMember: (identityId) => send('removeFolderMember', { params: { folderKey, identityId } }),
  groups: () => listAll('listFolderGroupMappings', { params: { folderKey } }),
  setGroup: (body) => send('setFolderGroupMapping', { params: { folderKey }, body }),
  removeGroup: (mappingId) => send('removeFolderGroupMapping', { params: { folderKey, mappingId } }),
});
