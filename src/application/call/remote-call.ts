import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import type { NamedId } from '../../domain/a2a/ownership.js';
import { ReplyIds } from '../../domain/a2a/reply-ids.js';
import { refuseEncoding, RequestInspector, type RpcRequest } from '../../domain/a2a/request-inspector.js';
import { chooseVersion } from '../../domain/a2a/version.js';
import { ByteQueue } from '../../domain/byte-queue.js';
import type { Failure } from '../../domain/failure.js';
import { Spans } from '../../domain/guardrail/spans.js';
import type { RelayId } from '../../domain/names.js';
import { refuseRelay } from '../../domain/relay/relay.js';
import { idsNamedBy, refuseRequest, trespassOf } from '../../domain/remote-agent/call-policy.js';
import { endpointsOf } from '../../domain/remote-agent/remote-agent.js';
import type { Visit } from '../access/admit.js';
import type { Placed, Route } from '../projections/prepared-agents.js';
import { findAgent, type AgentRef } from '../remote-agent/locate.js';
import type { Services } from '../services.js';
import { newTrace, notePlace } from '../traces/new-trace.js';
import type { ReplySink } from './conduit.js';
import { Delivery } from './delivery.js';
import { extendedCard } from './extended-card.js';
import { headerOf } from './headers.js';
import { ListingCursors } from './listing-cursor.js';
import type { Supervised } from './open-calls.js';
import { OwnedReply } from './owned-reply.js';
import { reach } from './reachable.js';
import { screenCall } from './screen-call.js';
import { listOwnTasks } from './task-listing.js';

/**
 * The pipeline of one call to a remote agent: `open`, then `receive` for each chunk of the request, then `finish`.
 * The outcome goes to the sink. Stages that need no I/O run at once, in the caller's turn of the event loop.
 */
export class RemoteCall implements Supervised {
  readonly #inspector: RequestInspector;
  readonly #delivery: Delivery;
  readonly #body = new ByteQueue();
  #declaredBytes = 0;
  /** Only for an agent that has guardrails. */
  #spans: Spans | undefined;
  #request: RpcRequest | undefined;
  #relayId: RelayId | null = null;

  constructor(
    private readonly services: Services,
    private readonly visit: Visit,
    private readonly ref: AgentRef,
    /** What the caller gave as `A2A-Version`. */
    private readonly version: string | undefined,
    sink: ReplySink,
  ) {
    this.#inspector = new RequestInspector(services.limits);
    const trace = newTrace(visit.asTool ? 'tool' : 'call', visit.principal, visit.context, services.now());
    this.#delivery = new Delivery(services, visit, this.#inspector, sink, trace);
  }

  /** Returns whether the body is wanted. */
  open(): boolean {
    const { services, ref } = this;
    const { principal, headers } = this.visit;
    const delivery = this.#delivery;
    delivery.placed = findAgent(services.journals, principal, ref);
    notePlace(delivery.trace, principal, ref.folderKey, delivery.placed);

    const reached = reach(principal, ref.folderKey, delivery.placed, 'call');
    const refusal = isLeft(reached) ? reached.left : this.#admit(reached.right);
    if (refusal) {
      delivery.fail(refusal);
      return false;
    }
    delivery.deadline = performance.now() + services.limits.requestTimeoutMs;
    this.#declaredBytes = Number(headerOf(headers, 'content-length') ?? 0);
    return this.#makeRoom(this.#declaredBytes);
  }

