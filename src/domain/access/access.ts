import type { Aggregate } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import { nameKey, type FolderKey, type IdentityId, type MappingId, type Name, type RoleId } from '../names.js';
import { evolveIdentities, IDENTITY_EVENTS, noIdentities, type Identities, type IdentityEvent } from './identities.js';
import type { Permission } from './permissions.js';
import { BUILT_IN_ROLES, type Role } from './roles.js';

export interface Member {
  readonly identityId: IdentityId;
  readonly roleIds: readonly RoleId[];
}

/** Gives roles to whoever is in one group of one issuer. */
export interface GroupMapping {
  readonly id: MappingId;
  readonly issuer: string;
  readonly group: string;
  readonly roleIds: readonly RoleId[];
}

/** Who holds roles in one scope. */
export interface Grants {
  readonly members: Catalog<IdentityId, Member>;
  readonly mappings: Catalog<MappingId, GroupMapping>;
  /** The same mappings, by issuer and then by group. */
  readonly mapped: Map<string, Map<string, GroupMapping>>;
}

export interface Folder extends Grants {
  readonly key: FolderKey;
  readonly name: Name;
}

/** Where a role applies: in one folder, or throughout the tenant. */
export type Scope = FolderKey | 'tenant';

/** Who is in a tenant, and what they may do where. */
export interface Access extends Identities, Grants {
  readonly folders: Catalog<FolderKey, Folder>;
  readonly roles: Catalog<RoleId, Role>;
}

export type AccessEvent =
  | IdentityEvent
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
  | { readonly type: 'MemberRemoved'; readonly subject: IdentityId; readonly scope: Scope }
  | ({ readonly type: 'GroupMapped'; readonly subject: MappingId; readonly scope: Scope } & Omit<GroupMapping, 'id'>)
  | { readonly type: 'GroupUnmapped'; readonly subject: MappingId; readonly scope: Scope };

export const grantsIn = (access: Access, scope: Scope): Grants | undefined =>
  scope === 'tenant' ? access : access.folders.get(scope);

export const membersOf = (access: Access, scope: Scope): Catalog<IdentityId, Member> | undefined =>
  grantsIn(access, scope)?.members;

export const scopesOf = (access: Access): Scope[] => ['tenant', ...access.folders.values().map(({ key }) => key)];

export const folderNamed = (access: Access, name: string): Folder | undefined => access.folders.byKey(nameKey(name));
export const roleNamed = (access: Access, name: string): Role | undefined => access.roles.byKey(nameKey(name));

const noGrants = (): Grants => ({ members: new Catalog(), mappings: new Catalog(), mapped: new Map() });
const byName = ({ name }: { readonly name: string }) => nameKey(name);

function initial(): Access {
  const roles = new Catalog<RoleId, Role>(byName);
  for (const role of BUILT_IN_ROLES) roles.set(role.id, role);
  return { ...noIdentities(), ...noGrants(), folders: new Catalog<FolderKey, Folder>(byName), roles };
}

function setMapping({ mappings, mapped }: Grants, id: MappingId, mapping: GroupMapping | undefined): void {
  const previous = mappings.get(id);
  if (previous) mapped.get(previous.issuer)?.delete(previous.group);
  mappings.delete(id);
  if (!mapping) return;
  mappings.set(id, mapping);
  const groups = mapped.get(mapping.issuer) ?? new Map<string, GroupMapping>();
  mapped.set(mapping.issuer, groups.set(mapping.group, mapping));
}

function evolve(access: Access, event: AccessEvent): void {
  const { folders, roles } = access;
  switch (event.type) {
    case 'FolderCreated':
    case 'FolderRenamed':
      folders.set(event.subject, {
        ...(folders.get(event.subject) ?? noGrants()),
        key: event.subject,
        name: event.name,
      });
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
      break;
    case 'GroupMapped': {
      const [grants, { subject: id, issuer, group, roleIds }] = [grantsIn(access, event.scope), event];
      if (grants) setMapping(grants, id, { id, issuer, group, roleIds });
      break;
    }
    case 'GroupUnmapped': {
      const grants = grantsIn(access, event.scope);
      if (grants) setMapping(grants, event.subject, undefined);
      break;
    }
    default:
      evolveIdentities(access, event);
  }
}

export const tenantAccess: Aggregate<Access, AccessEvent> = {
  kind: 'access',
  schemaVersions: {
    ...IDENTITY_EVENTS,
    FolderCreated: 1,
    FolderRenamed: 1,
    FolderDeleted: 1,
    RoleCreated: 1,
    RoleChanged: 1,
    RoleDeleted: 1,
    RolesAssigned: 1,
    MemberRemoved: 1,
    GroupMapped: 1,
    GroupUnmapped: 1,
  },
  initial,
  evolve,
};
