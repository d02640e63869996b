import type { Page } from '../../../domain/catalog.js';
import type { Trace, TraceQuery } from '../../../application/ports/trace-store.js';
import { raw, type Database } from '../database.js';
import type { Names } from './names.js';
import { BLOCKS_PER_RUN, traceOf, traceTerm, type Row } from './trace-blocks.js';

/** Blocks are parsed on the main thread, so no more than these are fetched at a time. */
const MAX_BLOCKS_AT_ONCE = 32;

const FIND_RUNS = 'SELECT min(id) AS first, max(id) AS last FROM runs WHERE latest >= ? AND earliest < ?';
// libsql binds every number as a real, and the full-text index takes only integers as bounds.
const FIND_BLOCKS = `
  SELECT blocks.id, rows FROM block_terms CROSS JOIN blocks ON blocks.id = block_terms.rowid
  WHERE block_terms MATCH ? AND block_terms.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)
    AND latest >= ? AND earliest < ?
  ORDER BY block_terms.rowid DESC LIMIT ?`;

/** The terms that a block must have, and the test for the rows in it. Undefined if nothing can match. */
function filterOf({ tenantId, folderKeys, agentId, callerId, traceId }: TraceQuery, names: Names) {
  const wanted = [[tenantId], folderKeys, agentId && [agentId], callerId && [callerId]].map(
    (ids) => ids && new Set(ids.flatMap((id) => names.find(id) ?? [])),
  );
  if (wanted.some((numbers) => numbers?.size === 0)) return undefined;
  const terms = wanted.flatMap((numbers) => (numbers ? `(${[...numbers].join(' OR ')})` : []));
  return {
    // The last term is the rarest. Asking for the tenant too would have the index walk through all its blocks.
    match: traceId === undefined ? terms.slice(terms.length > 2 ? -2 : -1).join(' AND ') : `"${traceTerm(traceId)}"`,
    accepts: (row: Row) =>
      wanted.every((numbers, column) => !numbers || numbers.has(row[column] as number)) &&
      (traceId === undefined || row[7] === traceId),
  };
}

/** A cursor is the block, and the place in it, of the last trace on a page. */
export async function findTraces(
  database: Database<unknown>,
  names: Names,
  query: TraceQuery,
): Promise<Page<Trace> | undefined> {
  const { from = 0, to = Number.MAX_SAFE_INTEGER, limit, cursor } = query;
  const place = cursor === undefined ? [Infinity, 0] : /^(\d{1,15})\.(\d{1,5})$/.exec(cursor)?.slice(1).map(Number);
  const [cursorBlock, cursorRow = 0] = place ?? [];
  if (cursorBlock === undefined) return undefined;

  const items: Trace[] = [];
  const filter = filterOf(query, names);
  const [runs] = await database.read<{ first: number | null; last: number }>(raw(FIND_RUNS, from, to));
  if (!filter || !runs || runs.first === null) return { items, nextCursor: null };

  let nextCursor = null;
  let highest = Math.min(cursorBlock, (runs.last + 1) * BLOCKS_PER_RUN - 1);
  for (let count = 4; ; count = Math.min(count * 4, MAX_BLOCKS_AT_ONCE)) {
    const find = raw(FIND_BLOCKS, filter.match, runs.first * BLOCKS_PER_RUN, highest, from, to, count);
    const blocks = await database.read<{ id: number; rows: string }>(find);
    for (const { id, rows } of blocks) {
      const before = (JSON.parse(rows) as Row[]).slice(0, id === cursorBlock ? cursorRow : undefined);
      for (const [index, row] of [...before.entries()].reverse()) {
        if (row[6] < from || row[6] >= to || !filter.accepts(row)) continue;
        if (items.length === limit) return { items, nextCursor };
        items.push(traceOf(row, names));
        nextCursor = `${id}.${index}`;
      }
      highest = id - 1;
    }
    if (blocks.length < count) return { items, nextCursor: null };
  }
}
