import * as t from 'io-ts';
import { listOf, nullable, oneOf, scalar, struct } from '../../domain/codec.js';
import { AgentId, FolderKey, IdentityId, Name } from '../../domain/names.js';
import { Instant, pageOf, paging, textOfUpTo } from './common.js';
import type { Route } from './route.js';

const text = nullable(t.string);
const number = nullable(t.number);

export const TraceId = scalar('32 hex digits', { type: 'string', pattern: '^[0-9a-fA-F]{32}$' }, (input) =>
  typeof input === 'string' && /^[0-9a-f]{32}$/i.test(input) ? input.toLowerCase() : undefined,
);
const Kind = oneOf(['call', 'card', 'change', 'inbound', 'tool']);
const Outcome = scalar('OK, AGENT_ERROR or an error code', { type: 'string' }, (input) =>
  typeof input === 'string' && /^[a-z_]{2,64}$/i.test(input) ? input.toUpperCase() : undefined,
);
const Flag = scalar('true or false', { type: 'boolean' }, (input) =>
  [true, false].find((value) => value === input || String(value) === input),
);
/** The operator sets how long an id may be, so this is only what a request line has room for. */
const Id = textOfUpTo(4096);

export const Trace = struct({
  traceId: t.string,
  spanId: t.string,
  parentSpanId: text,
  at: Instant,
  kind: Kind,
  folderKey: text,
  agentId: text,
  agentSlug: text,
  agentName: text,
  agentRevision: number,
  callerId: t.string,
  callerName: text,
  tokenId: t.string,
  tokenIssuedBy: text,
  method: text,
  version: text,
  taskId: text,
  contextId: text,
  status: t.number,
  outcome: t.string,
  detail: text,
  gatewayMs: t.number,
  upstreamMs: number,
  requestBytes: t.number,
  replyBytes: t.number,
  credential: nullable(oneOf(['own-connection', 'default-connection', 'assets', 'headers', 'none'])),
  guardrails: nullable(listOf(struct({ name: t.string, outcome: t.string, found: listOf(t.string) }))),
});

const Statistics = struct(
  { calls: t.number, failures: t.number, errorRate: t.number, p50Ms: number, p95Ms: number, p99Ms: number },
  { at: Instant, folderKey: t.string, agentId: t.string, agentSlug: text, agentName: text },
);

const scope = { ...paging, folderKey: FolderKey, agentId: AgentId, from: Instant, to: Instant };

// Each answers from the folders where the caller holds Traces.View, so its use case checks the permission.
export const traceRoutes = {
  listTraces: {
    method: 'GET',
    path: '/traces',
    summary: 'List traces, the last to finish first, from the folders where the caller holds Traces.View',
    needs: [],
    query: struct(
      {},
      {
        ...scope,
        callerId: IdentityId,
        traceId: TraceId,
        taskId: Id,
        contextId: Id,
        kind: Kind,
        method: Id,
        outcome: Outcome,
        failed: Flag,
        guardrail: Name,
      },
    ),
    reply: pageOf(Trace),
  },
  getTraceStatistics: {
    method: 'GET',
    path: '/traces/statistics',
    summary: 'Count calls and failures, with latency percentiles, for each agent or over time',
    needs: [],
    query: struct({}, { ...scope, by: oneOf(['agent', 'minute', 'hour', 'day']) }),
    reply: struct({ from: Instant, to: Instant, ...pageOf(Statistics).required }),
  },
  getTrace: {
    method: 'GET',
    path: '/traces/{traceId}',
    summary: 'Show the requests of one trace, each with its tool calls',
    needs: [],
    reply: struct({
      traceId: t.string,
      requests: listOf(struct({ ...Trace.required, toolCalls: listOf(Trace) })),
      isComplete: t.boolean,
    }),
  },
} as const satisfies Record<string, Route>;
