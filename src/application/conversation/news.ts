import { STATE_AFTER, type ConversationEvent, type Parties } from '../../domain/conversation/conversation.js';
import type { Envelope } from '../history/envelope.js';
import type { ConversationNews } from '../ports/conversation-index.js';

/** Adds what an event changes in the list of conversations to what is waiting to be stored. */
export function noteNews(waiting: Map<string, ConversationNews>, { type, entity, at, data }: Envelope): void {
  const [taskId, state] = [entity.id, STATE_AFTER[type as ConversationEvent['type']]];
  const updatedAt = state === 'erased' ? 0 : Date.parse(at);
  if (type !== 'ConversationStarted')
    return void waiting.set(taskId, { ...waiting.get(taskId), taskId, state, updatedAt });
  const { deploymentId, ownerId } = data as Pick<Parties, 'deploymentId' | 'ownerId'>;
  waiting.set(taskId, { taskId, deploymentId, ownerId, startedAt: updatedAt, state, updatedAt });
}
