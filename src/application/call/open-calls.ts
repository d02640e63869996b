import type { Failure } from '../../domain/failure.js';
import type { Limits } from '../../domain/limits.js';
import type { IdentityId } from '../../domain/names.js';
import { folderJournals, type Journals } from '../history/journals.js';

const SWEEP_MS = 250;

export interface Supervised {
  /** Ends the call if a new one like it would now be refused. */
  recheck(): void;
  /** Ends the call if it has waited too long for its caller. */
  expire(): void;
  fail(failure: Failure): void;
}

interface Usage {
  calls: number;
  bytes: number;
}

/** One open call's share of the gateway's capacity. */
export interface Seat {
  /** Undefined for a management request, which looks after itself. */
  readonly call: Supervised | undefined;
  readonly usage: Usage;
  bytes: number;
  index: number;
}

/** Every call in progress: it keeps them within the limits, and ends those that a change has made unwelcome. */
export class OpenCalls {
  // Not a Set: each table that a busy Set discards points to the next, which drags finished calls into the old heap.
  readonly #seats: Seat[] = [];
  readonly #usage = new Map<IdentityId, Usage>();
  readonly #sweeper: NodeJS.Timeout;
  #bytes = 0;
  #isRecheckDue = false;
  #isClosed = false;
  #whenEmpty: (() => void) | undefined;

  constructor(
    journals: Journals,
    private readonly limits: Limits,
  ) {
    for (const journal of [journals.access, journals.tokens, journals.relays, ...folderJournals(journals)])
      journal.subscribe(() => this.#recheckSoon());
    // One sweep costs less than a timer for each call.
    this.#sweeper = setInterval(() => {
      for (const { call } of [...this.#seats]) call?.expire();
    }, SWEEP_MS).unref();
  }

  get size(): number {
    return this.#seats.length;
  }

  enter(call: Supervised | undefined, identity: IdentityId): Seat | Failure {
    if (this.#isClosed) return { type: 'ShuttingDown' };
    let usage = this.#usage.get(identity);
    if (!usage) this.#usage.set(identity, (usage = { calls: 0, bytes: 0 }));
    if (usage.calls >= this.limits.maxOpenCallsPerIdentity) return { type: 'CallerOverQuota', resource: 'open calls' };
    if (this.#seats.length >= this.limits.maxOpenCalls) return { type: 'GatewayFull', resource: 'open calls' };
    usage.calls++;
    const seat = { call, usage, bytes: 0, index: this.#seats.length };
    this.#seats.push(seat);
    return seat;
  }

  /** Sets how many bytes a call holds in memory, if there is room for them. */
  hold(seat: Seat, bytes: number): Failure | undefined {
    const more = bytes - seat.bytes;
    if (more > 0) {
      const { maxHeldBytes } = this.limits;
      if (seat.usage.bytes + more > maxHeldBytes / 4) return { type: 'CallerOverQuota', resource: 'request bytes' };
      if (this.#bytes + more > maxHeldBytes) return { type: 'GatewayFull', resource: 'request bytes' };
    }
    this.count(seat, bytes);
    return undefined;
  }

  /** The same for bytes that are in memory already, room or not. */
  count(seat: Seat, bytes: number): void {
    seat.usage.bytes += bytes - seat.bytes;
    this.#bytes += bytes - seat.bytes;
    seat.bytes = bytes;
  }

  leave(seat: Seat): void {
    this.count(seat, 0);
    seat.usage.calls--;
    const last = this.#seats.pop();
    if (last && last !== seat) {
      last.index = seat.index;
      this.#seats[seat.index] = last;
    }
    if (this.#seats.length === 0) this.#whenEmpty?.();
  }

  /** Gives the open calls some time to finish, in which a turn may still call its tools, and then ends those that are left. */
  async drain(graceMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#whenEmpty = resolve;
      timer = setTimeout(resolve, this.#seats.length === 0 ? 0 : graceMs);
    });
    clearTimeout(timer);
    this.#isClosed = true;
    for (const { call } of [...this.#seats]) call?.fail({ type: 'ShuttingDown' });
  }

  close(): void {
    clearInterval(this.#sweeper);
  }

  /** Once for all the events of a commit, and before its command is answered. */
  #recheckSoon(): void {
    if (this.#isRecheckDue || this.#seats.length === 0) return;
    this.#isRecheckDue = true;
    queueMicrotask(() => {
      this.#isRecheckDue = false;
      for (const { call } of [...this.#seats]) call?.recheck();
    });
  }
}
