import type { Access, Folder, Member } from '../../domain/access/access.js';
import type { Role } from '../../domain/access/roles.js';
import type { Token } from '../../domain/access/tokens.js';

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

export const memberView = (access: Access, { identityId, roleIds }: Member) => ({
  identityId,
  name: access.users.get(identityId)?.name ?? '',
  roles: roleIds.flatMap((id) => access.roles.get(id)?.name ?? []),
});
