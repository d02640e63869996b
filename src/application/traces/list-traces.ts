import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { holds } from '../../domain/access/authorization.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import { fail, fromStore, instantOf, timeOf } from '../effects.js';
import type { Trace } from '../ports/trace-store.js';
import type { AgentIndex } from '../projections/agent-index.js';
import { seesUpstream } from '../remote-agent/locate.js';
import { UNKNOWN_CURSOR, type Caller, type UseCase } from '../use-case.js';

function traceView(agentIndex: AgentIndex, caller: Caller, trace: Trace) {
  const { tenantId, at, detail, gatewayMicros, upstreamMicros, ...plain } = trace;
  return {
    ...plain,
    at: instantOf(at),
    agentSlug: (trace.agentId && agentIndex.get(trace.agentId)?.slug) ?? null,
    callerName: caller.tenant.access.users.get(trace.callerId)?.name ?? null,
    detail: seesUpstream(caller, trace.folderKey ?? 'tenant') ? detail : null,
    gatewayMs: gatewayMicros / 1000,
    upstreamMs: upstreamMicros === null ? null : upstreamMicros / 1000,
  };
}

export const listTraces: UseCase<'listTraces', 'traces' | 'agentIndex'> =
  ({ traces, agentIndex }) =>
  (caller, { query: { folderKey, from, to, limit = DEFAULT_PAGE_SIZE, ...filters } }) => {
    const { id: tenantId, access } = caller.tenant;
    const mayRead = (scope: Parameters<typeof holds>[2]) => holds(access, caller.actor.id, scope, 'Traces.View');
    const readable = mayRead('tenant')
      ? undefined
      : access.folders
          .values()
          .map(({ key }) => key)
          .filter(mayRead);
    if (readable?.length === 0) return fail({ type: 'PermissionMissing', permission: 'Traces.View' });

    // An agent is in one folder only, and naming it lets the store go straight there.
    const only = folderKey ?? (filters.agentId && agentIndex.get(filters.agentId)?.folderKey);
    const folderKeys = only === undefined ? readable : [only].filter(mayRead);
    return pipe(
      fromStore(() => traces.list({ ...filters, tenantId, folderKeys, limit, from: timeOf(from), to: timeOf(to) })),
      TE.flatMap((page) => (page ? TE.right(page) : fail(UNKNOWN_CURSOR))),
      TE.map(({ items, nextCursor }) => ({
        items: items.map((trace) => traceView(agentIndex, caller, trace)),
        nextCursor,
      })),
    );
  };
