import type { Trace } from '../../../application/ports/trace-store.js';
import { NAMES_TABLE, type Names } from './names.js';

/**
 * A row and three index entries for each trace would cost a fifth of the call itself. So a row holds a block of traces,
 * and SQLite's full-text index, which is built for bulk inserts, says which blocks have a given agent, caller or trace id.
 */
export const TRACE_MIGRATIONS = [
  `${NAMES_TABLE}
   CREATE TABLE blocks (id INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL, rows TEXT NOT NULL);
   CREATE VIRTUAL TABLE block_terms USING fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
   CREATE TABLE runs (id INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL);`,
];

/** A run holds the times of this many consecutive blocks, which narrows a search by time. */
export const BLOCKS_PER_RUN = 256;

export interface Block {
  readonly earliest: number;
  readonly latest: number;
  /** JSON, as bytes, which the garbage collector need not move while the block waits. */
  readonly rows: Buffer;
  readonly terms: string;
}

/** The end of a trace id is its most random part. A block that has the term may still lack the trace. */
export const traceTerm = (traceId: string): string => `t${traceId.slice(-5)}`;

/** The order of these is the stored format. */
const rowOf = (trace: Trace, names: Names) =>
  [
    names.numberFor(trace.tenantId),
    names.numberFor(trace.folderKey),
    names.numberFor(trace.agentId),
    names.numberFor(trace.callerId),
    names.numberFor(trace.tokenId),
    names.numberFor(trace.tokenIssuedBy),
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
  ] as const;

export type Row = ReturnType<typeof rowOf>;

export function blockOf(traces: readonly Trace[], names: Names): Block {
  const rows = traces.map((trace) => rowOf(trace, names));
  const times = traces.map(({ at }) => at);
  return {
    earliest: Math.min(...times),
    latest: Math.max(...times),
    rows: Buffer.from(JSON.stringify(rows)),
    terms: rows.map((row) => `${row[0]} ${row[1]} ${row[2]} ${row[3]} ${traceTerm(row[7])}`).join(' '),
  };
}

export function traceOf(row: Row, names: Names): Trace {
  const [tenant, folder, agent, caller, token, issuer, at, traceId, spanId, parentSpanId, kind, ...ofCall] = row;
  const [agentRevision, method, version, taskId, contextId, status, outcome, detail, ...measures] = ofCall;
  const [gatewayMicros, upstreamMicros, requestBytes, replyBytes, credential] = measures;
  const named = <Field extends keyof Trace>(_: Field, number: number) => names.nameOf(number) as Trace[Field];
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
  };
}
