import { isLeft, left } from 'fp-ts/lib/Either.js';
import type { Message } from '../../domain/a2a/model.js';
import type { Threads } from '../../domain/conversation/conversation.js';
import { windowOf } from '../../domain/conversation/history-window.js';
import { holdsVerbatim } from '../../domain/json/verbatim.js';
import { stringify } from '../../domain/json/write.js';
import { HOP_HEADER } from '../../domain/network/hops.js';
import type { Piece, TurnRequest } from '../ports/agent-runtime.js';
import { traceparentOf } from '../traces/trace-context.js';
import { readMessages } from './contents.js';
import { faultOf } from './faults.js';
import type { RunningTurn } from './running-turn.js';
import { TurnTools } from './turn-tools.js';

/** All that a runtime sees of a turn. What it may never ask for is made only when it does. */
export class TurnScope implements TurnRequest {
  readonly message: Message;
  readonly #turn: RunningTurn;
  #controller: AbortController | undefined;
  #tools: TurnTools | undefined;
  #isOver = false;

  constructor(
    turn: RunningTurn,
    readonly contextId: string,
    message: Message,
  ) {
    this.#turn = turn;
    this.message = this.#presented(message);
  }

  get deployment() {
    const { id, name, version } = this.#turn.audience.deployment;
    return { id, name, version };
  }

  get folderKey(): string {
    return this.#turn.audience.folderKey;
  }

  get tenant(): string {
    return this.#turn.audience.tenant.path;
  }

  get taskId(): string {
    return this.#turn.live.taskId;
  }

  get caller() {
    const { id, name, kind } = this.#turn.audience.visit.principal.actor;
    return { id, name, kind };
  }

  get headers() {
    const { context, hops } = this.#turn.audience.visit;
    return { traceparent: traceparentOf(context.traceId, context.spanId, context.sampled), [HOP_HEADER]: hops };
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#isOver) this.#controller.abort();
    return this.#controller.signal;
  }

  get tools(): TurnTools {
    return (this.#tools ??= new TurnTools(this.#turn, this.signal));
  }

  /** Those that this turn has moved on. */
  get threads(): Threads | undefined {
    return this.#tools?.moved;
  }

  readonly say = (piece: Piece): void => this.#turn.say(piece);

  readonly history = async (): Promise<readonly Message[]> => {
    const { audience, live, turnId } = this.#turn;
    const earlier = live.state.turns.filter((turn) => turn.turnId !== turnId);
    const contents = windowOf(earlier, audience.deployment.historyWindow, audience.services.limits.maxRequestBytes);
    const refusal = audience.reserve(contents.reduce((sum, { size }) => sum + size, 0));
    const messages = refusal ? left(refusal) : await readMessages(audience.services, live, contents);
    if (!isLeft(messages)) return messages.right.map((message) => this.#presented(message));
    this.#turn.stop(faultOf(messages.left));
    throw this.signal.reason;
  };

  end(): void {
    this.#isOver = true;
    this.#controller?.abort();
  }

  /** A function is given plain values. The other runtimes only write them out again. */
  #presented(message: Message): Message {
    const isPlain = this.#turn.audience.deployment.runtime.kind !== 'function' || !holdsVerbatim(message);
    return isPlain ? message : (JSON.parse(stringify(message)) as Message);
  }
}
