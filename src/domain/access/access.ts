import type { Aggregate } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import { nameKey, type FolderKey, type IdentityId, type Name, type RoleId } from '../names.js';
import type { Permission } from './permissions.js';
import { BUILT_IN_ROLES, type Role } from './roles.js';

export interface User {
  readonly id: IdentityId;
  readonly name: Name;
  readonly isActive: boolean;
}

export interface Member {
  readonly identityId: IdentityId;
  readonly roleIds: readonly RoleId[];
}

export interface Folder {
  readonly key: FolderKey;
  readonly name: Name;
  readonly members: Catalog<IdentityId, Member>;
}

/** Where a role applies: in one folder, or throughout the tenant. */
export type Scope = FolderKey | 'tenant';

/** Who is in a tenant, and what they may do where. */
export interface Access {
  readonly users: Catalog<IdentityId, User>;
  readonly folders: Catalog<FolderKey, Folder>;
  readonly roles: Catalog<RoleId, Role>;
  readonly members: Catalog<IdentityId, Member>;
  readonly userNames: Map<string, IdentityId>;
  readonly folderNames: Set<string>;
}

export type AccessEvent =
  | { readonly type: 'UserCreated'; readonly subject: IdentityId; readonly name: Name }
  | { readonly type: 'UserDisabled' | 'UserEnabled'; readonly subject: IdentityId }
  | { readonly type: 'FolderCreated' | 'FolderRenamed'; readonly subject: FolderKey; readonly name: Name }
  | { readonly type: 'FolderDeleted'; readonly subject: FolderKey }
  | {
      readonly type: 'RoleCreated' | 'RoleChanged';
      readonly subject: RoleId;
      readonly name: string;
      readonly permissions: readonly Permission[];
    }
  | { readonly type: 'RoleDeleted'; readonly subject: RoleId }
  | {
      readonly type: 'RolesAssigned';
      readonly subject: IdentityId;
      readonly scope: Scope;
      readonly roleIds: readonly RoleId[];
    }
  | { readonly type: 'MemberRemoved'; readonly subject: IdentityId; readonly scope: Scope };

export const membersOf = (access: Access, scope: Scope): Catalog<IdentityId, Member> | undefined =>
  scope === 'tenant' ? access.members : access.folders.get(scope)?.members;

export const scopesOf = (access: Access): Scope[] => ['tenant', ...access.folders.values().map(({ key }) => key)];

export const roleNamed = (access: Access, name: string): Role | undefined =>
  access.roles.values().find((role) => nameKey(role.name) === nameKey(name));

function initial(): Access {
  const roles = new Catalog<RoleId, Role>();
  for (const role of BUILT_IN_ROLES) roles.set(role.id, role);
  return {
    users: new Catalog(),
    folders: new Catalog(),
    roles,
    members: new Catalog(),
    userNames: new Map(),
    folderNames: new Set(),
  };
}

function evolve(access: Access, event: AccessEvent): void {
  const { users, folders, roles, userNames, folderNames } = access;
  const previous = folders.get(event.subject);
  if (previous) folderNames.delete(nameKey(previous.name));

  switch (event.type) {
    case 'UserCreated':
      users.set(event.subject, { id: event.subject, name: event.name, isActive: true });
      userNames.set(nameKey(event.name), event.subject);
      break;
    case 'UserDisabled':
    case 'UserEnabled':
      users.update(event.subject, (user) => ({ ...user, isActive: event.type === 'UserEnabled' }));
      break;
    case 'FolderCreated':
    case 'FolderRenamed':
      folders.set(event.subject, { key: event.subject, name: event.name, members: previous?.members ?? new Catalog() });
      folderNames.add(nameKey(event.name));
      break;
    case 'FolderDeleted':
      folders.delete(event.subject);
      break;
    case 'RoleCreated':
    case 'RoleChanged':
      roles.set(event.subject, {
        id: event.subject,
        name: event.name,
        builtIn: false,
        permissions: new Set(event.permissions),
      });
      break;
    case 'RoleDeleted':
      roles.delete(event.subject);
      break;
    case 'RolesAssigned':
      membersOf(access, event.scope)?.set(event.subject, { identityId: event.subject, roleIds: event.roleIds });
      break;
    case 'MemberRemoved':
      membersOf(access, event.scope)?.delete(event.subject);
  }
}

export const tenantAccess: Aggregate<Access, AccessEvent> = {
  kind: 'access',
  schemaVersions: {
    UserCreated: 1,
    UserDisabled: 1,
    UserEnabled: 1,
    FolderCreated: 1,
    FolderRenamed: 1,
    FolderDeleted: 1,
    RoleCreated: 1,
    RoleChanged: 1,
    RoleDeleted: 1,
    RolesAssigned: 1,
    MemberRemoved: 1,
  },
  initial,
  evolve,
};
