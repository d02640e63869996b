import { isLeft, left, right } from 'fp-ts/lib/Either.js';
import { flatMap } from 'fp-ts/lib/TaskEither.js';
import { isVisibleTo } from '../../domain/conversation/decisions.js';
import { lastMessages } from '../../domain/conversation/history-window.js';
import { UNREADABLE_TIME, type List } from '../../domain/conversation/request.js';
import { fromStore } from '../effects.js';
import type { ConversationQuery } from '../ports/conversation-index.js';
import { partiesOf, type Audience } from './audience.js';
import type { Outcome } from './conversations.js';
import { findConversations, placeIn, runningAmong } from './find-conversations.js';
import { taskIdOf } from './ids.js';
import { currentStatus, writeTask, type Answering } from './write-task.js';

const runningFor = ({ services, deploymentId, ownerId }: Audience) =>
  flatMap(
    findConversations(
      services,
      { deploymentId, ownerId, state: { is: 'working' } },
      services.limits.maxOpenCalls,
      undefined,
    ),
    ({ items }) => runningAmong(services, items),
  );

async function queryOf(audience: Audience, { contextId, state, ...list }: List): Outcome<ConversationQuery> {
  const since = list.since === undefined ? undefined : Date.parse(list.since);
  if (Number.isNaN(since)) return left(UNREADABLE_TIME);
  const { deploymentId, ownerId, services } = audience;
  const running = state === 'working' || state === 'failed' ? await runningFor(audience)() : right([]);
  if (isLeft(running)) return running;
  const query = { deploymentId, ownerId, since, state: state && { is: state, running: running.right } };
  if (contextId === undefined) return right(query);
  const parties = partiesOf(audience, contextId);
  const current = await services.conversations.currentOf(parties);
  if (isLeft(current)) return current;
  return right({
    ...query,
    taskIds: Array.from({ length: current.right.generation + 1 }, (_, each) => taskIdOf(parties, each)),
  });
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
    const written = await services.conversations.use(taskId, async (live) => {
      // The list is not signed, so each conversation has the last word on whose it is.
      const status =
        responder.isOver || !isVisibleTo(live.state, audience) ? undefined : await currentStatus(audience, live);
      if (!status || (isLeft(status) && status.left.type === 'TaskNotFound')) return right(undefined);
      if (isLeft(status)) return status;
      responder.write(separator);
      separator = ',';
      return writeTask(
        answering,
        live,
        status.right,
        { stored: lastMessages(live.state.turns, list.historyLength ?? 0), last: [] },
        'bare',
      );
    });
    if (isLeft(written)) return written;
    await responder.full;
  }
  responder.write(']}');
  return right(responder.endResult());
}
