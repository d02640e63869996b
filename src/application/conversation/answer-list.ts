import { isLeft, left, map, right } from 'fp-ts/lib/Either.js';
import { isVisibleTo } from '../../domain/conversation/decisions.js';
import { UNREADABLE_TIME, type List } from '../../domain/conversation/request.js';
import { fromStore } from '../effects.js';
import type { ConversationQuery } from '../ports/conversation-index.js';
import { writeCurrent } from './answer-task.js';
import { partiesOf, type Audience } from './audience.js';
import type { Outcome } from './conversations.js';
import { findConversations, placeIn } from './find-conversations.js';
import { taskIdOf } from './ids.js';
import type { Answering } from './write-task.js';

async function queryOf(audience: Audience, { contextId, state, ...list }: List): Outcome<ConversationQuery> {
  const since = list.since === undefined ? undefined : Date.parse(list.since);
  if (Number.isNaN(since)) return left(UNREADABLE_TIME);
  const { deploymentId, ownerId, services } = audience;
  const query = {
    deploymentId,
    ownerId,
    since,
    state: state && { is: state, running: services.conversations.tasksRunningFor(ownerId) },
  };
  if (contextId === undefined) return right(query);
  const parties = partiesOf(audience, contextId);
  return map((last: number) => ({
    ...query,
    taskIds: Array.from({ length: last + 1 }, (_, generation) => taskIdOf(parties, generation)),
  }))(await services.conversations.generationOf(parties));
}

/** The caller's own conversations with this deployment, the last to change first. */
export async function answerList(answering: Answering, list: List): Outcome<void> {
  const { audience, responder } = answering;
  const { services } = audience;
  const after = placeIn(list.pageToken);
  if (after === null)
    return left({ type: 'InvalidParams', problem: 'pageToken must be the nextPageToken of the page before' });
  const query = await queryOf(audience, list);
  if (isLeft(query)) return query;
  const page = await findConversations(services, query.right, list.pageSize, after)();
  if (isLeft(page)) return page;
  const total = await fromStore(() => services.conversationIndex.count(query.right))();
  if (isLeft(total)) return total;

  responder.write(
    `{"nextPageToken":"${page.right.nextCursor ?? ''}","pageSize":${list.pageSize},"totalSize":${total.right},"tasks":[`,
  );
  let separator = '';
  for (const { taskId } of page.right.items) {
    // The list is not signed, so each conversation has the last word on whose it is.
    const written = await services.conversations.use(taskId, (live) => {
      if (responder.isOver || !isVisibleTo(live.state, audience)) return right(undefined);
      responder.write(separator);
      separator = ',';
      return writeCurrent(answering, live, list.historyLength ?? 0);
    });
    if (isLeft(written)) return written;
    await responder.full;
  }
  responder.write(']}');
  return right(responder.endResult());
}
