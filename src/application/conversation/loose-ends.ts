import { as, isLeft, right } from 'fp-ts/lib/Either.js';
import { endTurn, INTERRUPTED } from '../../domain/conversation/decisions.js';
import type { Author } from '../history/stream.js';
import type { Node } from '../node/node.js';
import type { Conversations } from './conversations.js';

/** A commit that was given up cannot land after this many heartbeats at which the store was there. */
const TRIES = 60;

interface LooseEnd {
  readonly taskId: string;
  readonly author: Author;
  triesLeft: number;
}

/**
 * Turns that the store may hold as begun, and whose ending it did not take. This node knows that it is not running them,
 * but the others would wait for as long as it is live. So it records them as interrupted when the store is back.
 */
export class LooseEnds {
  readonly #byTurn = new Map<string, LooseEnd>();
  #isTying = false;

  constructor(
    private readonly conversations: Conversations,
    private readonly node: Node,
  ) {
    node.onHeartbeat(() => void this.#tieUp());
  }

  add(taskId: string, turnId: string, { actor, traceId }: Author): void {
    if (this.node.id !== undefined) this.#byTurn.set(turnId, { taskId, author: { actor, traceId }, triesLeft: TRIES });
  }

  async #tieUp(): Promise<void> {
    if (this.#isTying) return;
    this.#isTying = true;
    for (const [turnId, end] of this.#byTurn) {
      const interrupt = endTurn(end.taskId, turnId, { type: 'TurnFailed', problem: INTERRUPTED });
      const wasBegun = await this.conversations.use(end.taskId, async (live) => {
        const turn = live.state.turns.findLast((each) => each.turnId === turnId);
        // A repeat of the message may be running it by now.
        const isLoose = turn && turn.nodeId === this.node.id && !this.conversations.running.has(turnId);
        return isLoose ? as(await live.execute(end.author, interrupt), true) : right(turn !== undefined);
      });
      if (isLeft(wasBegun) && wasBegun.left.type === 'StoreUnavailable') break;
      if (isLeft(wasBegun) || wasBegun.right || --end.triesLeft === 0) this.#byTurn.delete(turnId);
    }
    this.#isTying = false;
  }
}
