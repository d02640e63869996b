import type { AgentId, DeploymentId, IdentityId, Instant } from '../names.js';

/** One identity's leave for one deployment to call these tools with that identity's own connections. */
export interface Consent {
  readonly id: string;
  readonly identityId: IdentityId;
  readonly agentIds: readonly AgentId[];
  readonly givenAt: Instant;
}

interface Concerning {
  readonly subject: string;
  readonly deploymentId: DeploymentId;
  readonly identityId: IdentityId;
}

export type WithdrawalReason = 'asked' | 'model endpoint changed';

export type ConsentEvent =
  | ({ readonly type: 'ConsentGiven'; readonly agentIds: readonly AgentId[] } & Concerning)
  | ({ readonly type: 'ConsentWithdrawn'; readonly reason: WithdrawalReason } & Concerning);

export const withdrawn = (
  deploymentId: DeploymentId,
  { id, identityId }: Consent,
  reason: WithdrawalReason,
): ConsentEvent => ({ type: 'ConsentWithdrawn', subject: id, deploymentId, identityId, reason });
