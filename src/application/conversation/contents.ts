import * as E from 'fp-ts/lib/Either.js';
import type { Message } from '../../domain/a2a/model.js';
import { batchesOf } from '../../domain/batches.js';
import type { Content } from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import { Secret } from '../../domain/secret.js';
import type { SealedValues } from '../history/sealed-values.js';
import type { StoredValue } from '../ports/event-store.js';
import type { Services } from '../services.js';
import type { LiveConversation } from './conversations.js';
import { newTimedId } from './ids.js';

const LARGE = 256 * 1024;

/** Lets other callers in between the steps of work on a large message. */
export const breathe = (size: number): Promise<void> | undefined =>
  size > LARGE ? new Promise((resolve) => setImmediate(resolve)) : undefined;

/** `text` is the message as JSON. The value's owner is the conversation, so one erasure takes all of them. */
export function sealMessage(
  { sealed, now }: Pick<Services, 'sealed' | 'now'>,
  taskId: string,
  text: string,
): { readonly content: Content; readonly value: StoredValue } {
  const { reference, value } = sealed.seal(taskId, new Secret(text), newTimedId(now()));
  return { content: { value: reference, size: value.bytes.length }, value };
}

/** Opens messages a few at a time. Those that went with a lost master key are passed over. */
export async function* messagesIn(
  sealed: SealedValues,
  { state }: LiveConversation,
  contents: readonly Content[],
): AsyncIterable<E.Either<Failure, readonly Message[]>> {
  const readable = contents.filter(({ value }) => !sealed.isLost(value));
  for (const batch of batchesOf(readable, ({ size }) => size)) {
    const texts = await sealed.openAll(batch.map(({ value }) => value))();
    await breathe(batch[0]?.size ?? 0);
    if (state.closed?.by === 'erasure') yield E.left({ type: 'TaskNotFound' });
    else yield E.isLeft(texts) ? texts : E.right(texts.right.map((text) => JSON.parse(text.reveal()) as Message));
  }
}

export async function readMessages(...where: Parameters<typeof messagesIn>): Promise<E.Either<Failure, Message[]>> {
  const messages: Message[] = [];
  for await (const batch of messagesIn(...where)) {
    if (E.isLeft(batch)) return batch;
    messages.push(...batch.right);
  }
  return E.right(messages);
}
