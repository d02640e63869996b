import type { Trace } from '../../../application/ports/trace-store.js';
import type { Block, Code, Codes } from './block-table.js';
import { termsOf } from './trace-terms.js';

/** The order of these is the stored format. */
const rowOf = (trace: Trace, codes: Codes) =>
  [
    codes.codeFor(trace.tenantId),
    codes.codeFor(trace.folderKey),
    codes.codeFor(trace.agentId),
    codes.codeFor(trace.callerId),
    codes.codeFor(trace.tokenId),
    codes.codeFor(trace.tokenIssuedBy),
    trace.at,
    trace.traceId,
    trace.spanId,
    trace.parentSpanId,
    trace.kind,
    trace.agentRevision,
    trace.method,
    trace.version,
    trace.taskId,
    trace.contextId,
    trace.status,
    trace.outcome,
    trace.detail,
    trace.gatewayMicros,
    trace.upstreamMicros,
    trace.requestBytes,
    trace.replyBytes,
    trace.credential,
    trace.guardrails,
  ] as const;

export type Row = ReturnType<typeof rowOf>;

/** Where a row has what searches look at. */
export const COLUMN = {
  tenant: 0,
  folder: 1,
  agent: 2,
  caller: 3,
  at: 6,
  traceId: 7,
  kind: 10,
  method: 12,
  taskId: 14,
  contextId: 15,
  outcome: 17,
  guardrails: 24,
} as const;

export function blockOf(traces: readonly Trace[], codes: Codes): Block {
  const rows = traces.map((trace) => rowOf(trace, codes));
  const times = traces.map(({ at }) => at);
  return {
    earliest: Math.min(...times),
    latest: Math.max(...times),
    rows: Buffer.from(JSON.stringify(rows)),
    terms: termsOf(traces),
  };
}

export function traceOf(row: Row, codes: Codes): Trace {
  const [tenant, folder, agent, caller, token, issuer, at, traceId, spanId, parentSpanId, kind, ...ofCall] = row;
  const [agentRevision, method, version, taskId, contextId, status, outcome, detail, ...measures] = ofCall;
  const [gatewayMicros, upstreamMicros, requestBytes, replyBytes, credential, guardrails] = measures;
  const named = <Field extends keyof Trace>(_: Field, code: Code) => codes.nameOf(code) as Trace[Field];
  return {
    traceId,
    spanId,
    parentSpanId,
    at,
    kind,
    tenantId: named('tenantId', tenant),
    folderKey: named('folderKey', folder),
    agentId: named('agentId', agent),
    agentRevision,
    callerId: named('callerId', caller),
    tokenId: named('tokenId', token),
    tokenIssuedBy: named('tokenIssuedBy', issuer),
    method,
    version,
    taskId,
    contextId,
    status,
    outcome,
    detail,
    gatewayMicros,
    upstreamMicros,
    requestBytes,
    replyBytes,
    credential,
    guardrails,
  };
}
