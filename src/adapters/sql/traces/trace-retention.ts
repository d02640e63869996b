import { sql } from 'kysely';
import { statement } from '../database.js';
import { BLOCKS_PER_RUN, type BlockTable } from './block-table.js';

export interface Retention {
  readonly retentionMs: number;
  readonly maxBytes: number;
  readonly now: () => number;
}

/** Deletes the oldest blocks while they are too old or take too much room, a few at a time so that writes go on. */
export async function pruneTraces(table: BlockTable, { retentionMs, maxBytes, now }: Retention): Promise<void> {
  const { writer } = table;
  const cutoff = now() - retentionMs;
  const oldestBlocks = writer.builder.selectFrom('trace_blocks').select(['id', 'latest']).orderBy('id').limit(64);
  const firstRun = sql<number>`(SELECT min(id) / ${sql.lit(BLOCKS_PER_RUN)} FROM trace_blocks)`;
  const emptyRuns = writer.builder.deleteFrom('trace_runs').where('id', '<', firstRun);
  for (;;) {
    const [size] = await writer.read<{ bytes: number }>(table.bytesInUse);
    const oldest = await writer.read(oldestBlocks);
    const doomed = oldest.filter(({ latest }) => latest < cutoff || (size?.bytes ?? 0) > maxBytes);
    if (doomed.length === 0) return;
    await writer.write([...table.remove(doomed.map(({ id }) => id)), statement(emptyRuns)]);
  }
}
