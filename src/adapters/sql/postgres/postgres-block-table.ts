import { sql, type RawBuilder } from 'kysely';
import { Queues } from '../../../application/node/queues.js';
import { raw, statement, type Database, type Statement } from '../database.js';
import {
  BLOCKS_PER_RUN,
  type Block,
  type BlockSearch,
  type BlockTable,
  type Codes,
  type FoundBlock,
  type Rollup,
  type TraceTables,
} from '../traces/block-table.js';

const NONE = '-';

/** Ids stand for themselves, so that writers need not agree on numbers for them. */
const AS_THEY_ARE: Codes = {
  codeFor: (name) => name ?? NONE,
  find: (name) => name,
  nameOf: (code) => (code === NONE ? null : String(code)),
};

const RECENT_BLOCKS = 128;
const RUN = sql.raw(`id / ${BLOCKS_PER_RUN}`);
/** A table's files do not shrink, so what it holds is counted. Compression saves about as much as the index takes. */
const BYTES = sql.raw('octet_length(rows) + 200');

/** With its entry in the index. */
const ROLLUP_BYTES = 240;

// A row that was inserted, and not updated, has no xmax.
const ADD_ROLLUPS = `
  WITH added AS (
    INSERT INTO trace_rollups AS stored
    SELECT (r ->> 0)::int, r ->> 1, (r ->> 2)::int, r ->> 3, r ->> 4, (r ->> 5)::int, (r ->> 6)::int FROM jsonb_array_elements($1) AS r
    ON CONFLICT (minute, agent, bucket)
    DO UPDATE SET calls = stored.calls + excluded.calls, failures = stored.failures + excluded.failures
    RETURNING minute, xmax = 0 AS is_new)
  INSERT INTO trace_rollup_sizes AS size SELECT minute, count(*) * ${ROLLUP_BYTES} FROM added WHERE is_new GROUP BY 1 ORDER BY 1
  ON CONFLICT (minute) DO UPDATE SET bytes = size.bytes + excluded.bytes`;

const INT4 = 23;

/** In the protocol's binary form, which takes a fraction of the time that writing the numbers out would. */
function arrayOf(numbers: readonly number[]): RawBuilder<unknown> {
  const bytes = Buffer.allocUnsafe(20 + 8 * numbers.length);
  let at = 0;
  // One dimension, no nulls, the type, the length and the lower bound; then each number after its size.
  for (const field of [1, 0, INT4, numbers.length, 1]) at = bytes.writeInt32BE(field, at);
  for (const number of numbers) at = bytes.writeInt32BE(number, bytes.writeInt32BE(4, at));
  return sql`${bytes}::int[]`;
}

/** Traces under a GIN index. */
export class PostgresBlockTable implements BlockTable {
  readonly codes = AS_THEY_ARE;
  readonly bytesInUse = raw(`SELECT coalesce(sum(bytes), 0)::bigint AS bytes
    FROM (SELECT bytes FROM trace_runs UNION ALL SELECT bytes FROM trace_rollup_sizes) AS parts`);
  readonly #reading = new Queues();

  constructor(readonly writer: Database<TraceTables>) {}

  /** Reads of one purpose take turns, which leaves the rest of the pool to the calls. */
  reader(purpose: string): Pick<Database<TraceTables>, 'read'> {
    return { read: (query) => this.#reading.run(purpose, () => this.writer.read(query)) };
  }

  async insert(blocks: readonly Block[], rollups: readonly Rollup[]): Promise<void> {
    const values = blocks.map(
      ({ earliest, latest, terms, rows }) =>
        sql`(${earliest}, ${latest}, ${arrayOf(terms)}, convert_from(${rows}, 'UTF8'))`,
    );
    const insert = sql`
      WITH added AS (INSERT INTO trace_blocks (earliest, latest, terms, rows) VALUES ${sql.join(values)} RETURNING *)
      INSERT INTO trace_runs AS run SELECT ${RUN}, min(earliest), max(latest), sum(${BYTES}) FROM added GROUP BY 1 ORDER BY 1
      ON CONFLICT (id) DO UPDATE SET earliest = least(run.earliest, excluded.earliest),
        latest = greatest(run.latest, excluded.latest), bytes = run.bytes + excluded.bytes`;
    await this.writer.write([
      ...(blocks.length > 0 ? [this.#compile(insert)] : []),
      ...(rollups.length > 0 ? [raw(ADD_ROLLUPS, JSON.stringify(rollups))] : []),
    ]);
  }

  /**
   * A common term is found soonest by going back through the blocks, and a rare one through the index. The planner
   * often picks the wrong way, which is fifty times slower, so it is given first the one and then, with `+ 0` and
   * `OFFSET 0`, nothing but the other.
   */
  async search({ terms, isRare, lowestId, highestId, from, to, limit }: BlockSearch): Promise<FoundBlock[]> {
    const hasTerms = sql.join(
      terms.map((anyOf) => sql`terms && ${arrayOf(anyOf)}`),
      sql` AND `,
    );
    const inRange = sql`BETWEEN ${lowestId} AND ${highestId} AND latest >= ${from} AND earliest < ${to}`;
    const recent = sql`(SELECT * FROM trace_blocks WHERE id ${inRange} ORDER BY id DESC LIMIT ${RECENT_BLOCKS}) AS recent`;
    const newestOf = (blocks: RawBuilder<unknown>) =>
      this.reader('searches').read<FoundBlock>(
        this.#compile(sql`SELECT id, rows FROM ${blocks} ORDER BY id DESC LIMIT ${limit}`),
      );

    const found = isRare ? [] : await newestOf(sql`${recent} WHERE ${hasTerms}`);
    return found.length === limit
      ? found
      : newestOf(sql`(SELECT id, rows FROM trace_blocks WHERE id + 0 ${inRange} AND ${hasTerms} OFFSET 0) AS indexed`);
  }

  remove(ids: readonly number[]): Statement[] {
    return [
      this.#compile(sql`
        WITH gone AS (DELETE FROM trace_blocks WHERE id = ANY (${ids}) RETURNING ${RUN} AS run, ${BYTES} AS size)
        UPDATE trace_runs SET bytes = bytes - (SELECT sum(size) FROM gone WHERE run = id) WHERE id IN (SELECT run FROM gone)`),
    ];
  }

  removeRollups(beforeMinute: number): Statement[] {
    return ['trace_rollups', 'trace_rollup_sizes'].map((table) =>
      raw(`DELETE FROM ${table} WHERE minute < $1`, beforeMinute),
    );
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #compile(query: RawBuilder<unknown>): Statement {
    return statement(query.compile(this.writer.builder));
  }
}
