import { left, right } from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import type { Failure } from '../failure.js';
import type { Instant } from '../names.js';
import {
  lastActiveAt,
  openTurnOf,
  type Conversation,
  type ConversationEvent,
  type Ending,
  type ErasureReason,
  type Opening,
  type Parties,
  type Turn,
} from './conversation.js';

type Command = Decision<Conversation, ConversationEvent>;

export const INTERRUPTED = 'it was interrupted before the reply was stored';

export const TASK_IS_CLOSED: Failure = {
  type: 'UnsupportedOperation',
  problem: 'a canceled task takes no more messages. Leave taskId out to start anew in its context',
};

/** To anyone else, and at any other deployment's address, it does not exist. Nor does one that has been erased. */
export const isVisibleTo = (
  { parties, closed }: Conversation,
  caller: Pick<Parties, 'ownerId' | 'deploymentId'>,
): boolean =>
  parties?.ownerId === caller.ownerId && parties.deploymentId === caller.deploymentId && closed?.by !== 'erasure';

/** `isRunning` tells a turn that is under way from one that a crash has left open. */
export const receiveMessage =
  (subject: string, parties: Parties, opening: Opening, isRunning: (turn: Turn) => boolean): Command =>
  (state) => {
    if (!state.parties) return right([{ type: 'ConversationStarted', subject, ...parties, ...opening }]);
    if (!isVisibleTo(state, parties)) return left({ type: 'TaskNotFound' });
    if (state.closed) return left(TASK_IS_CLOSED);
    const open = openTurnOf(state);
    const isBegunElsewhere = state.turns.some(({ turnId }) => turnId === opening.turnId);
    if (isBegunElsewhere || (open && isRunning(open))) return left({ type: 'ConversationBusy' });
    const received = { type: 'MessageReceived', subject, ...opening } as const;
    return right(open ? [{ type: 'TurnFailed', subject, problem: INTERRUPTED }, received] : [received]);
  };

/** A reply that comes after a cancel or an erasure is not kept. */
export const endTurn =
  (subject: string, turnId: string, ending: Ending): Command =>
  (state) =>
    right(!state.closed && openTurnOf(state)?.turnId === turnId ? [{ ...ending, subject }] : []);

export const cancel =
  (subject: string): Command =>
  ({ closed }) => {
    if (!closed) return right([{ type: 'ConversationCanceled', subject }]);
    return left({ type: closed.by === 'cancel' ? 'TaskNotCancelable' : 'TaskNotFound' });
  };

/** With `idleSince`, one that has gone on after that time is left alone. */
export const erase =
  (subject: string, reason: ErasureReason, idleSince?: Instant): Command =>
  (state) => {
    const isSpared = idleSince !== undefined && (lastActiveAt(state) ?? '') >= idleSince;
    return right(
      !state.parties || state.closed?.by === 'erasure' || isSpared
        ? []
        : [{ type: 'ConversationErased', subject, reason }],
    );
  };
