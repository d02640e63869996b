import { right } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Page } from '../../domain/catalog.js';
import { openTurnOf } from '../../domain/conversation/conversation.js';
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

/** Of rows that say `working`, the tasks whose turn is indeed under way, here or on another node. */
export const runningAmong = (
  { conversations }: Pick<Services, 'conversations'>,
  rows: readonly ConversationRow[],
): Attempt<string[]> =>
  pipe(
    rows.filter(({ state }) => state === 'working'),
    TE.traverseSeqArray(
      ({ taskId }) =>
        () =>
          conversations.use(taskId, (live) => {
            // A turn that has ended since the list was read was running then.
            const open = openTurnOf(live.state);
            return right(!open || conversations.isRunning(live, open) ? [taskId] : []);
          }),
    ),
    TE.map((lists) => lists.flat()),
  );
