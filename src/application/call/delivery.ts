import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import type { NamedId, Standing } from '../../domain/a2a/ownership.js';
import type { RequestInspector } from '../../domain/a2a/request-inspector.js';
import type { Failure } from '../../domain/failure.js';
import type { Limits } from '../../domain/limits.js';
import type { Visit } from '../access/admit.js';
import { errorEventOf } from '../api/error-bodies.js';
import type { Choice, Credential } from '../credentials/credential-supply.js';
import { storeUnavailable } from '../effects.js';
import type { Exchange, HeaderList } from '../ports/upstream.js';
import type { Placed, Route } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { noteFailure, type OpenTrace } from '../traces/new-trace.js';
import type { Accept, Conduit, ReplySink } from './conduit.js';
import { headersForAgent } from './headers.js';
import type { Seat } from './open-calls.js';
import type { Pass } from './rate-limiter.js';
import { Receiver } from './receiver.js';

/** Less than this left unread at the end of a reply is not worth counting. */
const SMALL_REST_BYTES = 64 * 1024;

const micros = (milliseconds: number): number => Math.round(milliseconds * 1000);

/** Carries one call's bytes to the agent and back at the caller's pace, and sees to it that the call ends once. */
export class Delivery implements Conduit {
  readonly limits: Limits;
  isOver = false;
  /** When to give up waiting for the caller, by `performance.now`, which a change of the clock does not move. */
  deadline = Infinity;
  /** How the call has reached beyond the caller's own, which matters again if the agent's tasks become private. */
  trespass: Failure | undefined;
  seat: Seat | undefined;
  pass: Pass | undefined;
  placed: Placed | undefined;
  route: Route | undefined;
  /** Made just before the request is sent. */
  choice: Choice | undefined;

  #credential: Credential | undefined;
  #exchange: Exchange | undefined;
  #ending: AbortController | undefined;
  #isHeld = false;
  #isSinkFull = false;
  #endsEvent = false;
  #startedAt = 0;
  #sentAt = 0;

  constructor(
    private readonly services: Services,
    private readonly visit: Visit,
    private readonly inspector: RequestInspector,
    private readonly sink: ReplySink,
    readonly trace: OpenTrace,
  ) {
    this.limits = services.limits;
  }

  get rpcId(): string {
    return this.inspector.id;
  }

  /** For work that is of no use once the call is over. */
  get signal(): AbortSignal {
    if (this.isOver) return AbortSignal.abort();
    return (this.#ending ??= new AbortController()).signal;
  }

  /** The gateway's own time counts from here, so that a slow upload is not held against it. */
  requestArrived(): void {
    this.deadline = Infinity;
    this.#startedAt = performance.now();
  }

  guard(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#metBug(error);
    }
  }

  when<A>(value: A | Promise<A>, step: (ready: A) => void): void {
    if (!(value instanceof Promise)) return step(value);
    value.then(
      (ready: A) => this.isOver || this.guard(() => step(ready)),
      (error: unknown) => this.#metBug(error),
    );
  }

