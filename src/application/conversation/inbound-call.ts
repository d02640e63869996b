import { isLeft, left, map } from 'fp-ts/lib/Either.js';
import { parseMessage } from '../../domain/a2a/message-parser.js';
import { refuseEncoding, RequestInspector } from '../../domain/a2a/request-inspector.js';
import { WRITERS } from '../../domain/a2a/write-wire.js';
import { ByteQueue, wholeOf } from '../../domain/byte-queue.js';
import { readRequest, versionOf } from '../../domain/conversation/request.js';
import type { Failure } from '../../domain/failure.js';
import type { Visit } from '../access/admit.js';
import type { ReplySink } from '../call/conduit.js';
import { headerOf } from '../call/headers.js';
import type { Seat, Supervised } from '../call/open-calls.js';
import type { DeploymentRef } from '../deployment/locate.js';
import { inSlices } from '../in-slices.js';
import type { Services } from '../services.js';
import type { OpenTrace } from '../traces/new-trace.js';
import { answerList } from './answer-list.js';
import { answerSend } from './answer-send.js';
import { answerTask } from './answer-task.js';
import { reachDeployment, traceOfVisit, type Audience } from './audience.js';
import type { Outcome } from './conversations.js';
import { faultOf } from './faults.js';
import { receive } from './receive-message.js';
import { Responder } from './responder.js';
import type { RunningTurn } from './running-turn.js';

/**
 * One request to a deployed agent: `open`, then `receive` for each chunk of it, then `finish`. It keeps its seat, and
 * its trace stays open, until both the reply and the turn that it began have ended.
 */
export class InboundCall implements Supervised {
  readonly #inspector: RequestInspector;
  readonly #responder: Responder;
  readonly #trace: OpenTrace;
  readonly #body = new ByteQueue();
  #seat: Seat | undefined;
  #deadline = Infinity;
  #hasArrived = false;
  #turn: RunningTurn | undefined;
  /** What has made the request unwelcome, other than its caller's leaving. */
  #refusal: Failure | undefined;

  constructor(
    private readonly services: Services,
    private readonly visit: Visit,
    private readonly ref: DeploymentRef,
    sink: ReplySink,
  ) {
    this.#inspector = new RequestInspector(services.limits);
    this.#trace = traceOfVisit(services, 'inbound', visit, ref);
    this.#responder = new Responder(services, sink, this.#trace);
  }

  /** Returns whether the body is wanted. */
  open(): boolean {
    const { services, visit } = this;
    const reached = reachDeployment(services.journals, visit.principal, this.ref);
    const isUnreadable = refuseEncoding(
      headerOf(visit.headers, 'content-type'),
      headerOf(visit.headers, 'content-encoding'),
    );
    const refusal: Failure | undefined = isLeft(reached)
      ? reached.left
      : isUnreadable && { type: 'ContentTypeNotSupported' };
    const outcome = refusal ?? services.openCalls.enter(this, visit.principal.actor.id);
    if ('type' in outcome) this.fail(outcome);
    else {
      this.#seat = outcome;
      this.#deadline = performance.now() + services.limits.requestTimeoutMs;
      this.#makeRoom(Number(headerOf(visit.headers, 'content-length') ?? 0));
    }
    return !this.#responder.isOver;
  }

