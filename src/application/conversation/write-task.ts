import { isLeft, left, right } from 'fp-ts/lib/Either.js';
import type { Message, Status, Task } from '../../domain/a2a/model.js';
import type { Writer } from '../../domain/a2a/write-wire.js';
import type { Content, Turn } from '../../domain/conversation/conversation.js';
import { statusOf } from '../../domain/conversation/status.js';
import { allBut, jsonOf, piecesOf } from '../../domain/json/write.js';
import type { Audience } from './audience.js';
import { messagesIn, readMessages } from './contents.js';
import type { Outcome } from './conversations.js';
import type { LiveConversation } from './live-conversation.js';
import type { Responder } from './responder.js';

/** One request's reply, in the version that it was asked in. */
export interface Answering {
  readonly audience: Audience;
  readonly responder: Responder;
  readonly wire: Writer;
}

export const idsOf = ({ taskId, state }: LiveConversation) => ({ taskId, contextId: state.parties?.contextId });

/** The status that this turn led to. The reply is read from the store unless it is at hand. */
export async function statusAfter(
  { services, reserve }: Audience,
  live: LiveConversation,
  turn: Turn,
  reply?: Message,
): Outcome<Status> {
  if (live.state.closed?.by === 'erasure') return left({ type: 'TaskNotFound' });
  const isRunning = services.conversations.isRunning(live, turn);
  if (reply || turn.ending?.type !== 'ReplyGiven') return right(statusOf(turn, isRunning, reply));
  const { reply: content } = turn.ending;
  const refusal = reserve(content.size);
  if (refusal) return left(refusal);
  const read = await readMessages(services, live, [content]);
  reserve(-content.size);
  return isLeft(read) ? read : right(statusOf(turn, isRunning, read.right[0]));
}

/** Where the conversation stands now. */
export function currentStatus(audience: Audience, live: LiveConversation): Outcome<Status> {
  const { closed, turns } = live.state;
  const last = turns.at(-1);
  if (closed?.by === 'cancel') return Promise.resolve(right({ state: 'canceled', timestamp: closed.at }));
  return last ? statusAfter(audience, live, last) : Promise.resolve(left({ type: 'TaskNotFound' }));
}

export interface History {
  /** Read and sent a few at a time, so that a conversation of any length passes in bounded memory. */
  readonly stored: readonly Content[];
  /** Those after them, which are at hand. */
  readonly last: readonly Message[];
}

/** `form` is a bare task, or the result of a send. */
export async function writeTask(
  answering: Answering,
  live: LiveConversation,
  status: Status,
  { stored, last }: History,
  form: 'bare' | 'result',
): Outcome<void> {
  const { audience, responder, wire } = answering;
  const ids = idsOf(live);
  const taskWith = (task: Pick<Task, 'status' | 'history'>) =>
    form === 'bare' ? wire.task({ ...ids, ...task }) : wire.update({ kind: 'task', ...ids, ...task });
  if (stored.length === 0)
    return right(responder.write(jsonOf(taskWith({ status, history: last.length > 0 ? last : undefined }))));

  // The history is a task's last field.
  const bare = JSON.stringify(taskWith({ status: { state: status.state }, history: [] }));
  const closing = bare.slice(bare.lastIndexOf(']'));
  let separator = '';
  const add = async (messages: readonly Message[]) => {
    for (const message of messages) {
      await responder.full;
      if (responder.isOver) return;
      responder.write(separator);
      responder.write(jsonOf(wire.message(message, ids)));
      separator = ',';
    }
  };
  const largest = stored.reduce((most, { size }) => Math.max(most, size), 0);
  const refusal = audience.reserve(largest);
  if (refusal) return left(refusal);
  responder.write(allBut(closing, piecesOf(taskWith({ status, history: [] }))));
  for await (const messages of messagesIn(audience.services, live, stored)) {
    if (isLeft(messages)) return messages;
    await add(messages.right);
    if (responder.isOver) break;
  }
  audience.reserve(-largest);
  await add(last);
  return right(responder.write(closing));
}
