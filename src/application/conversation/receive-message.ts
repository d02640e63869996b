import { isLeft, left, map, right } from 'fp-ts/lib/Either.js';
import { isVisibleTo, receiveMessage } from '../../domain/conversation/decisions.js';
import type { Send } from '../../domain/conversation/request.js';
import { newId } from '../effects.js';
import { partiesOf, type Audience } from './audience.js';
import { breathe, sealMessage } from './contents.js';
import type { LiveConversation, Outcome } from './conversations.js';
import { newTimedId, taskIdOf } from './ids.js';
import type { Receipt } from './receipts.js';
import { RunningTurn } from './running-turn.js';

/** The turn that a message began, now or when it was first sent. */
export interface Received {
  readonly live: LiveConversation;
  /** Its place in the conversation. */
  readonly index: number;
  readonly running: RunningTurn | undefined;
  readonly isRepeat: boolean;
}

interface Aim {
  readonly taskId: string;
  readonly contextId: string;
}

/** The conversation that a message names, if it names one. A context's may have yet to start. */
async function aimOf(audience: Audience, { taskId, contextId }: Send): Outcome<Aim | undefined> {
  const { conversations } = audience.services;
  if (taskId !== undefined) {
    return conversations.use<Aim>(taskId, ({ state }) => {
      if (!state.parties || !isVisibleTo(state, audience)) return left({ type: 'TaskNotFound' });
      if ((contextId ?? state.parties.contextId) === state.parties.contextId)
        return right({ taskId, contextId: state.parties.contextId });
      return left({ type: 'InvalidParams', problem: 'contextId is not that of the task that taskId names' });
    });
  }
  if (contextId === undefined) return right(undefined);
  const parties = partiesOf(audience, contextId);
  return map((generation: number) => ({ taskId: taskIdOf(parties, generation), contextId }))(
    await conversations.generationOf(parties),
  );
}

function repeatIn(audience: Audience, live: LiveConversation, receipt: Receipt | undefined): Received | undefined {
  const index =
    receipt && isVisibleTo(live.state, audience)
      ? live.state.turns.findLastIndex(({ turnId }) => turnId === receipt.turnId)
      : -1;
  if (!receipt || index < 0) return undefined;
  return { live, index, running: audience.services.conversations.running.get(receipt.turnId), isRepeat: true };
}

/** Stores the message, and only then starts its turn. A message that has been received before starts nothing. */
export async function receive(audience: Audience, send: Send): Outcome<Received> {
  const { services, deployment } = audience;
  const { conversations, receipts } = services;
  const aim = await aimOf(audience, send);
  if (isLeft(aim)) return aim;
  const text = JSON.stringify(send.message);
  await breathe(text.length);
  const receiptId = receipts.idOf(audience, aim.right?.taskId, text);

  return receipts.with(receiptId, (receipt) => {
    // A store that keeps values apart from events can hold the receipt of a message that never got in.
    const turnId = receipt?.turnId ?? newId();
    const contextId = aim.right?.contextId ?? receipt?.contextId ?? newTimedId(services.now());
    const parties = partiesOf(audience, contextId);
    const taskId = aim.right?.taskId ?? taskIdOf(parties, 0);

    const begin = async (live: LiveConversation): Outcome<Received> => {
      const repeat = repeatIn(audience, live, receipt);
      if (repeat) return right(repeat);
      if (!services.hasRoomFor(live.state.parties ? 'message' : 'conversation'))
        return left({ type: 'DiskNearlyFull' });

      const { content: message, value } = sealMessage(services, taskId, text);
      const values = receipt
        ? [value]
        : [value, receipts.valueOf(receiptId, taskId, { turnId, contextId: aim.right ? undefined : contextId })];
      const opening = { turnId, message, deploymentRevision: deployment.revision };
      // It counts as running from before its commit, or the next message in the queue would take it for interrupted.
      const running = new RunningTurn(audience, live, turnId, contextId, send.message);
      const stored = await live.execute(
        audience,
        receiveMessage(taskId, parties, opening, (id) => conversations.running.has(id)),
        values,
      );
      if (isLeft(stored)) {
        running.abandon(stored.left);
        return stored;
      }
      return right({ live, index: live.state.turns.length - 1, running, isRepeat: false });
    };
    return conversations.use(taskId, begin, !aim.right && !receipt);
  });
}
