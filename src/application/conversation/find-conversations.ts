import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Page } from '../../domain/catalog.js';
import { fromStore, type Attempt } from '../effects.js';
import type { ConversationQuery, ConversationRow } from '../ports/conversation-index.js';
import type { Services } from '../services.js';
import { isTaskId } from './ids.js';

type Place = Pick<ConversationRow, 'updatedAt' | 'taskId'>;

/** Null for text that is no cursor. */
export function placeIn(cursor: string): Place | undefined | null {
  const [, time, taskId = ''] = /^(\d{1,15})\.(.*)/.exec(cursor) ?? [];
  if (cursor === '') return undefined;
  return isTaskId(taskId) ? { updatedAt: Number(time), taskId } : null;
}

/** A page of conversations, with every change that was acknowledged before it was asked for. */
export const findConversations = (
  { follower, conversationIndex }: Pick<Services, 'follower' | 'conversationIndex'>,
  query: ConversationQuery,
  limit: number,
  after: Place | undefined,
): Attempt<Page<ConversationRow>> =>
  pipe(
    follower.catchUp(),
    TE.flatMap(() => fromStore(() => conversationIndex.list(query, limit + 1, after))),
    TE.map((rows) => {
      const last = rows.length > limit ? rows[limit - 1] : undefined;
      return { items: rows.slice(0, limit), nextCursor: last ? `${last.updatedAt}.${last.taskId}` : null };
    }),
  );
