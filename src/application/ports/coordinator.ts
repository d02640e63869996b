/** What only one node at a time may do. */
export type TurnName = 'configuration' | 'follower';

/** How the nodes that share a store keep out of each other's way. Any method may reject while that is unavailable. */
export interface Coordinator {
  /**
   * Runs the work while no other node runs any of that name, in the order of asking. A node that dies or stalls loses its
   * turn, and what it then writes should be refused.
   */
  inTurn<A>(name: TurnName, work: () => Promise<A>): Promise<A>;

  /** Takes or renews a lease, unless another holder has it. It lapses after that time, by one clock for all holders. */
  take(lease: string, holder: string, lastsMs: number): Promise<boolean>;

  /** Does nothing to a lease that another has taken since. */
  release(lease: string, holder: string): Promise<void>;

  /** The holders of the leases that begin with this and have not lapsed, in any order. */
  holders(prefix: string): Promise<readonly string[]>;
}
