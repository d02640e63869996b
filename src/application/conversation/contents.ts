import * as E from 'fp-ts/lib/Either.js';
import { hasLongNumber, MessageParser } from '../../domain/a2a/message-parser.js';
import type { Message } from '../../domain/a2a/model.js';
import { batchesOf } from '../../domain/batches.js';
import type { Content } from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import type { JsonLimits } from '../../domain/limits.js';
import { Secret } from '../../domain/secret.js';
import type { StoredValue } from '../ports/event-store.js';
import type { Services } from '../services.js';
import type { Outcome } from './conversations.js';
import type { LiveConversation } from './live-conversation.js';
import { newTimedId } from './ids.js';

const LARGE = 256 * 1024;

export const isLarge = (size: number): boolean => size > LARGE;

/** Lets other callers in between the steps of work on a large message. */
export const breathe = (size: number): Promise<void> | undefined =>
  isLarge(size) ? new Promise((resolve) => setImmediate(resolve)) : undefined;

/** `text` is the message as JSON. The value's owner is the conversation, so one erasure takes all of them. */
export function sealMessage(
  { sealed, now }: Pick<Services, 'sealed' | 'now'>,
  taskId: string,
  text: string,
): { readonly content: Content; readonly value: StoredValue } {
  const { reference, value } = sealed.seal(taskId, new Secret(text), newTimedId(now()));
  return { content: { value: reference, size: value.bytes.length }, value };
}

/** Parses a request or a stored message, without holding up other callers or changing its numbers. */
export async function parseMessageIn(json: Buffer, form: 'request' | 'message', limits: JsonLimits): Outcome<unknown> {
  const small = isLarge(json.length) ? undefined : json.toString().replace(/^\ufeff/, '');
  if (small !== undefined && !hasLongNumber(small)) return E.right(JSON.parse(small));
  const parser = new MessageParser(json.subarray(json.indexOf('{')), form, limits);
  while (parser.scan(4 * LARGE)) await breathe(json.length);
  return parser.parse(form === 'request');
}

/** Opens messages a few at a time. Those that went with a lost master key are passed over. */
export async function* messagesIn(
  { sealed, limits }: Pick<Services, 'sealed' | 'limits'>,
  { state }: LiveConversation,
  contents: readonly Content[],
): AsyncIterable<E.Either<Failure, readonly Message[]>> {
  const readable = contents.filter(({ value }) => !sealed.isLost(value));
  for (const batch of batchesOf(readable, ({ size }) => size)) {
    const texts = await sealed.openAll(batch.map(({ value }) => value))();
    await breathe(batch[0]?.size ?? 0);
    if (state.closed?.by === 'erasure') yield E.left({ type: 'TaskNotFound' });
    else if (E.isLeft(texts)) yield texts;
    else {
      const parsed = texts.right.map((text) => parseMessageIn(Buffer.from(text.reveal()), 'message', limits));
      yield E.sequenceArray(await Promise.all(parsed)) as E.Either<Failure, readonly Message[]>;
    }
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
