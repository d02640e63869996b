import { textPart, type Message, type Status } from '../a2a/model.js';
import type { Turn } from './conversation.js';
import { INTERRUPTED } from './decisions.js';

/** Where a turn has left the task. After a reply, `reply` is that message, if it can still be read. */
export function statusOf({ turnId, at, ending }: Turn, isRunning: boolean, reply: Message | undefined): Status {
  const timestamp = ending?.at ?? at;
  if (ending?.type === 'ReplyGiven') return { state: 'input-required', message: reply, timestamp };
  if (ending?.type === 'ConversationCanceled') return { state: 'canceled', timestamp };
  if (!ending && isRunning) return { state: 'working', timestamp };
  const text = `The turn failed: ${ending?.problem ?? INTERRUPTED}. The conversation is still open.`;
  return { state: 'failed', message: { messageId: turnId, role: 'agent', parts: [textPart(text)] }, timestamp };
}
