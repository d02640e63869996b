import type { Either } from 'fp-ts/lib/Either.js';
import type { Scope } from '../../domain/access/access.js';
import { authorize, holds } from '../../domain/access/authorization.js';
import type { Permission } from '../../domain/access/permissions.js';
import type { Failure } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import type { Directory, Principal } from '../projections/directory.js';

/** Where a permission to read this scope's past is looked for. The tenant's auditors inherit a folder that is deleted. */
export function scopeToAudit(directory: Directory, { tenant, actor }: Principal, scope: Scope): Scope {
  const { id, access } = tenant;
  const isDeleted = directory.tenantOf(scope) === tenant && scope !== (id as string) && !access.folders.get(scope);
  return isDeleted && holds(access, actor.id, 'tenant', 'Audit.View') ? 'tenant' : scope;
}

/**
 * The past is for auditors, and for those who hold one of the other permissions. A folder that is gone has no members, so
 * there it takes a role for the whole tenant. The scope must be one that the caller's tenant has or had.
 */
export const mayLookBack = (
  { tenant, actor }: Principal,
  scope: Scope,
  ...others: Permission[]
): Either<Failure, void> =>
  authorize(tenant.access, actor.id, tenant.access.folders.get(scope) ? scope : 'tenant', ['Audit.View', ...others]);

/** Where the caller holds Audit.View: throughout the tenant, or in these folders. */
export function auditedBy({ tenant: { access }, actor }: Principal): 'tenant' | FolderKey[] {
  if (holds(access, actor.id, 'tenant', 'Audit.View')) return 'tenant';
  return access.folders.values().flatMap(({ key }) => (holds(access, actor.id, key, 'Audit.View') ? key : []));
}

export const managesInstallation = ({ tenant, actor }: Principal): boolean =>
  holds(tenant.access, actor.id, 'tenant', 'Installation.Manage');

export const NO_AUDITOR: Failure = { type: 'PermissionMissing', permission: 'Audit.View' };
