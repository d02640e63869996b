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
  /** Where the agent is, then where it has been. New owners are recorded at the first. */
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
 * Whose an id is, given every holding of it in the tenant. A linked destination can only take an id away, never give
 * one: anybody who may register an agent can make a link to a server of their own.
 */
export function standingOf(holdings: readonly Holding[], space: IdSpace, caller: IdentityId): Standing {
  if (holdings.length === 0) return 'nobody';
  for (const destination of space.own) {
    const holding = holdings.find((each) => each.destination === destination);
    if (holding) return holding.owner === caller ? 'mine' : 'theirs';
  }
  const elsewhere = holdings.some(({ destination, owner }) => owner !== caller && space.linked.includes(destination));
  return elsewhere ? 'theirs' : 'nobody';
}
