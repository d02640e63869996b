import { sql, type RawBuilder } from 'kysely';
import type { TraceQuery } from '../../../application/ports/trace-store.js';
import type { Names } from './names.js';
import { traceKeyOf } from './trace-rows.js';

export interface FoundTrace {
  readonly bucket: number;
  readonly sequence: number;
  readonly fields: string;
}

export const cursorOf = ({ bucket, sequence }: FoundTrace): string => `${bucket}.${sequence}`;

function indexFor({ traceId, agentId, callerId }: TraceQuery): string {
  if (traceId !== undefined) return 'traces_by_trace';
  return callerId !== undefined && agentId === undefined ? 'traces_by_caller' : 'traces_by_place';
}

/** Finds one row more than a page, to tell whether another follows. Undefined if the cursor is not one of ours. */
export function findTraces(query: TraceQuery, names: Names): RawBuilder<FoundTrace> | undefined {
  const { tenantId, folderKeys, agentId, callerId, traceId, from, to, cursor, limit } = query;
  const [, bucket, sequence] = /^(\d{1,15})\.(\d{1,15})$/.exec(cursor ?? '') ?? [];
  if (cursor !== undefined && bucket === undefined) return undefined;

  const folders = folderKeys && JSON.stringify(folderKeys.map((key) => names.find(key)));
  const conditions = [
    sql`t.tenant = ${names.find(tenantId)}`,
    folders !== undefined && sql`t.folder IN (SELECT value FROM json_each(${folders}))`,
    agentId !== undefined && sql`t.agent = ${names.find(agentId)}`,
    callerId !== undefined && sql`t.caller = ${names.find(callerId)}`,
    traceId !== undefined && sql`t.trace_key = ${traceKeyOf(traceId)} AND t.fields ->> 6 = ${traceId}`,
    from !== undefined && sql`b.latest >= ${from} AND t.at >= ${from}`,
    to !== undefined && sql`b.earliest < ${to} AND t.at < ${to}`,
    cursor !== undefined && sql`b.bucket <= ${Number(bucket)} AND t.sequence < ${Number(sequence)}`,
  ].filter((condition) => condition !== false);

  // Ordering by bucket first lets SQLite sort one bucket at a time, and stop as soon as it has enough.
  return sql`
    SELECT bucket, sequence, fields FROM traces WHERE sequence IN (
      SELECT t.sequence FROM buckets AS b
      CROSS JOIN traces AS t INDEXED BY ${sql.id(indexFor(query))} ON t.bucket = b.bucket
      WHERE ${sql.join(conditions, sql` AND `)}
      ORDER BY b.bucket DESC, t.sequence DESC LIMIT ${limit + 1})
    ORDER BY sequence DESC`;
}
