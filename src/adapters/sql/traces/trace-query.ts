import type { Trace, TraceQuery } from '../../../application/ports/trace-store.js';
import type { Page } from '../../../domain/catalog.js';
import { BLOCKS_PER_RUN, type BlockTable, type Codes } from './block-table.js';
import { COLUMN, traceOf, type Row } from './trace-blocks.js';
import { soughtBy } from './trace-terms.js';

/** Blocks are parsed on the main thread, so no more than these are fetched at a time. */
const MAX_BLOCKS_AT_ONCE = 32;
/** The index cannot tell every combination of filters apart. A page ends once it has read this many in blocks of no use. */
const MAX_ROWS_IN_VAIN = 8192;
const LAST_BLOCK = 10 ** 15 - 1;

/** Undefined if nothing can match. */
function testOf(query: TraceQuery, codes: Codes): ((row: Row) => boolean) | undefined {
  const { tenantId, folderKeys, agentId, callerId, failed, guardrail, from = 0, to = Infinity } = query;
  const coded = (ids: readonly string[] | undefined) => ids?.flatMap((id) => codes.find(id) ?? []);
  const choices = [
    [COLUMN.tenant, coded([tenantId])] as const,
    [COLUMN.folder, coded(folderKeys)] as const,
    [COLUMN.agent, coded(agentId && [agentId])] as const,
    [COLUMN.caller, coded(callerId && [callerId])] as const,
    ...(['traceId', 'taskId', 'contextId', 'kind', 'method', 'outcome'] as const).map(
      (name) => [COLUMN[name], query[name] === undefined ? undefined : [query[name]]] as const,
    ),
  ].flatMap(([column, values]) => (values ? [{ column, values: new Set<unknown>(values) }] : []));
  if (choices.some(({ values }) => values.size === 0)) return undefined;
  return (row) =>
    choices.every(({ column, values }) => values.has(row[column])) &&
    row[COLUMN.at] >= from &&
    row[COLUMN.at] < to &&
    (failed === undefined || failed === (row[COLUMN.outcome] !== 'OK')) &&
    (guardrail === undefined || (row[COLUMN.guardrails] ?? []).some(({ name }) => name === guardrail));
}

/** The lowest and highest ids of the blocks that may hold traces of these times. */
async function blocksBetween(table: BlockTable, from: number, to: number): Promise<readonly [number, number]> {
  if (from === 0 && to === Number.MAX_SAFE_INTEGER) return [0, LAST_BLOCK];
  const [runs] = await table.reader('searches').read(
    table.writer.builder
      .selectFrom('trace_runs')
      .select(({ fn }) => [fn.min<number | null>('id').as('first'), fn.max('id').as('last')])
      .where('latest', '>=', from)
      .where('earliest', '<', to),
  );
  return runs && runs.first !== null ? [runs.first * BLOCKS_PER_RUN, (runs.last + 1) * BLOCKS_PER_RUN - 1] : [1, 0];
}

/** A cursor is a block, and the place in it before which the next page begins. */
export async function findTraces(table: BlockTable, query: TraceQuery): Promise<Page<Trace> | undefined> {
  const { from = 0, to = Number.MAX_SAFE_INTEGER, limit, cursor } = query;
  const place = cursor === undefined ? [Infinity, 0] : /^(\d{1,15})\.(\d{1,5})$/.exec(cursor)?.slice(1).map(Number);
  const [cursorBlock, cursorRow = 0] = place ?? [];
  if (cursorBlock === undefined) return undefined;

  const items: Trace[] = [];
  const accepts = testOf(query, table.codes);
  if (!accepts) return { items, nextCursor: null };
  const [lowestId, lastId] = await blocksBetween(table, from, to);
  const search = { ...soughtBy(query), lowestId, from, to };

  let [highestId, blocksRead, rowsInVain] = [Math.min(cursorBlock, lastId), 0, 0];
  while (highestId >= lowestId) {
    // One trace beyond the page shows that there is another. Blocks are fetched at the rate that they have yielded.
    const missing = limit + 1 - items.length;
    const expected = blocksRead === 0 ? Math.min(missing, 4) : Math.ceil((missing * blocksRead) / items.length);
    const count = Math.min(expected, MAX_BLOCKS_AT_ONCE);
    const blocks = await table.search({ ...search, highestId, limit: count });
    for (const { id, rows } of blocks) {
      const before = (JSON.parse(rows) as Row[]).slice(0, id === cursorBlock ? cursorRow : undefined);
      const found = items.length;
      for (const [index, row] of [...before.entries()].reverse()) {
        if (!accepts(row)) continue;
        if (items.length === limit) return { items, nextCursor: `${id}.${index + 1}` };
        items.push(traceOf(row, table.codes));
      }
      if (items.length === found && (rowsInVain += before.length) > MAX_ROWS_IN_VAIN)
        return { items, nextCursor: `${id}.0` };
      highestId = id - 1;
    }
    if (blocks.length < count) break;
    blocksRead += count;
  }
  return { items, nextCursor: null };
}