  receive(chunk: Buffer): void {
    this.#makeRoom((this.#trace.requestBytes += chunk.length));
    if (this.#responder.isOver) return;
    this.#body.push(chunk);
    this.#inspector.write(chunk);
    if (this.#inspector.failure) this.fail(this.#inspector.failure);
  }

  finish(): void {
    if (!this.#responder.isOver) void this.#serve();
  }

  drain(): void {
    this.#responder.drain();
  }

  /** A caller who leaves does not stop the turn. Whatever else ends the request does. */
  fail(failure: Failure): void {
    const hadEnded = this.#responder.isOver;
    if (hadEnded && failure.type === 'CallerLeft') return;
    this.#responder.rpcId = this.#inspector.id;
    this.#responder.fail(failure);
    if (failure.type !== 'CallerLeft') this.#turn?.stop(faultOf(failure));
    if (failure.type !== 'CallerLeft') this.#refusal ??= failure;
    if (!this.#hasArrived && !hadEnded) this.#close();
  }

  recheck(): void {
    const reached = reachDeployment(this.services.journals, this.visit.principal, this.ref);
    if (isLeft(reached)) this.fail(reached.left);
  }

  expire(): void {
    const now = performance.now();
    this.#responder.tick(now);
    if (now < this.#deadline) return;
    if (this.#turn) this.#turn.stop({ problem: `it took longer than ${this.services.turnTimeoutMs / 1000} s` });
    else this.fail({ type: 'CallerTooSlow', doing: 'sending the request' });
  }

  async #serve(): Promise<void> {
    [this.#hasArrived, this.#deadline] = [true, Infinity];
    const startedAt = performance.now();
    try {
      const outcome = await this.#answer();
      if (isLeft(outcome)) this.#responder.fail(outcome.left);
      else await this.#responder.end();
    } catch (error) {
      this.services.log.error({ traceId: this.#trace.traceId, err: error }, 'A call met a bug');
      this.fail({ type: 'InternalError' });
    }
    await this.#turn?.ended;
    this.#trace.gatewayMicros = Math.max(
      0,
      Math.round((performance.now() - startedAt) * 1000) - (this.#trace.upstreamMicros ?? 0),
    );
    this.#close();
  }

  async #answer(): Outcome<void> {
    const [{ services }, trace, responder] = [this, this.#trace, this.#responder];
    const inspected = this.#inspector.end();
    responder.rpcId = this.#inspector.id;
    if (isLeft(inspected)) return inspected;
    const { methodName, taskIds, contextIds } = inspected.right;
    const version = versionOf(methodName);
    [trace.method, trace.version, trace.taskId, trace.contextId] = [
      methodName,
      version,
      taskIds[0] ?? null,
      contextIds[0] ?? null,
    ];

    const bytes = await inSlices(wholeOf(this.#body.take()));
    const body = await inSlices(parseMessage(bytes, 'request', services.limits));
    if (isLeft(body)) return body;
    const request = await inSlices(readRequest(inspected.right, body.right, services.limits));
    if (isLeft(request)) return request;
    const audience = this.#audience();
    if (isLeft(audience)) return audience;

    const [asked, answering] = [request.right, { audience: audience.right, responder, wire: WRITERS[version] }];
    if (asked.verb === 'list') return answerList(answering, asked);
    if (!('message' in asked)) return answerTask(answering, asked);
    const received = await receive(audience.right, asked);
    if (isLeft(received)) return received;
    const { live, running, isRepeat } = received.right;
    [trace.taskId, trace.contextId] = [live.taskId, live.state.parties?.contextId ?? null];
    const answer = answerSend(answering, asked, received.right);
    if (running && !isRepeat) this.#run(running);
    return answer;
  }

  #run(turn: RunningTurn): void {
    [this.#turn, this.#deadline] = [turn, performance.now() + this.services.turnTimeoutMs];
    if (this.#refusal) turn.stop(faultOf(this.#refusal));
    else turn.start();
  }

  #audience() {
    const { services, visit, ref } = this;
    const reach = () =>
      this.#refusal ? left(this.#refusal) : reachDeployment(services.journals, visit.principal, ref);
    return map(({ tenant, folderKey, deployment }: Pick<Audience, 'tenant' | 'folderKey' | 'deployment'>): Audience => {
      const { actor } = visit.principal;
      this.#trace.agentRevision = deployment.revision;
      return {
        services,
        visit,
        tenant,
        folderKey,
        deployment,
        deploymentId: deployment.id,
        ownerId: actor.id,
        actor,
        trace: this.#trace,
        traceId: this.#trace.traceId,
        isStillAllowed: reach,
        reserve: (bytes) => this.#seat && services.openCalls.hold(this.#seat, this.#seat.bytes + bytes),
      };
    })(reach());
  }

  #makeRoom(bytes: number): void {
    const [limit, seat] = [this.services.limits.maxRequestBytes, this.#seat];
    if (!seat || bytes <= seat.bytes) return;
    const refusal =
      bytes > limit
        ? ({ type: 'TooLarge', what: 'The request body', limit, unit: 'bytes' } as const)
        : this.services.openCalls.hold(seat, bytes);
    if (refusal) this.fail(refusal);
  }

  #close(): void {
    this.#body.take();
    if (this.#seat) this.services.openCalls.leave(this.#seat);
    this.#seat = undefined;
    this.services.traces.record(this.#trace);
  }
}
