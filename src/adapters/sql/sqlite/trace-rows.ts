import type { Trace } from '../../../application/ports/trace-store.js';
import { NAMES_TABLE, type Names } from './names.js';

/**
 * Each index begins with a bucket of a few thousand consecutive rows, so an insert touches only the newest pages
 * however many traces there are. A lookup visits the buckets in turn.
 */
export const TRACE_MIGRATIONS = [
  `${NAMES_TABLE}
   CREATE TABLE buckets (bucket INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL);
   CREATE TABLE traces (
     sequence INTEGER PRIMARY KEY, bucket INTEGER NOT NULL, at INTEGER NOT NULL, tenant INTEGER NOT NULL,
     folder INTEGER NOT NULL, agent INTEGER NOT NULL, caller INTEGER NOT NULL, trace_key INTEGER NOT NULL,
     fields TEXT NOT NULL);
   CREATE INDEX traces_by_place ON traces (bucket, tenant, folder, agent);
   CREATE INDEX traces_by_caller ON traces (bucket, caller);
   CREATE INDEX traces_by_trace ON traces (bucket, trace_key);`,
];

/** Takes a bucket, and the JSON of a list of `rowOf`s. */
export const INSERT_TRACES = `
  INSERT INTO traces (bucket, at, tenant, folder, agent, caller, trace_key, fields)
  SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value FROM json_each(?)`;

/** The end of a trace id, which is its most random part, as a number that SQLite stores in four bytes. */
export const traceKeyOf = (traceId: string): number => parseInt(traceId.slice(-7), 16);

/** The order of these is the stored format. */
export const rowOf = (trace: Trace, names: Names) =>
  [
    trace.at,
    names.numberFor(trace.tenantId),
    names.numberFor(trace.folderKey),
    names.numberFor(trace.agentId),
    names.numberFor(trace.callerId),
    traceKeyOf(trace.traceId),
    trace.traceId,
    trace.spanId,
    trace.parentSpanId,
    trace.kind,
    trace.agentRevision,
    names.numberFor(trace.tokenId),
    names.numberFor(trace.tokenIssuedBy),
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

export function traceOf(fields: string, names: Names): Trace {
  const [
    at,
    tenant,
    folder,
    agent,
    caller,
    ,
    traceId,
    spanId,
    parentSpanId,
    kind,
    agentRevision,
    token,
    issuer,
    ...rest
  ] = JSON.parse(fields) as ReturnType<typeof rowOf>;
  const [method, version, taskId, contextId, status, outcome, detail, ...measures] = rest;
  const [gatewayMicros, upstreamMicros, requestBytes, replyBytes, credential] = measures;
  const ids = {
    tenantId: names.nameOf(tenant),
    folderKey: names.nameOf(folder),
    agentId: names.nameOf(agent),
    callerId: names.nameOf(caller),
    tokenId: names.nameOf(token),
    tokenIssuedBy: names.nameOf(issuer),
  };
  return {
    ...{ traceId, spanId, parentSpanId, at, kind, agentRevision, method, version, taskId, contextId, status, outcome },
    ...{ detail, gatewayMicros, upstreamMicros, requestBytes, replyBytes, credential },
    ...(ids as Pick<Trace, keyof typeof ids>),
  };
}
