import type { TaskState } from '../../domain/a2a/model.js';

/** Times are in milliseconds since 1970. */
export interface ConversationRow {
  readonly taskId: string;
  readonly deploymentId: string;
  readonly ownerId: string;
  readonly startedAt: number;
  readonly state: TaskState | 'erased';
  /** Zero for one that is erased, whose row stays only until its contents have gone. */
  readonly updatedAt: number;
}

/** A new conversation, or a change to one. */
export type ConversationNews = ConversationRow | Pick<ConversationRow, 'taskId' | 'state' | 'updatedAt'>;

/** One identity's conversations with one deployment. */
export interface ConversationQuery extends Pick<ConversationRow, 'deploymentId' | 'ownerId'> {
  readonly taskIds?: readonly string[] | undefined;
  readonly since?: number | undefined;
  /** With `running`, a row that says `working` counts as `failed` unless its task is among those. */
  readonly state?: { readonly is: TaskState; readonly running?: readonly string[] } | undefined;
}

export type Doomed =
  | { readonly updatedBefore: number }
  | { readonly deploymentId: string; readonly owner?: { readonly id: string; readonly startedBy: number } };

/** The list of conversations. It is made from the log, and can be made again. */
export interface ConversationIndex {
  /** At most one item for each conversation. Applying the same again changes nothing. */
  apply(news: readonly ConversationNews[]): Promise<void>;

  /** The last to change first, without those that are erased. */
  list(
    query: ConversationQuery,
    limit: number,
    after?: Pick<ConversationRow, 'updatedAt' | 'taskId'>,
  ): Promise<readonly ConversationRow[]>;
  count(query: ConversationQuery): Promise<number>;

  /** The ids of some that are to be erased, in any order. */
  find(doomed: Doomed, limit: number): Promise<readonly string[]>;
  forget(taskIds: readonly string[]): Promise<void>;
}
