import { SpanKind, SpanStatusCode, TraceFlags, type Attributes, type HrTime } from '@opentelemetry/api';
import type { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { microsOf, type Trace } from '../../application/ports/trace-store.js';
import { boundedMethod } from '../../application/traces/call-counts.js';

export type Span = Parameters<typeof ProtobufTraceSerializer.serializeRequest>[0][number];

/** What a trace holds only as ids. */
export type Names = (trace: Trace) => Record<'tenant' | 'agent', string | null>;

const SCOPE = { name: 'gatehouse' };

export function resourceOf(attributes: Attributes): Span['resource'] {
  const resource = { attributes, merge: () => resource, getRawAttributes: () => Object.entries(attributes) };
  return resource;
}

const hrTime = (micros: number): HrTime => [Math.floor(micros / 1e6), (micros % 1e6) * 1000];

/** `detail` is left out: it may name an upstream host, which not everyone who reads spans may see. */
function attributesOf(trace: Trace, names: ReturnType<Names>): Attributes {
  const all = {
    'rpc.method': trace.method,
    'http.response.status_code': trace.status,
    'error.type': trace.outcome === 'OK' ? null : trace.outcome,
    'gen_ai.agent.id': trace.agentId,
    'gen_ai.agent.name': names.agent,
    'gen_ai.conversation.id': trace.contextId,
    'enduser.id': trace.callerId,
    'gatehouse.kind': trace.kind,
    'gatehouse.tenant': names.tenant,
    'gatehouse.folder.key': trace.folderKey,
    'gatehouse.agent.revision': trace.agentRevision,
    'gatehouse.token.id': trace.tokenId,
    'gatehouse.a2a.version': trace.version,
    'gatehouse.task.id': trace.taskId,
    'gatehouse.credential': trace.credential,
    'gatehouse.gateway_us': trace.gatewayMicros,
    'gatehouse.request_bytes': trace.requestBytes,
    'gatehouse.reply_bytes': trace.replyBytes,
    'gatehouse.guardrails': trace.guardrails?.length
      ? trace.guardrails.map((each) => `${each.name}: ${each.outcome}`)
      : null,
  };
  const attributes: Attributes = {};
  for (const [name, value] of Object.entries(all)) {
    // Half a surrogate pair in one caller's id is not UTF-8, and would have a collector refuse everyone's spans.
    if (value !== null) attributes[name] = typeof value === 'string' ? value.replace(/\p{Cs}/gu, '\ufffd') : value;
  }
  return attributes;
}

/** One span for a request. The agent was sent its id in `traceparent`, so the agent's own spans hang beneath it. */
export function spanOf(trace: Trace, resource: Span['resource'], names: Names): Span {
  const { traceId, spanId, parentSpanId, kind, outcome } = trace;
  const [traceFlags, start, method] = [TraceFlags.SAMPLED, trace.at * 1000, boundedMethod(trace)];
  const isTool = kind === 'tool';
  return {
    name: method === 'none' || method === 'other' ? kind : `${kind} ${method}`,
    kind: isTool ? SpanKind.CLIENT : SpanKind.SERVER,
    spanContext: () => ({ traceId, spanId, traceFlags }),
    ...(parentSpanId !== null && {
      parentSpanContext: { traceId, spanId: parentSpanId, traceFlags, isRemote: !isTool },
    }),
    startTime: hrTime(start),
    endTime: hrTime(start + microsOf(trace)),
    duration: hrTime(microsOf(trace)),
    status: outcome === 'OK' ? { code: SpanStatusCode.UNSET } : { code: SpanStatusCode.ERROR, message: outcome },
    attributes: attributesOf(trace, names(trace)),
    links: [],
    events: [],
    ended: true,
    resource,
    instrumentationScope: SCOPE,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}
