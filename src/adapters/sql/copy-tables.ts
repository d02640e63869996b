import type { Trace } from '../../application/ports/trace-store.js';
import { batchesOf } from '../../domain/batches.js';
import type { Backend } from './backend.js';
import { pages, statement, type Database } from './database.js';
import type { LogTables } from './log-tables.js';
import type { BlockTable } from './traces/block-table.js';
import { Tally } from './traces/tally.js';
import { blockOf, traceOf, type Row } from './traces/trace-blocks.js';

/** Told how many more things have been copied. */
type Copied = (count: number) => void;

const ROWS_PER_PAGE = 1000;
const BLOCKS_PER_PAGE = 32;

/** A value can be as large as a request, so their sizes are read first. */
export async function copyValues(from: Database<LogTables>, to: Database<LogTables>, copied: Copied): Promise<void> {
  const values = from.builder.selectFrom('sealed_values');
  const sizes = values
    .select(({ fn }) => ['id', fn<number>('length', ['bytes']).as('size')])
    .orderBy('id')
    .limit(ROWS_PER_PAGE);
  for await (const page of pages<{ id: string; size: number }>((last) =>
    from.read(sizes.where('id', '>', last?.id ?? '')),
  )) {
    for (const batch of batchesOf(page, ({ size }) => size)) {
      const rows = await from.read(
        values.selectAll().where(
          'id',
          'in',
          batch.map(({ id }) => id),
        ),
      );
      await to.write([statement(to.builder.insertInto('sealed_values').values(rows))]);
      copied(rows.length);
    }
  }
}

export async function copySlots(from: Database<LogTables>, to: Database<LogTables>): Promise<void> {
  const slots = from.builder.selectFrom('slots').selectAll().orderBy('name').limit(ROWS_PER_PAGE);
  for await (const page of pages<LogTables['slots']>((last) => from.read(slots.where('name', '>', last?.name ?? '')))) {
    await to.write([statement(to.builder.insertInto('slots').values(page))]);
  }
}

/** With the bookmark, which shows whether the copy of the log is whole. */
export async function copyCheckpoints(from: Database<LogTables>, to: Database<LogTables>): Promise<void> {
  const checkpoints = from.builder.selectFrom('checkpoints').selectAll().orderBy('turn').limit(2000);
  for await (const page of pages<LogTables['checkpoints']>((last) =>
    from.read(checkpoints.where('turn', '>', last?.turn ?? 0)),
  )) {
    await to.write([statement(to.builder.insertInto('checkpoints').values(page))]);
  }
  const bookmarks = await from.read(from.builder.selectFrom('bookmark').selectAll());
  await to.write(bookmarks.map((bookmark) => statement(to.builder.insertInto('bookmark').values(bookmark))));
}

export async function copyOwners(from: Backend, to: Backend, installationId: string, copied: Copied): Promise<void> {
  const table = await to.owners(installationId, false);
  try {
    for await (const rows of from.ownerRows(installationId)) {
      if (!(await table.add(rows))) throw new Error(`Someone else is writing to ${to.name}`);
      copied(rows.length);
    }
  } finally {
    table.close();
  }
}

async function* tracesIn({ writer: database, codes }: BlockTable): AsyncIterable<Trace[][]> {
  const blocks = database.builder
    .selectFrom('trace_blocks')
    .select(['id', 'rows'])
    .orderBy('id')
    .limit(BLOCKS_PER_PAGE);
  for await (const page of pages<{ id: number; rows: string }>((last) =>
    database.read(blocks.where('id', '>', last?.id ?? 0)),
  )) {
    yield page.map(({ rows }) => (JSON.parse(rows) as Row[]).map((row) => traceOf(row, codes)));
  }
}

export async function copyTraces(from: Backend, to: Backend, installationId: string, copied: Copied): Promise<void> {
  if (!from.hasTraces()) return;
  const source = await from.traces(installationId);
  let target: BlockTable | undefined;
  try {
    target = await to.traces(installationId);
    const [{ codes }, tally] = [target, new Tally()];
    for await (const blocks of tracesIn(source)) {
      tally.add(blocks.flat());
      await target.insert(
        blocks.map((traces) => blockOf(traces, codes)),
        tally.take(codes),
      );
      copied(blocks.flat().length);
    }
  } finally {
    await Promise.all([source.close(), target?.close()]);
  }
}

/** Empties everything but the slot of this name. */
export async function clearTables(backend: Backend, keptSlot: string): Promise<void> {
  const database = await backend.log();
  const tables = ['events', 'sealed_values', 'bookmark', 'checkpoints', 'event_index', 'conversations'] as const;
  await database.write([
    ...tables.map((table) => statement(database.builder.deleteFrom(table))),
    statement(database.builder.deleteFrom('slots').where('name', '!=', keptSlot)),
  ]);
  await backend.dropOwnersAndTraces();
}
