import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Message } from '../../domain/a2a/model.js';
import type { Ending } from '../../domain/conversation/conversation.js';
import { endTurn } from '../../domain/conversation/decisions.js';
import type { Failure } from '../../domain/failure.js';
import { piecesOf } from '../../domain/json/write.js';
import { inSlices } from '../in-slices.js';
import type { Piece, TurnFault } from '../ports/agent-runtime.js';
import type { StoredValue } from '../ports/event-store.js';
import type { Audience } from './audience.js';
import { sealMessage } from './contents.js';
import { faultOf } from './faults.js';
import type { LiveConversation } from './live-conversation.js';
import { partsOf, sizeOfPiece } from './pieces.js';
import { runRuntime } from './run-runtime.js';
import { TurnScope } from './turn-scope.js';

const IN_DOUBT: readonly Failure['type'][] = ['StoreUnavailable', 'InternalError'];

/** One turn, from its message until its ending is stored. It goes on whether or not anyone is listening. */
export class RunningTurn {
  /** What the runtime has said so far. */
  readonly pieces: Piece[] = [];
  /** Told of each new piece. */
  readonly listeners: (() => void)[] = [];
  /** Resolves when the ending is stored, to the reply if there is one. */
  readonly ended: Promise<Either<Failure, Message | undefined>>;

  readonly #scope: TurnScope;
  #resolve!: (outcome: Either<Failure, Message | undefined>) => void;
  #isOver = false;
  #size = 0;
  #startedAt = 0;

  constructor(
    readonly audience: Audience,
    readonly live: LiveConversation,
    readonly turnId: string,
    contextId: string,
    message: Message,
  ) {
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
    this.#scope = new TurnScope(this, contextId, message);
    audience.services.conversations.running.add(turnId, this);
    audience.services.conversations.hold(live);
  }

  start(): void {
    if (this.#isOver) return;
    this.#startedAt = performance.now();
    runRuntime(this.audience, this.#scope).then(
      (fault) => this.stop(fault),
      (error: unknown) => {
        if (!this.#isOver)
          this.audience.services.log.error({ traceId: this.audience.traceId, err: error }, 'A runtime threw');
        this.stop({ problem: "the agent met a fault, which the server's log has" });
      },
    );
  }

  say(piece: Piece): void {
    if (this.#isOver || piece === '') return;
    const [size, { maxRequestBytes }] = [sizeOfPiece(piece), this.audience.services.limits];
    if ((this.#size += size) > maxRequestBytes)
      return this.stop({ problem: `the reply is over the limit of ${maxRequestBytes} bytes` });
    const refusal = this.audience.reserve(size);
    if (refusal) return this.stop(faultOf(refusal));
    this.pieces.push(piece);
    for (const listener of this.listeners) listener();
  }

  /** Ends the turn with this fault, or else with what has been said. Only the first call counts. */
  stop(fault: TurnFault | undefined): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#scope.end();
    const { trace, services } = this.audience;
    if (this.#startedAt > 0) trace.upstreamMicros = Math.round((performance.now() - this.#startedAt) * 1000);
    this.#store(fault ?? (this.pieces.length === 0 ? { problem: 'the agent gave an empty reply' } : undefined)).then(
      (outcome) => this.#leave(outcome),
      (error: unknown) => {
        services.log.error({ traceId: trace.traceId, err: error }, 'A turn met a bug');
        this.#leave(left({ type: 'InternalError' }));
      },
    );
  }

  /** For a turn whose message was not stored. */
  abandon(failure: Failure): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#leave(left(failure));
  }

  async #store(fault: TurnFault | undefined): Promise<Either<Failure, Message | undefined>> {
    const { live, turnId, audience } = this;
    const { threads } = this.#scope;
    let reply: Message | undefined;
    let ending: Ending;
    const values: StoredValue[] = [];
    if (fault) {
      ending = { type: 'TurnFailed', problem: fault.problem, wasRefused: fault.wasRefused, threads };
      if (!live.state.closed && audience.trace.outcome === 'OK') {
        audience.trace.outcome = 'AGENT_ERROR';
        audience.trace.detail = fault.detail === undefined ? fault.problem : `${fault.problem}: ${fault.detail}`;
      }
    } else {
      reply = { messageId: turnId, role: 'agent', parts: partsOf(this.pieces) };
      const sealed = await inSlices(sealMessage(audience.services, live.taskId, piecesOf(reply)));
      ending = { type: 'ReplyGiven', reply: sealed.content, threads };
      values.push(...sealed.values);
    }
    // It is recorded even if the caller's token has been revoked meanwhile.
    const author = { actor: audience.actor, traceId: audience.traceId };
    const { conversations, diskRoom } = audience.services;
    const write = () => conversations.execute(live, author, endTurn(live.taskId, turnId, ending), values);
    const stored = await (ending.type === 'ReplyGiven' ? diskRoom.take('reply', ending.reply.size, write) : write());
    if (isLeft(stored) && stored.left.type === 'DiskNearlyFull') return this.#store(faultOf(stored.left));
    live.isInDoubt ||= isLeft(stored);
    return isLeft(stored) ? stored : right(reply);
  }

  #leave(outcome: Either<Failure, Message | undefined>): void {
    const { conversations } = this.audience.services;
    conversations.running.delete(this.turnId);
    if (isLeft(outcome) && IN_DOUBT.includes(outcome.left.type))
      conversations.looseEnds.add(this.live.taskId, this.turnId, this.audience);
    conversations.release(this.live);
    this.#resolve(outcome);
  }
}
