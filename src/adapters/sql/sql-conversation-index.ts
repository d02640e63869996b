import { sql } from 'kysely';
import type {
  ConversationIndex,
  ConversationNews,
  ConversationQuery,
  ConversationRow,
  Doomed,
} from '../../application/ports/conversation-index.js';
import { statement, type Database } from './database.js';
import type { LogTables } from './log-tables.js';

const FIELDS = [
  'task_id as taskId',
  'deployment_id as deploymentId',
  'owner_id as ownerId',
  'started_at as startedAt',
  'state',
  'updated_at as updatedAt',
] as const;

export class SqlConversationIndex implements ConversationIndex {
  constructor(private readonly database: Database<LogTables>) {}

  /** Rows go as one JSON text, since each parameter costs more than the database takes to cut it out again. */
  async apply(news: readonly ConversationNews[]): Promise<void> {
    if (news.length === 0) return;
    const [started, changed]: [unknown[], unknown[]] = [[], []];
    for (const item of news) {
      const { taskId, state, updatedAt } = item;
      if ('ownerId' in item) started.push([taskId, state, updatedAt, item.deploymentId, item.ownerId, item.startedAt]);
      else changed.push([taskId, state, updatedAt]);
    }
    const { builder, itemsOf } = this.database;
    const insert = sql`insert into conversations (task_id, state, updated_at, deployment_id, owner_id, started_at)
      select value->>0, value->>1, cast(value->>2 as bigint), value->>3, value->>4, cast(value->>5 as bigint)
      from ${itemsOf(started)} where true
      on conflict (task_id) do update set state = excluded.state, updated_at = excluded.updated_at`;
    const update = sql`update conversations set state = value->>1, updated_at = cast(value->>2 as bigint)
      from ${itemsOf(changed)} where task_id = value->>0`;
    await this.database.write([insert, update].map((each) => statement(each.compile(builder))));
  }

  list(query: ConversationQuery, limit: number, after?: Pick<ConversationRow, 'updatedAt' | 'taskId'>) {
    const all = this.#matching(query);
    const rest = after ? all.where(sql<boolean>`(updated_at, task_id) < (${after.updatedAt}, ${after.taskId})`) : all;
    return this.database.read(
      rest.select(FIELDS).orderBy('updated_at', 'desc').orderBy('task_id', 'desc').limit(limit),
    );
  }

  async count(query: ConversationQuery): Promise<number> {
    const [row] = await this.database.read(this.#matching(query).select(({ fn }) => fn.countAll<number>().as('count')));
    return row?.count ?? 0;
  }

  async find(doomed: Doomed, limit: number): Promise<string[]> {
    let query = this.database.builder.selectFrom('conversations').select('task_id').limit(limit);
    if ('updatedBefore' in doomed) query = query.where('updated_at', '<', doomed.updatedBefore);
    else {
      const { deploymentId, owner } = doomed;
      query = query.where('deployment_id', '=', deploymentId);
      if (owner) query = query.where('owner_id', '=', owner.id).where('started_at', '<=', owner.startedBy);
    }
    return (await this.database.read(query)).map(({ task_id }) => task_id);
  }

  async forget(taskIds: readonly string[]): Promise<void> {
    if (taskIds.length === 0) return;
    await this.database.write([
      statement(this.database.builder.deleteFrom('conversations').where('task_id', 'in', taskIds)),
    ]);
  }

  #matching({ deploymentId, ownerId, taskIds, since = 1, state }: ConversationQuery) {
    const isAmong = (ids: readonly string[]) =>
      sql<boolean>`task_id in (select value->>0 from ${this.database.itemsOf(ids.map((id) => [id]))})`;
    let query = this.database.builder
      .selectFrom('conversations')
      .where('deployment_id', '=', deploymentId)
      .where('owner_id', '=', ownerId)
      .where('updated_at', '>=', Math.max(since, 1));
    if (taskIds) query = query.where(isAmong(taskIds));
    if (!state?.running) return state ? query.where('state', '=', state.is) : query;
    return query.where(
      sql`case when state = 'working' and not ${isAmong(state.running)} then 'failed' else state end`,
      '=',
      state.is,
    );
  }
}
