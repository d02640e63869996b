import { sql } from 'kysely';
import type { FollowerStore, IndexEntry, IndexQuery, StoredBookmark } from '../../application/ports/follower-store.js';
import { inBatches, statement, type Database } from './database.js';
import { SEARCHES } from './event-index-table.js';
import type { LogTables } from './log-tables.js';

/**
 * As one text, since each value costs more to pass from the database than to cut out again. None holds a space, and
 * the = is for SQLite, which would leave out an empty one.
 */
const ENTRY =
  sql<string>`concat_ws(' ', sequence, at, revision, '=' || tenant_id, '=' || folder_key, stream, type, '=' || actor_id, subject_id)`.as(
    'entry',
  );

function entryOf({ entry }: { entry: string }): IndexEntry {
  const [sequence, at, revision, tenant = '', folder = '', stream = '', type = '', actor = '', ...subject] =
    entry.split(' ');
  return {
    sequence: Number(sequence),
    tenantId: tenant.slice(1),
    folderKey: folder.slice(1),
    stream,
    revision: Number(revision),
    type,
    at: Number(at),
    actorId: actor.slice(1),
    subjectId: subject.join(' '),
  };
}

const rowOf = ({ tenantId, folderKey, actorId, subjectId, ...entry }: IndexEntry) => ({
  tenant_id: tenantId,
  folder_key: folderKey,
  actor_id: actorId,
  subject_id: subjectId,
  ...entry,
});

export class SqlFollowerStore implements FollowerStore {
  constructor(private readonly database: Database<LogTables>) {}

  async bookmark() {
    const [bookmark] = await this.database.read(this.database.builder.selectFrom('bookmark').select(['turn', 'text']));
    return bookmark;
  }

  async advance({ turn, text }: StoredBookmark, checkpoint?: string) {
    const { builder } = this.database;
    const move = builder
      .insertInto('bookmark')
      .values({ id: 1, turn, text })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ turn, text }).where('bookmark.turn', '<', turn));
    const sign = checkpoint === undefined ? [] : [builder.insertInto('checkpoints').values({ turn, text: checkpoint })];
    const outcome = await this.database.write([statement(move, true), ...sign.map((each) => statement(each))]);
    return outcome === 'written' ? 'advanced' : 'conflict';
  }

  checkpoints(afterTurn: number, limit: number) {
    const all = this.database.builder.selectFrom('checkpoints').selectAll();
    return this.database.read(all.where('turn', '>', afterTurn).orderBy('turn').limit(limit));
  }

  async dropCheckpoints(afterTurn: number): Promise<void> {
    await this.database.write([
      statement(this.database.builder.deleteFrom('checkpoints').where('turn', '>', afterTurn)),
    ]);
  }

  async index(entries: readonly IndexEntry[]): Promise<void> {
    const { builder } = this.database;
    if (!entries[0]) return;
    await this.database.write([
      statement(builder.deleteFrom('event_index').where('sequence', '>=', entries[0].sequence)),
      ...inBatches(entries).map((batch) => statement(builder.insertInto('event_index').values(batch.map(rowOf)))),
    ]);
  }

  async entries(afterSequence: number, limit: number) {
    const all = this.database.builder.selectFrom('event_index').select(ENTRY);
    return (await this.database.read(all.where('sequence', '>', afterSequence).orderBy('sequence').limit(limit))).map(
      entryOf,
    );
  }

  async find({ from = 0, to = Number.MAX_SAFE_INTEGER, after, newestFirst, limit, ...sought }: IndexQuery) {
    // Both ends lie outside the page. No entry has the sequence 0.
    const lower = after && !newestFirst && after.at >= from ? after : { at: from, sequence: 0 };
    const upper = after && newestFirst && after.at < to ? after : { at: to, sequence: 0 };
    const order = newestFirst ? 'desc' : 'asc';
    let query = this.database.builder
      .selectFrom('event_index')
      .select(ENTRY)
      .where(sql<boolean>`(at, sequence) > (${lower.at}, ${lower.sequence})`)
      .where(sql<boolean>`(at, sequence) < (${upper.at}, ${upper.sequence})`)
      // A row that someone put before the first is one that verification would never meet.
      .where('sequence', '>', 0)
      .where('tenant_id', '=', sought.tenantId);

    const { folderKey, type, actorId, subjectId } = sought;
    const columns = { folder_key: folderKey, type, actor_id: actorId, subject_id: subjectId };
    const given = new Map(Object.entries(columns).filter(([, value]) => value !== undefined));
    const indexed = SEARCHES.find((search) => search.every((column) => given.has(column)));
    for (const [column, value] of given) {
      // An expression can use no index, which leaves the database only the right one to choose.
      const term = indexed?.includes(column) ? sql.ref(column) : sql`${sql.ref(column)} || ''`;
      query = query.where(sql<boolean>`${term} = ${value}`);
    }
    return (await this.database.read(query.orderBy('at', order).orderBy('sequence', order).limit(limit))).map(entryOf);
  }
}
