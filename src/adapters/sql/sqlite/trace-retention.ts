import { raw, type Database } from '../database.js';
import { BLOCKS_PER_RUN } from './trace-blocks.js';

export interface Retention {
  readonly retentionMs: number;
  readonly maxBytes: number;
  readonly now: () => number;
}

const OLDEST_BLOCKS = 'SELECT id, latest FROM blocks ORDER BY id LIMIT 64';
const BYTES_IN_USE = `SELECT (page_count - freelist_count) * page_size AS bytes
  FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;

/** Deletes the oldest blocks while they are too old or the file is too large, a few at a time so that writes go on. */
export async function pruneTraces(
  database: Database<unknown>,
  { retentionMs, maxBytes, now }: Retention,
): Promise<void> {
  const cutoff = now() - retentionMs;
  for (;;) {
    const [size] = await database.read<{ bytes: number }>(raw(BYTES_IN_USE));
    const oldest = await database.read<{ id: number; latest: number }>(raw(OLDEST_BLOCKS));
    const doomed = oldest.filter(({ latest }) => latest < cutoff || (size?.bytes ?? 0) > maxBytes);
    if (doomed.length === 0) return;
    await database.write([
      ...doomed.flatMap(({ id }) => [
        raw('DELETE FROM blocks WHERE id = ?', id),
        raw('DELETE FROM block_terms WHERE rowid = CAST(? AS INTEGER)', id),
      ]),
      raw(`DELETE FROM runs WHERE id < (SELECT min(id) / ${BLOCKS_PER_RUN} FROM blocks)`),
    ]);
  }
}
