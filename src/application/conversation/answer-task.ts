import { isLeft, left, right } from 'fp-ts/lib/Either.js';
import { cancel, isVisibleTo } from '../../domain/conversation/decisions.js';
import { lastMessages } from '../../domain/conversation/history-window.js';
import type { List, Request, Send } from '../../domain/conversation/request.js';
import type { Outcome } from './conversations.js';
import type { LiveConversation } from './live-conversation.js';
import { currentStatus, writeTask, type Answering } from './write-task.js';

async function writeCurrent(answering: Answering, live: LiveConversation, historyLength: number): Outcome<void> {
  const stored = lastMessages(live.state.turns, historyLength);
  const status = await currentStatus(answering.audience, live);
  return isLeft(status) ? status : writeTask(answering, live, status.right, { stored, last: [] }, 'bare');
}

/** Get, cancel and subscribe. Whether the task is the caller's comes first, so that no answer shows another's. */
export function answerTask(
  answering: Answering,
  { verb, taskId, historyLength }: Exclude<Request, Send | List>,
): Outcome<void> {
  const { audience, responder } = answering;
  const { conversations } = audience.services;
  return conversations.use(taskId, async (live) => {
    if (!isVisibleTo(live.state, audience)) return left({ type: 'TaskNotFound' });
    audience.trace.contextId = live.state.parties?.contextId ?? null;
    if (verb === 'subscribe')
      return left({ type: 'UnsupportedOperation', problem: 'a task cannot be subscribed to. Get it instead' });
    if (verb === 'cancel') {
      const canceled = await conversations.execute(live, audience, cancel(taskId));
      if (isLeft(canceled)) return canceled;
    }
    const written = await writeCurrent(answering, live, historyLength ?? (verb === 'get' ? Infinity : 0));
    return isLeft(written) ? written : right(responder.endResult());
  });
}
