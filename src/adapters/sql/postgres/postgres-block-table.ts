import { sql, type RawBuilder } from 'kysely';
import { raw, statement, type Database, type Statement } from '../database.js';
import {
  BLOCKS_PER_RUN,
  type Block,
  type BlockSearch,
  type BlockTable,
  type Codes,
  type FoundBlock,
  type TraceTables,
} from '../traces/block-table.js';

const NONE = '-';

/** Ids stand for themselves, so that writers need not agree on numbers for them. */
const AS_THEY_ARE: Codes = {
  codeFor: (name) => name ?? NONE,
  find: (name) => name,
  nameOf: (code) => (code === NONE ? null : String(code)),
};

const RECENT_BLOCKS = 64;
const RUN = sql.raw(`id / ${BLOCKS_PER_RUN}`);
/** A table's files do not shrink, so what it holds is counted. Compression saves about as much as the index takes. */
const BYTES = sql.raw('octet_length(rows) + 200');

/** Traces under a GIN index. */
export class PostgresBlockTable implements BlockTable {
  readonly codes = AS_THEY_ARE;
  readonly bytesInUse = raw('SELECT coalesce(sum(bytes), 0)::bigint AS bytes FROM trace_runs');

  constructor(readonly writer: Database<TraceTables>) {}

  reader(): Database<TraceTables> {
    return this.writer;
  }

  async insert(blocks: readonly Block[]): Promise<void> {
    const values = blocks.map(
      ({ earliest, latest, terms, rows }) =>
        sql`(${earliest}, ${latest}, ARRAY(SELECT DISTINCT unnest(string_to_array(${terms}, ' '))), convert_from(${rows}, 'UTF8'))`,
    );
    const insert = sql`
      WITH added AS (INSERT INTO trace_blocks (earliest, latest, terms, rows) VALUES ${sql.join(values)} RETURNING *)
      INSERT INTO trace_runs AS run SELECT ${RUN}, min(earliest), max(latest), sum(${BYTES}) FROM added GROUP BY 1 ORDER BY 1
      ON CONFLICT (id) DO UPDATE SET earliest = least(run.earliest, excluded.earliest),
        latest = greatest(run.latest, excluded.latest), bytes = run.bytes + excluded.bytes`;
    await this.writer.write([this.#compile(insert)]);
  }

  /**
   * A common term is found soonest by going back through the blocks, and a rare one through the index. The planner
   * often picks the wrong way, which is fifty times slower, so it is given first the one and then, with `+ 0` and
   * `OFFSET 0`, nothing but the other.
   */
  async search({ terms, lowestId, highestId, from, to, limit }: BlockSearch): Promise<FoundBlock[]> {
    const isWanted = sql.join(
      [...terms.map((anyOf) => sql`terms && ${anyOf}`), sql`latest >= ${from}`, sql`earliest < ${to}`],
      sql` AND `,
    );
    const range = sql`BETWEEN ${lowestId} AND ${highestId}`;
    const recent = sql`(SELECT * FROM trace_blocks WHERE id ${range} ORDER BY id DESC LIMIT ${RECENT_BLOCKS}) AS recent`;
    const newestOf = (blocks: RawBuilder<unknown>) =>
      this.writer.read<FoundBlock>(this.#compile(sql`SELECT id, rows FROM ${blocks} ORDER BY id DESC LIMIT ${limit}`));

    const found = await newestOf(sql`${recent} WHERE ${isWanted}`);
    return found.length === limit
      ? found
      : newestOf(sql`(SELECT id, rows FROM trace_blocks WHERE id + 0 ${range} AND ${isWanted} OFFSET 0) AS indexed`);
  }

  remove(ids: readonly number[]): Statement[] {
    return [
      this.#compile(sql`
        WITH gone AS (DELETE FROM trace_blocks WHERE id = ANY (${ids}) RETURNING ${RUN} AS run, ${BYTES} AS size)
        UPDATE trace_runs SET bytes = bytes - (SELECT sum(size) FROM gone WHERE run = id) WHERE id IN (SELECT run FROM gone)`),
    ];
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #compile(query: RawBuilder<unknown>): Statement {
    return statement(query.compile(this.writer.builder));
  }
}
