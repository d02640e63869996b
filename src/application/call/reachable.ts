import { isLeft } from 'fp-ts/lib/Either.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Permission } from '../../domain/access/permissions.js';
import type { Failure } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import type { Principal } from '../projections/directory.js';
import type { Placed } from '../projections/prepared-agents.js';

/** Why this caller cannot reach the agent, if they cannot. Whether it exists is told only to those with access. */
export function refuseAgent(
  { tenant, actor }: Principal,
  folderKey: FolderKey,
  placed: Placed | undefined,
  needs: readonly Permission[],
): Failure | undefined {
  const allowed = authorize(tenant.access, actor.id, folderKey, needs);
  if (isLeft(allowed)) return allowed.left;
  if (!placed) return { type: 'AgentNotFound' };
  return placed.agent.isActive ? undefined : { type: 'AgentInactive' };
}