  send(body: Buffer[], accept: Accept): void {
    const { route } = this;
    if (this.isOver || !route) return;
    const { credentials } = this.services;
    const choice = credentials.choose(this.visit.principal, route.recipient);
    if (isLeft(choice)) return this.fail(choice.left);
    const refusal = this.visit.asTool?.(choice.right);
    if (refusal) return this.fail(refusal);
    this.choice = choice.right;

    this.when(credentials.obtain(choice.right), (credential) => this.#dispatch(route, credential, body, accept));
  }

  agentIsDone(): void {
    if (this.#sentAt > 0)
      this.trace.upstreamMicros = (this.trace.upstreamMicros ?? 0) + micros(performance.now() - this.#sentAt);
    this.#sentAt = 0;
    this.#exchange = undefined;
  }

  holdBack(isHeld: boolean): void {
    this.#isHeld = isHeld;
    this.#pace();
  }

  drain(): void {
    if (this.isOver) return;
    this.#isSinkFull = false;
    this.deadline = Infinity;
    this.#pace();
  }

  reserve(bytes: number): boolean {
    const refusal = this.seat && !this.isOver && this.services.openCalls.hold(this.seat, bytes);
    if (refusal) this.fail(refusal);
    return !this.isOver;
  }

  settle(ids: readonly NamedId[], then: (standings: readonly Standing[]) => void): void {
    const { placed, route } = this;
    if (this.isOver || !placed || !route) return;
    const space = placed.tenant.trails.spaceOf(placed.agent, route.recipient.destination);
    this.services.taskOwners.settle(space, this.trace.callerId, ids).then(
      (standings) => this.isOver || this.guard(() => then(standings)),
      (error: unknown) => this.fail(storeUnavailable(error)),
    );
  }

  tolerates(trespass: Failure): boolean {
    this.trespass ??= trespass;
    if (this.placed?.agent.tasks !== 'shared') this.fail(trespass);
    return !this.isOver;
  }

  note({ taskId, contextId, isError }: Parameters<Conduit['note']>[0]): void {
    if (this.isOver) return;
    this.trace.taskId ??= taskId ?? null;
    this.trace.contextId ??= contextId ?? null;
    if (isError) this.trace.outcome = 'AGENT_ERROR';
  }

  head(status: number, headers: HeaderList): void {
    if (this.isOver) return;
    this.trace.status = status;
    this.sink.head(status, headers);
  }

  chunk(bytes: Buffer, endsEvent: boolean): void {
    if (this.isOver) return;
    this.trace.replyBytes += bytes.length;
    this.#endsEvent = endsEvent;
    if (this.sink.chunk(bytes) || this.#isSinkFull) return;
    this.#isSinkFull = true;
    this.#awaitReader();
    this.#pace();
  }

  end(last?: Buffer): void {
    if (this.isOver) return;
    this.trace.replyBytes += last?.length ?? 0;
    const rest = this.sink.end(last);
    this.#close();
    if (!this.seat || rest <= SMALL_REST_BYTES) return this.#leave();
    // Or a caller who never reads could fill the memory with replies that count for nothing.
    this.services.openCalls.count(this.seat, rest);
    this.#awaitReader();
  }

  fail(failure: Failure): void {
    const hasUnreadRest = this.isOver && this.seat !== undefined;
    this.#leave();
    if (hasUnreadRest && failure.type !== 'CallerLeft') this.sink.fail(failure, this.rpcId);
    if (this.isOver) return;

    if (failure.type === 'AgentRejectedCredential' && failure.status === 401) this.#credential?.token?.wasRejected();
    this.#exchange?.abort();
    this.agentIsDone();
    noteFailure(this.trace, failure);
    this.#close();
    // A stream that the gateway ends is told why. One that the agent broke off is passed on as it was.
    if (this.#endsEvent && failure.type !== 'ReplyBrokeOff' && failure.type !== 'CallerLeft') {
      this.sink.chunk(Buffer.from(errorEventOf(failure, this.trace.traceId, this.rpcId)));
    }
    this.sink.fail(failure, this.rpcId);
  }

  #dispatch(route: Route, credential: Either<Failure, Credential>, body: Buffer[], accept: Accept): void {
    if (this.isOver) return;
    if (isLeft(credential)) return this.fail(credential.left);
    const overLimit = this.placed && this.pass?.spend(this.placed.agent);
    if (overLimit) return this.fail(overLimit);
    this.#credential = credential.right;
    this.trace.credential = credential.right.source;
    this.#sentAt = performance.now();
    const headers = headersForAgent(this.visit, route, credential.right);
    this.#exchange = this.services.upstream.send(route, headers, body, new Receiver(this, accept));
  }

  #metBug(error: unknown): void {
    this.services.log.error({ traceId: this.trace.traceId, err: error }, 'A call met a bug');
    this.fail({ type: 'InternalError' });
  }

  #pace(): void {
    if (this.#isHeld || this.#isSinkFull) this.#exchange?.pause();
    else this.#exchange?.resume();
  }

  #awaitReader(): void {
    this.deadline = performance.now() + (this.route ?? this.limits).timeouts.idleMs;
  }

  #leave(): void {
    if (this.seat) this.services.openCalls.leave(this.seat);
    this.seat = undefined;
  }

  #close(): void {
    const { trace } = this;
    this.isOver = true;
    this.pass?.release();
    this.#ending?.abort();
    if (this.#startedAt > 0) {
      trace.gatewayMicros = Math.max(0, micros(performance.now() - this.#startedAt) - (trace.upstreamMicros ?? 0));
    }
    this.services.traces.record(trace);
  }
}
