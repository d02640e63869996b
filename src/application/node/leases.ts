import { newId, pause } from '../effects.js';
import type { Coordinator } from '../ports/coordinator.js';
import { Queues } from './queues.js';

const NODES = 'node/';
const RETRY_MS = 50;

/** One node's leases: the one that shows it to be live, and those on work that no other may do meanwhile. */
export class Leases {
  readonly nodeId: string = newId();
  peers: readonly string[] = [];
  /** Until when the others count it as live, by `performance.now`. */
  liveUntil = 0;
  readonly #held = new Set([NODES + this.nodeId]);
  /** Or a renewal that was on its way would take a lease again after its release. */
  readonly #requests = new Queues();
  #renewing: Promise<void> | undefined;

  constructor(
    private readonly coordinator: Coordinator,
    readonly lastsMs: number,
  ) {}

  /** This and the other methods reject while the store is unavailable. */
  renew(): Promise<void> {
    return (this.#renewing ??= this.#renew().finally(() => (this.#renewing = undefined)));
  }

  async lookForPeers(): Promise<readonly string[]> {
    const live = await this.coordinator.holders(NODES);
    return (this.peers = live.filter((id) => id !== this.nodeId).sort());
  }

  /** It waits long enough for the lease of a node that has died to lapse. */
  async acquire(lease: string): Promise<void> {
    const deadline = performance.now() + 2 * this.lastsMs;
    const take = async () => {
      if (await this.coordinator.take(lease, this.nodeId, this.lastsMs)) this.#held.add(lease);
      return this.#held.has(lease);
    };
    while (!(await this.#requests.run(lease, take))) {
      if (performance.now() > deadline) throw new Error(`Another node has not let go of the lease ${lease}`);
      await pause(RETRY_MS);
    }
  }

  /** It never rejects: a lease that cannot be released lapses. */
  async release(lease: string): Promise<void> {
    if (!this.#held.delete(lease)) return;
    await this.#requests.run(lease, () => this.coordinator.release(lease, this.nodeId)).catch(() => undefined);
  }

  async releaseAll(): Promise<void> {
    this.liveUntil = 0;
    await Promise.all([...this.#held].map((lease) => this.release(lease)));
    await this.#requests.settled();
  }

  async #renew(): Promise<void> {
    const began = performance.now();
    const renew = (lease: string) => async () =>
      this.#held.has(lease) && this.coordinator.take(lease, this.nodeId, this.lastsMs);
    const [isLive] = await Promise.all([...this.#held].map((lease) => this.#requests.run(lease, renew(lease))));
    if (!isLive) throw new Error('This node has left');
    // With a margin, since the store's clock may run faster than ours.
    this.liveUntil = began + 0.9 * this.lastsMs;
    await this.lookForPeers();
  }
}
