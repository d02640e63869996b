import type { NamedId, Standing } from '../../domain/a2a/ownership.js';
import { sizeOf } from '../../domain/byte-queue.js';
import type { Failure } from '../../domain/failure.js';
import type { Limits } from '../../domain/limits.js';
import type { HeaderList, HeaderMap } from '../ports/upstream.js';

/** Where a call's reply goes: an HTTP response, or any other consumer. It may hear `fail` even after `end`. */
export interface ReplySink {
  head(status: number, headers: HeaderList): void;
  /** False asks for a pause, until the consumer calls the call's `drain`. */
  chunk(bytes: Buffer): boolean;
  /** Returns how many bytes the consumer has yet to take. Until it calls the call's `fail`, a large rest is counted. */
  end(last?: Buffer): number;
  /** Before `head`, the failure is the answer. After it, the reply must be seen to break off. `rpcId` is JSON. */
  fail(failure: Failure, rpcId: string): void;
}

/** Takes the body of an agent's reply. */
export interface BodyReader {
  chunk(bytes: Buffer): void;
  end(): void;
  fail(failure: Failure): void;
}

/** Chooses the reader for a successful reply. */
export type Accept = (status: number, headers: HeaderMap) => BodyReader;

/** What the code that handles one kind of reply can do with its call. After the call has ended, none of it has effect. */
export interface Conduit {
  readonly limits: Limits;
  readonly rpcId: string;

  /** Runs a step that the event loop has called for. A bug in it ends this call, and not the process. */
  guard(step: () => void): void;

  /** Goes on with a value at once if it is there, or else when it comes. */
  when<A>(value: A | Promise<A>, step: (ready: A) => void): void;
  /** Sends a request to the agent. A reply with a failure status is dealt with, and never reaches `accept`. */
  send(body: Buffer[], accept: Accept): void;
  /** Stops and restarts the agent's reply. A chunk or two may still arrive. */
  holdBack(isHeld: boolean): void;
  /** Counts bytes against the caller's share of memory, and ends the call if they do not fit. */
  reserve(bytes: number): boolean;

  /** Finds out whose the ids are, recording the claimed ones. It ends the call instead if the store is unavailable. */
  settle(ids: readonly NamedId[], then: (standings: readonly Standing[]) => void): void;
  /** Reports that the call reaches beyond the caller's own. It goes on only if the agent's tasks are shared. */
  tolerates(trespass: Failure): boolean;
  note(facts: { readonly taskId?: string; readonly contextId?: string; readonly isError: boolean }): void;

  head(status: number, headers: HeaderList): void;
  /** `endsEvent` says that an error could be added to the event stream at this point. */
  chunk(bytes: Buffer, endsEvent: boolean): void;
  end(last?: Buffer): void;
  fail(failure: Failure): void;
}

/** Answers with a body that is there in full. */
export function replyWith(conduit: Conduit, status: number, headers: HeaderList, chunks: Buffer[]): void {
  headers.push('content-length', String(sizeOf(chunks)));
  conduit.head(status, headers);
  const last = chunks.pop();
  for (const chunk of chunks) conduit.chunk(chunk, false);
  conduit.end(last);
}
