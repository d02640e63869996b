import * as E from 'fp-ts/lib/Either.js';
import { parseMessage } from '../../domain/a2a/message-parser.js';
import type { Message } from '../../domain/a2a/model.js';
import { batchesOf } from '../../domain/batches.js';
import { utf8Of } from '../../domain/byte-queue.js';
import type { Content } from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import { piecesOf } from '../../domain/json/write.js';
import { Secret } from '../../domain/secret.js';
import { mapEach, SLICE, type Sliced } from '../../domain/sliced.js';
import { sha256 } from '../effects.js';
import { inSlices } from '../in-slices.js';
import type { StoredValue } from '../ports/event-store.js';
import type { Services } from '../services.js';
import type { Outcome } from './conversations.js';
import type { LiveConversation } from './live-conversation.js';
import { newTimedId } from './ids.js';

type Needs = Pick<Services, 'sealed' | 'limits'>;

export const jsonOfMessage = (message: Message): Sliced<string[]> => mapEach(piecesOf(message), (piece) => piece);

/** A short text that only this message has. */
export function* gistOf(json: readonly string[]): Sliced<string> {
  return (json.length === 1 ? json : yield* mapEach(json, sha256)).join();
}

/** The values' owner is the conversation, so one erasure takes all of them. */
export function* sealMessage(
  { sealed, now }: Pick<Services, 'sealed' | 'now'>,
  taskId: string,
  json: Iterable<string>,
): Sliced<{ readonly content: Content; readonly values: StoredValue[] }> {
  const pieces = yield* mapEach(json, (piece) => sealed.seal(taskId, new Secret(piece), newTimedId(now())));
  const [value, ...rest] = pieces.map(({ reference }) => reference);
  if (!value) throw new RangeError('A message has at least one piece');
  const values = pieces.map((piece) => piece.value);
  const size = values.reduce((sum, { bytes }) => sum + bytes.length, 0);
  return { content: { value, rest: rest.length > 0 ? rest : undefined, size }, values };
}

function* parseStored({ limits }: Needs, pieces: readonly Secret[]): Sliced<E.Either<Failure, Message>> {
  const json = yield* utf8Of(pieces.map((piece) => piece.reveal()));
  return (yield* parseMessage(json, 'message', limits)) as E.Either<Failure, Message>;
}

/** The pieces of these messages, one after another. */
async function openPieces({ sealed }: Needs, contents: readonly Content[]): Outcome<Secret[]> {
  const references = contents.flatMap(({ value, rest, size }) =>
    [value, ...(rest ?? [])].map((reference) => ({ reference, size: rest ? SLICE : size })),
  );
  const pieces: Secret[] = [];
  for (const batch of batchesOf(references, ({ size }) => size)) {
    const opened = await sealed.openAll(batch.map(({ reference }) => reference))();
    if (E.isLeft(opened)) return opened;
    pieces.push(...opened.right);
  }
  return E.right(pieces);
}

async function openMessages(services: Needs, contents: readonly Content[]): Outcome<readonly Message[]> {
  const pieces = await openPieces(services, contents);
  if (E.isLeft(pieces)) return pieces;
  const messages: E.Either<Failure, Message>[] = [];
  for (const { rest = [] } of contents) {
    messages.push(await inSlices(parseStored(services, pieces.right.splice(0, 1 + rest.length))));
  }
  return E.sequenceArray(messages);
}

/** Opens messages a few at a time. Those that went with a lost master key are passed over. */
export async function* messagesIn(
  services: Needs,
  { state }: LiveConversation,
  contents: readonly Content[],
): AsyncIterable<E.Either<Failure, readonly Message[]>> {
  const readable = contents.filter(({ value }) => !services.sealed.isLost(value));
  for (const batch of batchesOf(readable, ({ size }) => size)) {
    const messages = await openMessages(services, batch);
    yield state.closed?.by === 'erasure' ? E.left({ type: 'TaskNotFound' }) : messages;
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
