import type { Failure } from '../../domain/failure.js';
import type { HeaderMap, ReplyReceiver } from '../ports/upstream.js';
import type { Accept, BodyReader, Conduit } from './conduit.js';
import { screenReply } from './screen-reply.js';

/** Hears one reply from the agent, and hands its body to the reader that its head calls for. */
export class Receiver implements ReplyReceiver {
  #reader: BodyReader | undefined;

  constructor(
    private readonly conduit: Conduit & { agentIsDone(): void },
    private readonly accept: Accept,
  ) {}

  head(status: number, headers: HeaderMap): void {
    const { conduit } = this;
    // An agent that answers has taken the request off our hands.
    conduit.reserve(0);
    conduit.guard(() => {
      const verdict = screenReply(conduit, status, headers, this.accept);
      if ('type' in verdict) conduit.fail(verdict);
      else this.#reader = verdict;
    });
  }

  chunk(bytes: Buffer): void {
    this.conduit.guard(() => this.#reader?.chunk(bytes));
  }

  end(): void {
    this.conduit.agentIsDone();
    this.conduit.guard(() => this.#reader?.end());
  }

  fail(failure: Failure): void {
    this.conduit.agentIsDone();
    this.conduit.guard(() => (this.#reader ?? this.conduit).fail(failure));
  }
}
