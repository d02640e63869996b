import type { Either } from 'fp-ts/lib/Either.js';
import type { Scope } from '../../domain/access/access.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Permission } from '../../domain/access/permissions.js';
import type { Failure } from '../../domain/failure.js';
import type { Directory, Principal } from '../projections/directory.js';

/** Whether the caller's tenant once had this folder. */
export const isDeleted = (directory: Directory, { tenant }: Principal, scope: Scope): boolean =>
  directory.tenantOf(scope) === tenant && scope !== (tenant.id as string) && !tenant.access.folders.get(scope);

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
