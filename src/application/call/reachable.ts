import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Failure } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import { refuseRelay } from '../../domain/relay/relay.js';
import { withdrawal } from '../access/authenticate.js';
import type { Principal } from '../projections/directory.js';
import type { Placed } from '../projections/prepared-agents.js';

export const NEEDS = { call: ['MCPServers.View'], card: [] } as const;

/** The agent, if this caller may reach it now. Whether it exists is told only to those with access. */
export function reach(
  principal: Principal,
  folderKey: FolderKey,
  placed: Placed | undefined,
  purpose: keyof typeof NEEDS,
): Either<Failure, Placed> {
  const withdrawn = withdrawal(principal);
  if (withdrawn) return left(withdrawn);

  if (!placed || principal.mayCallIn !== placed.folderKey) {
    const allowed = authorize(principal.tenant.access, principal.actor.id, folderKey, NEEDS[purpose]);
    if (isLeft(allowed)) return allowed;
    if (!placed) return left({ type: 'AgentNotFound' });
    if (purpose === 'call') principal.mayCallIn = placed.folderKey;
  }
  if (!placed.agent.isActive) return left({ type: 'AgentInactive' });
  const barred = purpose === 'call' && refuseRelay(placed.tenant.relays, placed.agent.relayId, placed.folderKey);
  return barred ? left(barred) : right(placed);
}
