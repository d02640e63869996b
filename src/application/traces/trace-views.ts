import { holds } from '../../domain/access/authorization.js';
import type { FolderKey } from '../../domain/names.js';
import { instantOf } from '../effects.js';
import type { Trace } from '../ports/trace-store.js';
import { seesUpstream } from '../remote-agent/locate.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';

export type NameNeeds = 'agentIndex' | 'journals';

/** A remote agent keeps its slug for good. A name is the present one, so what has been removed has none. */
export function namesOf(
  { agentIndex, journals }: Pick<Services, NameNeeds>,
  { folderKey, agentId }: { readonly folderKey: FolderKey | null; readonly agentId: string | null },
) {
  if (folderKey === null || agentId === null) return { agentSlug: null, agentName: null };
  const agentSlug = agentIndex.get(agentId)?.slug ?? null;
  const { byId } = agentSlug === null ? journals.deployments.state(folderKey) : journals.agents.state(folderKey);
  return { agentSlug, agentName: byId.get(agentId)?.name ?? null };
}

export const millisecondsOf = (micros: number | null): number | null => (micros === null ? null : micros / 1000);

/** It may name a host: a deployed agent's model, or else a remote agent. */
function seesDetail(caller: Caller, { kind, folderKey }: Trace): boolean {
  const [{ tenant, actor }, scope] = [caller, folderKey ?? 'tenant'] as const;
  return kind === 'inbound'
    ? holds(tenant.access, actor.id, scope, 'Deployments.Edit') || holds(tenant.access, actor.id, scope, 'Audit.View')
    : seesUpstream(caller, scope);
}

export function traceView(services: Pick<Services, NameNeeds>, caller: Caller, trace: Trace) {
  const { tenantId, at, detail, gatewayMicros, upstreamMicros, ...plain } = trace;
  return {
    ...plain,
    at: instantOf(at),
    ...namesOf(services, trace),
    callerName: caller.tenant.access.users.get(trace.callerId)?.name ?? null,
    detail: detail !== null && seesDetail(caller, trace) ? detail : null,
    gatewayMs: gatewayMicros / 1000,
    upstreamMs: millisecondsOf(upstreamMicros),
  };
}
