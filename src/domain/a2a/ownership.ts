import type { IdentityId, TenantId } from '../names.js';

/** A task or context id, as a request or reply names it. */
export interface NamedId {
  readonly kind: 'task' | 'context';
  readonly id: string;
  /** Whether it becomes the caller's if it is nobody's yet. */
  claim: boolean;
}

/** The destinations whose ids an agent shares. */
export interface IdSpace {
  readonly tenantId: TenantId;
  /** Where this call goes, which is where new owners are recorded; then wherever else the agent is or has been. */
  readonly own: readonly [string, ...string[]];
  /** Where other agents have moved to or from one of those, so that they may be the same server. */
  readonly linked: readonly string[];
}

export interface Holding {
  readonly destination: string;
  readonly owner: IdentityId;
}

export type Standing = 'mine' | 'theirs' | 'nobody';

/**
 * Whose an id is, given every holding of it in the tenant. Anybody who may register an agent can own any id at a server
 * of their own, and then move that agent. So a holding elsewhere gives the caller an id only if nobody contests it.
 */
export function standingOf(
  kind: NamedId['kind'],
  holdings: readonly Holding[],
  space: IdSpace,
  caller: IdentityId,
): Standing {
  if (holdings.length === 0) return 'nobody';
  const here = holdings.find(({ destination }) => destination === space.own[0]);
  if (here) return here.owner === caller ? 'mine' : 'theirs';

  const ownersAt = (destinations: readonly string[]) =>
    holdings.filter(({ destination }) => destinations.includes(destination)).map(({ owner }) => owner);
  const before = ownersAt(space.own);
  // A task that this agent never had is nobody's to ask for, and must not be kept from the caller it is now given to.
  if (kind === 'task' && before.length === 0) return 'nobody';
  if ([...before, ...ownersAt(space.linked)].some((owner) => owner !== caller)) return 'theirs';
  return before.length > 0 ? 'mine' : 'nobody';
}
