import * as t from 'io-ts';
import { listOf, matching, nullable, oneOf, struct } from '../../domain/codec.js';
import { AgentId, FolderKey, IdentityId } from '../../domain/names.js';
import { Instant, pageOf, paging } from './common.js';
import type { Route } from './route.js';

const text = nullable(t.string);
const number = nullable(t.number);

export const Trace = struct({
  traceId: t.string,
  spanId: t.string,
  parentSpanId: text,
  at: Instant,
  kind: oneOf(['call', 'card', 'change', 'inbound', 'tool']),
  folderKey: text,
  agentId: text,
  agentSlug: text,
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

export const traceRoutes = {
  listTraces: {
    method: 'GET',
    path: '/traces',
    summary: 'List traces, the last to finish first, from the folders where the caller holds Traces.View',
    needs: [],
    query: struct(
      {},
      {
        ...paging,
        traceId: matching('32 lower-case hex digits', /^[0-9a-f]{32}$/),
        folderKey: FolderKey,
        agentId: AgentId,
        callerId: IdentityId,
        from: Instant,
        to: Instant,
      },
    ),
    reply: pageOf(Trace),
  },
} as const satisfies Record<string, Route>;
