import { left } from 'fp-ts/lib/Either.js';
import type { Outcome } from './conversations.js';

/** The share of the reserve that each must leave free. A turn that was let in should be able to end. */
const SHARES = { conversation: 1, message: 1 / 2, reply: 1 / 4 };

/** What is stored goes to the write-ahead log first, and is then copied from there. */
const COPIES = 2;

/** As the disk fills, new conversations stop first, then messages and then replies, so that a token can still be revoked. */
export class DiskRoom {
  /** Let in, and not on the disk yet. */
  #promised = 0;

  constructor(
    private readonly freeBytes: () => number,
    private readonly reserve: number,
  ) {}

  async take<A>(what: keyof typeof SHARES, bytes: number, write: () => Outcome<A>): Outcome<A> {
    if (this.freeBytes() - COPIES * (this.#promised + bytes) < this.reserve * SHARES[what])
      return left({ type: 'DiskNearlyFull' });
    this.#promised += bytes;
    try {
      return await write();
    } finally {
      this.#promised -= bytes;
    }
  }
}
