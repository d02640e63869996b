import { sql } from 'kysely';
import { MINUTE_MS, type Statistics, type StatisticsQuery } from '../../../application/ports/trace-store.js';
import type { FolderKey } from '../../../domain/names.js';
import type { BlockTable, Code } from './block-table.js';
import { microsIn, UNTIMED } from './tally.js';

interface Sums extends Record<'p50' | 'p95' | 'p99', number | null> {
  readonly subject: Code;
  readonly folder: Code;
  readonly calls: number;
  readonly failures: number;
}

/** The least bucket that, with those below it, holds this share of the calls that were timed. */
const percentile = (percent: number) =>
  sql`min(CASE WHEN bucket > ${sql.lit(UNTIMED)} AND reached * 100 >= timed * ${sql.lit(percent)} THEN bucket END)`;

/** Rollups are kept in the order of their minutes, so one agent's are found by asking for each minute in turn. */
const ofAgent = (agent: Code, first: number, last: number) => sql`agent = ${agent} AND minute IN (
  WITH RECURSIVE minutes (step) AS (
    SELECT min(minute) FROM trace_rollups WHERE minute BETWEEN ${sql.lit(first)} AND ${sql.lit(last)}
    UNION ALL SELECT step + 1 FROM minutes
    WHERE step < (SELECT max(minute) FROM trace_rollups WHERE minute <= ${sql.lit(last)}))
  SELECT step FROM minutes)`;

/** The database does all the adding up, so that the main thread sees no more rows than the answer has. */
export async function readStatistics(table: BlockTable, query: StatisticsQuery): Promise<Statistics[]> {
  const { codes } = table;
  const { per, offset, limit } = query;
  const tenant = codes.find(query.tenantId);
  const folders = query.folderKeys?.flatMap((key) => codes.find(key) ?? []);
  const agent = query.agentId === undefined ? null : codes.find(query.agentId);
  if (tenant === undefined || agent === undefined || folders?.length === 0) return [];

  const [first, last] = [query.from / MINUTE_MS, query.to / MINUTE_MS - 1];
  const conditions = [
    sql`tenant = ${tenant}`,
    agent === null ? sql`minute BETWEEN ${sql.lit(first)} AND ${sql.lit(last)}` : ofAgent(agent, first, last),
    ...(folders ? [sql`folder IN (${sql.join(folders)})`] : []),
  ];
  const timed = sql`sum(CASE WHEN bucket > ${sql.lit(UNTIMED)} THEN calls ELSE 0 END)`;
  const sums = sql<Sums>`
    WITH buckets AS (
      SELECT ${per === 'agent' ? sql`agent` : sql`minute / ${sql.lit(per)}`} AS subject, bucket,
        min(folder) AS folder, sum(calls) AS calls, sum(failures) AS failures
      FROM trace_rollups WHERE ${sql.join(conditions, sql` AND `)} GROUP BY 1, 2),
    ranked AS (
      SELECT *, ${timed} OVER (PARTITION BY subject ORDER BY bucket) AS reached, ${timed} OVER (PARTITION BY subject) AS timed
      FROM buckets)
    SELECT subject, min(folder) AS folder, CAST(sum(calls) AS BIGINT) AS calls, CAST(sum(failures) AS BIGINT) AS failures,
      ${percentile(50)} AS p50, ${percentile(95)} AS p95, ${percentile(99)} AS p99
    FROM ranked GROUP BY subject ORDER BY ${per === 'agent' ? sql`3 DESC, 1` : sql`1`}
    LIMIT ${sql.lit(limit)} OFFSET ${sql.lit(offset)}`;

  const rows = await table.reader('statistics').read<Sums>(sums.compile(table.writer.builder));
  return rows.map(({ subject, folder, calls, failures, p50, p95, p99 }) => ({
    of:
      per === 'agent'
        ? { agentId: String(codes.nameOf(subject)), folderKey: codes.nameOf(folder) as FolderKey }
        : { from: Number(subject) * per * MINUTE_MS },
    calls,
    failures,
    p50Micros: p50 && microsIn(p50),
    p95Micros: p95 && microsIn(p95),
    p99Micros: p99 && microsIn(p99),
  }));
}
