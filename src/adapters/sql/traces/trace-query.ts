import type { Page } from '../../../domain/catalog.js';
import type { Trace, TraceQuery } from '../../../application/ports/trace-store.js';
import { BLOCKS_PER_RUN, type BlockTable, type Code, type Codes } from './block-table.js';
import { traceOf, traceTerm, type Row } from './trace-blocks.js';

/** Blocks are parsed on the main thread, so no more than these are fetched at a time. */
const MAX_BLOCKS_AT_ONCE = 32;

/** The terms that a block must have, and the test for the rows in it. Undefined if nothing can match. */
function filterOf({ tenantId, folderKeys, agentId, callerId, traceId }: TraceQuery, codes: Codes) {
  const wanted = [[tenantId], folderKeys, agentId && [agentId], callerId && [callerId]].map(
    (ids) => ids && new Set(ids.flatMap((id) => codes.find(id) ?? [])),
  );
  if (wanted.some((each) => each?.size === 0)) return undefined;
  const terms = wanted.flatMap((each) => (each ? [[...each]] : []));
  return {
    // The last term is the rarest. Asking for the tenant too would have the index walk through all its blocks.
    terms: traceId === undefined ? terms.slice(terms.length > 2 ? -2 : -1) : [[traceTerm(traceId)]],
    accepts: (row: Row) =>
      wanted.every((each, column) => !each || each.has(row[column] as Code)) &&
      (traceId === undefined || row[7] === traceId),
  };
}

/** A cursor is the block, and the place in it, of the last trace on a page. */
export async function findTraces(table: BlockTable, query: TraceQuery): Promise<Page<Trace> | undefined> {
  const { from = 0, to = Number.MAX_SAFE_INTEGER, limit, cursor } = query;
  const place = cursor === undefined ? [Infinity, 0] : /^(\d{1,15})\.(\d{1,5})$/.exec(cursor)?.slice(1).map(Number);
  const [cursorBlock, cursorRow = 0] = place ?? [];
  if (cursorBlock === undefined) return undefined;

  const items: Trace[] = [];
  const filter = filterOf(query, table.codes);
  const database = table.reader();
  const [runs] = await database.read(
    database.builder
      .selectFrom('trace_runs')
      .select(({ fn }) => [fn.min<number | null>('id').as('first'), fn.max('id').as('last')])
      .where('latest', '>=', from)
      .where('earliest', '<', to),
  );
  if (!filter || !runs || runs.first === null) return { items, nextCursor: null };

  let nextCursor = null;
  const range = { terms: filter.terms, lowestId: runs.first * BLOCKS_PER_RUN, from, to };
  let highestId = Math.min(cursorBlock, (runs.last + 1) * BLOCKS_PER_RUN - 1);
  for (let count = 4; ; count = Math.min(count * 4, MAX_BLOCKS_AT_ONCE)) {
    const blocks = await table.search({ ...range, highestId, limit: count });
    for (const { id, rows } of blocks) {
      const before = (JSON.parse(rows) as Row[]).slice(0, id === cursorBlock ? cursorRow : undefined);
      for (const [index, row] of [...before.entries()].reverse()) {
        if (row[6] < from || row[6] >= to || !filter.accepts(row)) continue;
        if (items.length === limit) return { items, nextCursor };
        items.push(traceOf(row, table.codes));
        nextCursor = `${id}.${index}`;
      }
      highestId = id - 1;
    }
    if (blocks.length < count) return { items, nextCursor: null };
  }
}
