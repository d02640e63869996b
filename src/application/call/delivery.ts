import type { NamedId, Standing } from '../../domain/a2a/ownership.js';
import type { RequestInspector } from '../../domain/a2a/request-inspector.js';
import type { Failure } from '../../domain/failure.js';
import type { Limits } from '../../domain/limits.js';
import type { Visit } from '../access/admit.js';
import { errorEventOf } from '../api/error-bodies.js';
import { storeUnavailable } from '../effects.js';
import type { Exchange, HeaderList, HeaderMap, ReplyReceiver } from '../ports/upstream.js';
import type { Placed, Route } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { noteFailure, type OpenTrace } from '../traces/new-trace.js';
import type { Accept, BodyReader, Conduit, ReplySink } from './conduit.js';
import { headersForAgent } from './headers.js';
import type { Seat } from './open-calls.js';
import { screenReply } from './screen-reply.js';

const micros = (milliseconds: number): number => Math.round(milliseconds * 1000);

/** Carries one call's bytes to the agent and back at the caller's pace, and sees to it that the call ends once. */
export class Delivery implements Conduit {
  readonly limits: Limits;
  isOver = false;
  /** When to give up waiting for the caller, and for what. */
  deadline = Infinity;
  /** How the call has reached beyond the caller's own, which matters again if the agent's tasks become private. */
  trespass: Failure | undefined;
  seat: Seat | undefined;
  placed: Placed | undefined;
  route: Route | undefined;
  /** Where the request went, once the agent may have moved from there. Ids in the reply are that server's. */
  sentTo: string | undefined;

  #exchange: Exchange | undefined;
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

  /** The gateway's own time counts from here, so that a slow upload is not held against it. */
  requestArrived(): void {
    this.deadline = Infinity;
    this.#startedAt = performance.now();
  }

  send(body: Buffer[], accept: Accept): void {
    const { route } = this;
    if (this.isOver || !route) return;
    this.trace.credential = route.credentials.length > 0 ? 'headers' : 'none';
    this.#sentAt = performance.now();
    this.#exchange = this.services.upstream.send(
      route,
      headersForAgent(this.visit, route),
      body,
      new Receiver(this, accept),
    );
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
    this.#isSinkFull = false;
    this.deadline = Infinity;
    this.#pace();
  }

  reserve(bytes: number): boolean {
    const refusal = this.seat && this.services.openCalls.hold(this.seat, bytes);
    if (refusal) this.fail(refusal);
    return !this.isOver;
  }

  settle(ids: readonly NamedId[], then: (standings: readonly Standing[]) => void): void {
    const { placed, sentTo } = this;
    if (this.isOver || !placed) return;
    let space = placed.tenant.trails.spaceOf(placed.agent);
    if (sentTo !== undefined) space = { ...space, own: [sentTo, ...space.own] };
    this.services.taskOwners.settle(space, this.trace.callerId, ids).then(
      (standings) => this.isOver || then(standings),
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
    this.deadline = this.services.now() + (this.route ?? this.limits).timeouts.idleMs;
    this.#pace();
  }

  end(last?: Buffer): void {
    if (this.isOver) return;
    this.trace.replyBytes += last?.length ?? 0;
    this.#close();
    this.sink.end(last);
  }

  fail(failure: Failure): void {
    if (this.isOver) return;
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

  #pace(): void {
    if (this.#isHeld || this.#isSinkFull) this.#exchange?.pause();
    else this.#exchange?.resume();
  }

  #close(): void {
    const { trace, seat } = this;
    this.isOver = true;
    this.seat = undefined;
    if (seat) this.services.openCalls.leave(seat);
    if (this.#startedAt > 0) {
      trace.gatewayMicros = Math.max(0, micros(performance.now() - this.#startedAt) - (trace.upstreamMicros ?? 0));
    }
    this.services.traces.record(trace);
  }
}

class Receiver implements ReplyReceiver {
  #reader: BodyReader | undefined;

  constructor(
    private readonly delivery: Delivery,
    private readonly accept: Accept,
  ) {}

  head(status: number, headers: HeaderMap): void {
    // An agent that answers has taken the request off our hands.
    this.delivery.reserve(0);
    const verdict = screenReply(this.delivery, status, headers, this.accept);
    if ('type' in verdict) this.delivery.fail(verdict);
    else this.#reader = verdict;
  }

  chunk(bytes: Buffer): void {
    this.#reader?.chunk(bytes);
  }

  end(): void {
    this.delivery.agentIsDone();
    this.#reader?.end();
  }

  fail(failure: Failure): void {
    this.delivery.agentIsDone();
    (this.#reader ?? this.delivery).fail(failure);
  }
}
