import type { Failure } from '../../domain/failure.js';
import { describeFailure, detailOf } from '../api/errors.js';
import type { RecordedTrace } from '../ports/span-exporter.js';
import type { Trace } from '../ports/trace-store.js';
import type { Principal } from '../projections/directory.js';
import type { Placed } from '../projections/prepared-agents.js';
import type { TraceContext } from './trace-context.js';

/** A trace that is still being filled in. */
export type OpenTrace = { -readonly [Field in keyof RecordedTrace]: RecordedTrace[Field] };

export const newTrace = (
  kind: Trace['kind'],
  { tenant, actor }: Principal,
  context: TraceContext,
  at: number,
): OpenTrace => ({
  traceId: context.traceId,
  spanId: context.spanId,
  parentSpanId: context.parentSpanId,
  sampled: context.sampled,
  at,
  kind,
  tenantId: tenant.id,
  folderKey: null,
  agentId: null,
  agentRevision: null,
  callerId: actor.id,
  tokenId: actor.tokenId,
  tokenIssuedBy: actor.tokenIssuedBy,
  method: null,
  version: null,
  taskId: null,
  contextId: null,
  status: 0,
  outcome: 'OK',
  detail: null,
  gatewayMicros: 0,
  upstreamMicros: null,
  requestBytes: 0,
  replyBytes: 0,
  credential: null,
  guardrails: null,
});

/** Notes where a request was aimed, as far as that exists. Text from the URL itself never enters a trace. */
export function notePlace(
  trace: OpenTrace,
  { tenant }: Principal,
  folderKey: string,
  placed: Placed | undefined,
): void {
  trace.folderKey = placed?.folderKey ?? tenant.access.folders.get(folderKey)?.key ?? null;
  trace.agentId = placed?.agent.id ?? null;
  trace.agentRevision = placed?.agent.revision ?? null;
}

/** If a reply had begun, the trace keeps the status that the caller saw. */
export function noteFailure(trace: OpenTrace, failure: Failure): void {
  const { status, code } = describeFailure(failure);
  trace.status ||= status;
  trace.outcome = code;
  trace.detail = detailOf(failure);
}
