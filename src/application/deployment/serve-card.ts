import { isLeft, right, type Either } from 'fp-ts/lib/Either.js';
import { cardsOf } from '../../domain/deployment/card.js';
import type { Deployment } from '../../domain/deployment/deployment.js';
import type { Failure } from '../../domain/failure.js';
import type { Visit } from '../access/admit.js';
import { deploymentUrl } from '../api/agent-urls.js';
import { reachDeployment, traceOfVisit } from '../conversation/audience.js';
import { sha256 } from '../effects.js';
import type { CardBytes } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { noteFailure } from '../traces/new-trace.js';
import type { DeploymentRef } from './locate.js';

export interface Bytes extends Omit<CardBytes, 'version'> {
  /** As HTTP writes a time. */
  readonly modified?: string;
}

/** Once for each revision and form. */
const written = new WeakMap<Deployment, Partial<Record<keyof ReturnType<typeof cardsOf>, Bytes>>>();

function bytesOf(card: object, { updatedAt }: Deployment): Bytes {
  const bytes = Buffer.from(JSON.stringify(card));
  return { bytes, etag: `"${sha256(bytes).slice(0, 32)}"`, modified: new Date(updatedAt).toUTCString() };
}

/** `version` is matched exactly. Reading a card is not a call, so only a refusal is traced. */
export function serveDeploymentCard(
  services: Pick<Services, 'journals' | 'publicUrl' | 'traces' | 'now'>,
  visit: Visit,
  ref: DeploymentRef,
  version: string | undefined,
): Either<Failure, Bytes> {
  const reached = reachDeployment(services.journals, visit.principal, ref);
  if (isLeft(reached)) {
    const trace = traceOfVisit(services, 'card', visit, ref);
    noteFailure(trace, reached.left);
    services.traces.record(trace);
    return reached;
  }
  const { tenant, folderKey, deployment } = reached.right;
  const form = version === '1.0' || version === '0.3' ? version : 'either';
  const known = written.get(deployment) ?? {};
  written.set(deployment, known);
  const url = () => deploymentUrl(services.publicUrl(), tenant.path, folderKey, deployment.id);
  return right((known[form] ??= bytesOf(cardsOf(deployment, url())[form], deployment)));
}
