import { sql } from 'kysely';
import { MINUTE_MS } from '../../../application/ports/trace-store.js';
import { statement } from '../database.js';
import { BLOCKS_PER_RUN, type BlockTable } from './block-table.js';

export interface Retention {
  readonly retentionMs: number;
  readonly maxBytes: number;
  readonly now: () => number;
}

/**
 * Deletes the oldest blocks while they are too old or take too much room, a few at a time so that writes go on. A
 * minute's rollups go once its last traces have.
 */
export async function pruneTraces(table: BlockTable, { retentionMs, maxBytes, now }: Retention): Promise<void> {
  const { writer } = table;
  const cutoff = now() - retentionMs;
  const oldestBlocks = writer.builder.selectFrom('trace_blocks').select(['id', 'latest']).orderBy('id').limit(64);
  const firstRun = sql<number>`(SELECT min(id) / ${sql.lit(BLOCKS_PER_RUN)} FROM trace_blocks)`;
  const emptyRuns = writer.builder.deleteFrom('trace_runs').where('id', '<', firstRun);
  const rollupsBefore = (time: number) => table.removeRollups(Math.floor(time / MINUTE_MS));
  for (;;) {
    const [size] = await writer.read<{ bytes: number }>(table.bytesInUse);
    const oldest = await writer.read(oldestBlocks);
    const doomed = oldest.filter(({ latest }) => latest < cutoff || (size?.bytes ?? 0) > maxBytes);
    if (doomed.length === 0) break;
    const rollups = rollupsBefore(Math.max(...doomed.map(({ latest }) => latest)));
    await writer.write([...table.remove(doomed.map(({ id }) => id)), statement(emptyRuns), ...rollups]);
  }
  await writer.write(rollupsBefore(cutoff));
}
