import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { authorize } from '../../domain/access/authorization.js';
import type { Parties } from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import type { Visit } from '../access/admit.js';
import { withdrawal } from '../access/authenticate.js';
import { findDeployment, type Deployed, type DeploymentRef } from '../deployment/locate.js';
import type { Journals } from '../history/journals.js';
import type { Author } from '../history/stream.js';
import type { Trace } from '../ports/trace-store.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';
import { newTrace, notePlace, type OpenTrace } from '../traces/new-trace.js';

/** One request to a deployed agent: who makes it, to whom, and what it may use. */
export interface Audience extends Author, Deployed, Pick<Parties, 'ownerId' | 'deploymentId'> {
  readonly services: Services;
  readonly visit: Visit;
  readonly trace: OpenTrace;
  /** Counts more bytes against the caller's share of memory, unless they do not fit. A negative number gives some back. */
  readonly reserve: (bytes: number) => Failure | undefined;
}

/** The deployment, if this caller may reach it now. That takes access to the folder and nothing more. */
export function reachDeployment(
  journals: Journals,
  principal: Principal,
  ref: DeploymentRef,
): Either<Failure, Deployed> {
  const withdrawn = withdrawal(principal);
  if (withdrawn) return left(withdrawn);
  const allowed = authorize(principal.tenant.access, principal.actor.id, ref.folderKey, []);
  if (isLeft(allowed)) return allowed;
  const deployed = findDeployment(journals, principal, ref);
  return deployed ? right(deployed) : left({ type: 'DeploymentNotFound' });
}

export function traceOfVisit(
  { journals, now }: Pick<Services, 'journals' | 'now'>,
  kind: Trace['kind'],
  { principal, context }: Visit,
  ref: DeploymentRef,
): OpenTrace {
  const trace = newTrace(kind, principal, context, now());
  const deployment = findDeployment(journals, principal, ref)?.deployment;
  notePlace(trace, principal, ref.folderKey, undefined);
  [trace.agentId, trace.agentRevision] = [deployment?.id ?? null, deployment?.revision ?? null];
  return trace;
}

export const partiesOf = ({ folderKey, deploymentId, ownerId }: Audience, contextId: string): Parties => ({
  folderKey,
  deploymentId,
  ownerId,
  contextId,
});
