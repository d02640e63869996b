import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { detailOf } from '../api/errors.js';
import { fromStore, pause, type Attempt } from '../effects.js';
import type { Coordinator, TurnName } from '../ports/coordinator.js';
import type { Services } from '../services.js';
import { Freshness, LAG_MS } from './freshness.js';
import { Leases } from './leases.js';
import { LogTail } from './log-tail.js';
import type { LogListener, LogMark, Node } from './node.js';
import { Queues } from './queues.js';

/** Often enough that a request seldom has to wait for it. */
const POLL_MS = 0.4 * LAG_MS;
const HEARTBEATS_PER_LEASE = 5;

const asAttempt = (step: () => Promise<Failure | undefined>): Attempt<void> =>
  TE.flatMap(TE.fromTask(step), (failure) => (failure ? TE.left(failure) : TE.right(undefined)));

/** One of several processes on a store. They never call each other: all that they know of each other, they read there. */
export class PeerNode implements Node {
  readonly id: string;
  readonly mustStop: Promise<string>;
  readonly #leases: Leases;
  readonly #tail: LogTail;
  readonly #freshness: Freshness;
  readonly #turns = new Queues<TurnName>();
  readonly #heartbeatListeners: (() => void)[] = [];
  readonly #timers = new Set<NodeJS.Timeout>();
  #stop!: (cause: string) => void;
  #changedAt = -Infinity;
  #isCutOff = false;

  constructor(
    private readonly services: Pick<Services, 'eventStore' | 'keys' | 'log'>,
    private readonly coordinator: Coordinator,
    leaseMs: number,
  ) {
    this.#leases = new Leases(coordinator, leaseMs);
    this.#tail = new LogTail(services, (cause) => this.#stop(cause));
    this.#freshness = new Freshness(this.#tail, this.#leases);
    this.id = this.#leases.nodeId;
    this.mustStop = new Promise((resolve) => (this.#stop = resolve));
  }

  get peers(): readonly string[] {
    return this.#leases.peers;
  }

  onEvent(listener: LogListener): void {
    this.#tail.listeners.push(listener);
  }

  onHeartbeat(listener: () => void): void {
    this.#heartbeatListeners.push(listener);
  }

  join(mark: LogMark): Attempt<void> {
    this.#tail.mark = mark;
    return TE.map(() => {
      this.#every(POLL_MS, async () => this.#report(await this.#freshness.refresh()));
      this.#every(this.#leases.lastsMs / HEARTBEATS_PER_LEASE, () => this.#heartbeat());
      this.services.log.info({ nodeId: this.id, peers: this.peers.length }, 'Joined the nodes of this store');
    })(asAttempt(() => this.#freshness.refresh()));
  }

  catchingUp(): Promise<Failure | undefined> | undefined {
    return this.#freshness.wait();
  }

  change<A>(work: Attempt<A>): Attempt<A> {
    const noted: Attempt<A> = () =>
      work().finally(() => {
        this.#changedAt = performance.now();
        // The loss of an event is noticed only once it has been read back.
        void this.#tail.read();
      });
    return this.inTurn(
      'configuration',
      TE.flatMap(
        asAttempt(() => this.#tail.read()),
        () => noted,
      ),
    );
  }

  /** A node that joins takes its lease and then reads the log. So either it is found here, or it has read the change. */
  async spread(): Promise<void> {
    const spreadAt = Math.max(this.#changedAt, this.#tail.heardAt) + LAG_MS;
    const isAlone = async () => this.peers.length === 0 && (await this.#leases.lookForPeers()).length === 0;
    if (await isAlone().catch(() => false)) return;
    // A timer may fire a little early.
    while (performance.now() < spreadAt) await pause(spreadAt - performance.now());
  }

  inTurn<A>(name: TurnName, work: Attempt<A>): Attempt<A> {
    return async () =>
      E.flatten(
        await this.#turns.run(
          name,
          fromStore(() => this.coordinator.inTurn(name, work)),
        ),
      );
  }

  isLive(nodeId: string): Attempt<boolean> {
    return fromStore(async () => (await this.#leases.lookForPeers()).includes(nodeId));
  }

  acquire(lease: string): Attempt<void> {
    return fromStore(() => this.#leases.acquire(lease));
  }

  release(lease: string): void {
    void this.#leases.release(lease);
  }

  async close(): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
    await this.#leases.releaseAll();
  }

  async #heartbeat(): Promise<void> {
    const beat = await fromStore(() => this.#leases.renew())();
    if (E.isRight(beat)) for (const listener of this.#heartbeatListeners) listener();
  }

  #report(failure: Failure | undefined): void {
    if (this.#isCutOff === (failure !== undefined) || this.#timers.size === 0) return;
    this.#isCutOff = !this.#isCutOff;
    if (failure) this.services.log.error({ cause: detailOf(failure) }, 'This node is behind, and refuses requests');
    else this.services.log.info({}, 'This node has caught up');
  }

  #every(pauseMs: number, step: () => Promise<void>): void {
    const timer = setTimeout(() => void step().then(() => this.#timers.has(timer) && timer.refresh()), pauseMs);
    this.#timers.add(timer.unref());
  }
}
