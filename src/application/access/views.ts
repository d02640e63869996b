import type { Access, Folder, GroupMapping, Member } from '../../domain/access/access.js';
import type { External, Identity } from '../../domain/access/identities.js';
import type { Role } from '../../domain/access/roles.js';
import type { Token } from '../../domain/access/tokens.js';
import type { RoleId } from '../../domain/names.js';

export const folderView = ({ key, name }: Folder) => ({ key, name });

export const roleView = ({ id, name, builtIn, permissions }: Role) => ({
  id,
  name,
  builtIn,
  permissions: [...permissions],
});

export const tokenView = ({ id, name, createdAt, expiresAt, issuedBy }: Token) => ({
  id,
  name,
  createdAt,
  expiresAt,
  issuedBy,
});

export const originView = (external: External | undefined) =>
  external && { issuer: external.issuer, subject: external.subject, groups: [...external.groups] };

export const identityView = ({ kind, id, name, isActive, external }: Identity) => ({
  id,
  name,
  isActive,
  ...originView(external),
  ...(kind === 'application' && !external && { clientId: id }),
});

export const roleNames = (access: Access, roleIds: readonly RoleId[] = []): string[] =>
  [...new Set(roleIds)].flatMap((id) => access.roles.get(id)?.name ?? []);

export const memberView = (access: Access, { identityId, roleIds }: Member) => ({
  identityId,
  name: access.users.get(identityId)?.name ?? '',
  roles: roleNames(access, roleIds),
});

export const mappingView = (access: Access, { id, issuer, group, roleIds }: GroupMapping) => ({
  id,
  issuer,
  group,
  roles: roleNames(access, roleIds),
});