  receive(chunk: Buffer): void {
    const delivery = this.#delivery;
    if (delivery.isOver) return;
    const size = (delivery.trace.requestBytes += chunk.length);
    // A refused caller may go on sending, and what is no longer counted must not stay in memory meanwhile.
    if (size > this.#declaredBytes && !this.#makeRoom(size)) return void this.#body.take();
    this.#body.push(chunk);
    delivery.guard(() => this.#inspector.write(chunk));
    if (this.#inspector.failure) this.fail(this.#inspector.failure);
    else if (this.#spans) delivery.reserve(Math.max(size, this.#declaredBytes) + this.#spans.heldBytes);
  }

  finish(): void {
    this.#delivery.guard(() => this.#judge());
  }

  /** The sink can take more. */
  drain(): void {
    this.#delivery.drain();
  }

  fail(failure: Failure): void {
    this.#body.take();
    this.#delivery.fail(failure);
  }

  recheck(): void {
    const { principal } = this.visit;
    const delivery = this.#delivery;
    const found = findAgent(this.services.journals, principal, this.ref);
    const earlier = delivery.placed;
    const reached = reach(
      principal,
      this.ref.folderKey,
      found?.agent.id === earlier?.agent.id ? found : undefined,
      'call',
    );
    if (isLeft(reached)) return this.fail(reached.left);

    const placed = reached.right;
    delivery.placed = placed;
    // What has not left yet must not leave past guardrails that never saw it.
    const { guardrails } = placed.agent;
    if (delivery.trace.credential === null && guardrails.length > 0 && guardrails !== earlier?.agent.guardrails) {
      return this.fail({ type: 'ChangedMeanwhile' });
    }
    if (!this.#request) return;
    const endpoint = chooseVersion(endpointsOf(placed.agent), this.version);
    if (isLeft(endpoint)) return this.fail(endpoint.left);
    const unwelcome =
      // The call goes on by the route that it took, though the agent may have another relay by now.
      refuseRelay(placed.tenant.relays, this.#relayId, placed.folderKey) ??
      refuseRequest(placed.agent, this.#request) ??
      (delivery.choice && this.visit.asTool?.(delivery.choice)) ??
      (delivery.choice && this.services.credentials.withdrawal(principal, delivery.choice, placed, endpoint.right));
    if (unwelcome) this.fail(unwelcome);
    else if (delivery.trespass) delivery.tolerates(delivery.trespass);
  }

  expire(): void {
    if (performance.now() < this.#delivery.deadline) return;
    this.fail({ type: 'CallerTooSlow', doing: this.#request ? 'reading the reply' : 'sending the request' });
  }

  /** Takes the call's share of the gateway and of the agent's rate limits, from its headers alone. */
  #admit({ agent }: Placed): Failure | undefined {
    const { principal, headers } = this.visit;
    const seat =
      refuseEncoding(headerOf(headers, 'content-type'), headerOf(headers, 'content-encoding')) ??
      this.services.openCalls.enter(this, principal.actor.id);
    if ('type' in seat) return seat;
    this.#delivery.seat = seat;
    const pass = this.services.rateLimiter.admit(agent, principal.actor.id);
    if (pass && 'type' in pass) return pass;
    this.#delivery.pass = pass;
    if (agent.guardrails.length > 0) this.#inspector.tap((this.#spans = new Spans()));
    return undefined;
  }

  #makeRoom(bytes: number): boolean {
    const limit = this.services.limits.maxRequestBytes;
    if (bytes > limit) this.fail({ type: 'TooLarge', what: 'The request body', limit, unit: 'bytes' });
    return this.#delivery.reserve(bytes);
  }

  /** Takes the whole request in, and finds the agent's routes. */
  #judge(): void {
    const delivery = this.#delivery;
    const { placed, trace } = delivery;
    if (delivery.isOver || !placed) return;
    delivery.requestArrived();
    const request = this.#inspector.end();
    if (isLeft(request)) return this.fail(request.left);

    this.#request = request.right;
    this.#relayId = placed.agent.relayId;
    trace.agentRevision = placed.agent.revision;
    trace.method = request.right.methodName;
    trace.taskId = request.right.taskIds[0] ?? null;
    trace.contextId = request.right.contextIds[0] ?? null;

    delivery.when(this.services.prepared.routes.get(placed), (routes) => this.#screen(placed, request.right, routes));
  }

  /** Applies the rules that may refuse a well-formed request. */
  #screen(placed: Placed, request: RpcRequest, routes: Either<Failure, readonly Route[]>): void {
    const delivery = this.#delivery;
    const route = isLeft(routes) ? routes : chooseVersion(routes.right, this.version);
    if (isLeft(route)) return this.fail(route.left);
    delivery.route = route.right;
    delivery.trace.version = route.right.version;

    const refusal = refuseRequest(placed.agent, request);
    if (refusal) return this.fail(refusal);

    const [body, spans] = [this.#body.take(), this.#spans];
    if (!spans) return this.#checkOwners(placed, request, body);
    const { callerId, traceId } = delivery.trace;
    const subject = { placed, callerId, request, body, spans, hops: this.visit.hops, traceId, until: delivery };
    screenCall(this.services.screener, delivery, subject, (screened) => {
      // A stream may stay open for hours, and has no more use for these.
      spans.list.length = 0;
      this.#checkOwners(placed, request, screened);
    });
  }

  #checkOwners(placed: Placed, request: RpcRequest, body: Buffer[]): void {
    const delivery = this.#delivery;
    const ids = idsNamedBy(request);
    if (ids.length === 0) return this.#forward(placed, request, ids, body);
    delivery.settle(ids, (standings) => {
      const trespass = trespassOf(ids, standings);
      if (!trespass || delivery.tolerates(trespass)) this.#forward(placed, request, ids, body);
    });
  }

  #forward(placed: Placed, { method, methodName }: RpcRequest, ids: readonly NamedId[], body: Buffer[]): void {
    const { prepared, keys, limits } = this.services;
    const delivery = this.#delivery;

    if (method.kind === 'card') {
      return delivery.send(body, extendedCard(delivery, prepared, placed, methodName.includes('/') ? '0.3' : '1.0'));
    }
    if (method.kind === 'list') {
      const cursors = new ListingCursors(keys, `task-listing/${placed.agent.id}/${delivery.trace.callerId}`);
      if (delivery.placed?.agent.tasks === 'private') return listOwnTasks(delivery, body, cursors);
      delivery.trespass ??= { type: 'ReplyNamesOthersTask' };
    }

    // Reading a task that is not one's own, or finding it in a listing, does not make it so.
    const claims = method.kind === 'work' || !delivery.trespass;
    const settled = ids.map((named) => ({ ...named, claim: true }));
    delivery.send(
      body,
      (status, headers) => new OwnedReply(delivery, status, headers, method, new ReplyIds(limits, claims, settled)),
    );
  }
}
