import { isLeft, left, right, type Left } from 'fp-ts/lib/Either.js';
import type { Message } from '../../domain/a2a/model.js';
import type { Turn } from '../../domain/conversation/conversation.js';
import { isVisibleTo, receiveMessage, TASK_IS_CLOSED } from '../../domain/conversation/decisions.js';
import type { Send } from '../../domain/conversation/request.js';
import type { Failure } from '../../domain/failure.js';
import { newId } from '../effects.js';
import { inSlices } from '../in-slices.js';
import { partiesOf, type Audience } from './audience.js';
import { gistOf, jsonOfMessage, sealMessage } from './contents.js';
import type { Outcome } from './conversations.js';
import type { LiveConversation } from './live-conversation.js';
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
  readonly isNew: boolean;
}

/** The conversation that a message names, if it names one. A context's may have yet to start. */
async function aimOf(audience: Audience, { taskId, contextId }: Send): Outcome<Aim | undefined> {
  const { conversations } = audience.services;
  if (taskId !== undefined) {
    return conversations.use<Aim>(taskId, ({ state }) => {
      if (!state.parties || !isVisibleTo(state, audience)) return left({ type: 'TaskNotFound' });
      if ((contextId ?? state.parties.contextId) === state.parties.contextId)
        return right({ taskId, contextId: state.parties.contextId, isNew: false });
      return left({ type: 'InvalidParams', problem: 'contextId is not that of the task that taskId names' });
    });
  }
  if (contextId === undefined) return right(undefined);
  const parties = partiesOf(audience, contextId);
  const current = await conversations.currentOf(parties);
  return isLeft(current)
    ? current
    : right({ taskId: taskIdOf(parties, current.right.generation), contextId, isNew: current.right.isNew });
}

/** A store that keeps values apart from events can hold the receipt of a message that never got in. */
function repeatOf(audience: Audience, { taskId, turnId }: Receipt): Outcome<Received | undefined> {
  const { conversations } = audience.services;
  return conversations.use(taskId, (live) => {
    const index = isVisibleTo(live.state, audience)
      ? live.state.turns.findLastIndex((turn) => turn.turnId === turnId)
      : -1;
    return right(index < 0 ? undefined : { live, index, running: conversations.running.get(turnId), isRepeat: true });
  });
}

interface Arrival {
  readonly message: Message;
  readonly json: readonly string[];
  readonly receiptId: string;
}

function store(
  audience: Audience,
  { message, json, receiptId }: Arrival,
  aim: Aim | undefined,
  stray: Receipt | undefined,
): Outcome<Received> {
  const { services, deployment } = audience;
  const { conversations, receipts } = services;
  const turnId = stray?.turnId ?? newId();
  const contextId = aim?.contextId ?? stray?.contextId ?? newTimedId(services.now());
  const parties = partiesOf(audience, contextId);
  const taskId = aim?.taskId ?? taskIdOf(parties, 0);

  const begin = async (live: LiveConversation): Outcome<Received> => {
    const { content, values } = await inSlices(sealMessage(services, taskId, json));
    if (!stray) values.push(receipts.valueOf(receiptId, { turnId, taskId, contextId: aim ? undefined : contextId }));
    const opening = { turnId, message: content, deploymentRevision: deployment.revision, nodeId: services.node.id };
    // It counts as running from before its commit, or the next message in the queue would take it for interrupted.
    const running = new RunningTurn(audience, live, turnId, contextId, message);
    const isRunning = (turn: Turn) => conversations.isRunning(live, turn);
    const stored = await services.diskRoom.take(live.state.parties ? 'message' : 'conversation', content.size, () =>
      conversations.execute(live, audience, receiveMessage(taskId, parties, opening, isRunning), values),
    );
    const index = live.state.turns.findLastIndex((turn) => turn.turnId === turnId);
    if (!isLeft(stored)) return right({ live, index, running, isRepeat: false });
    running.abandon(stored.left);
    return stored;
  };
  return conversations.use(taskId, begin, aim?.isNew ?? !stray);
}

const CLASHES: readonly Failure['type'][] = ['ConversationBusy', 'StoreUnavailable'];

/** After a `clash`, it goes on only if the message has a receipt by now. */
const take = (audience: Audience, arrival: Arrival, aim: Aim | undefined, clash?: Left<Failure>) =>
  audience.services.receipts.with(arrival.receiptId, async (receipt): Outcome<Received> => {
    const repeat = receipt ? await repeatOf(audience, receipt) : (clash ?? right(undefined));
    if (isLeft(repeat)) return repeat;
    return repeat.right ? right(repeat.right) : store(audience, arrival, aim, receipt);
  });

/** Stores the message, for its turn to be started. A message that has been received before starts nothing. */
export async function receive(audience: Audience, send: Send): Outcome<Received> {
  const { receipts, node } = audience.services;
  const aim = await aimOf(audience, send);
  if (isLeft(aim)) return aim;
  const json = await inSlices(jsonOfMessage(send.message));
  const gist = await inSlices(gistOf(json));
  const receiptId = receipts.idOf(audience, aim.right && partiesOf(audience, aim.right.contextId), gist);

  const arrival = { message: send.message, json, receiptId };
  let received = await take(audience, arrival, aim.right);
  // A copy that reached another node at the same moment shows itself by taking the turn, or the receipt's place.
  for (
    let tries = 0;
    tries < 2 && node.id !== undefined && isLeft(received) && CLASHES.includes(received.left.type);
    tries++
  )
    received = await take(audience, arrival, aim.right, received);
  // A cancel got in between, so the context now leads to a new task.
  const isLate = isLeft(received) && received.left === TASK_IS_CLOSED && send.taskId === undefined && aim.right;
  return isLate ? receive(audience, send) : received;
}
