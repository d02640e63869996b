import { LRUCache } from 'lru-cache';
import type { Failure } from '../../domain/failure.js';
import { excess, millisecondsLeft, type Period, type RateLimit } from '../../domain/remote-agent/rate-limits.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';

/** Some 30 MB. Beyond that, the period that has gone unused for longest starts afresh. */
const MAX_PERIODS = 100_000;

type Limited = Pick<RemoteAgent, 'id' | 'rateLimits'>;

/** What one call has taken of the limits. */
export interface Pass {
  /** Counts the call against the agent's limit, once however often it is asked. */
  spend(agent: Limited): Failure | undefined;
  release(): void;
}

/**
 * Keeps calls within each agent's rate limits. A caller pays for every call that is let in. The agent's own allowance
 * pays only for those that are sent to it, so nobody can use it up with calls that are refused, or that never finish arriving.
 */
export class RateLimiter {
  readonly #periods: LRUCache<string, Period>;
  /** Holds no zeros, so it is no larger than the number of open calls. */
  readonly #openCalls = new Map<string, number>();

  constructor(
    private readonly now: () => number,
    maxPeriods = MAX_PERIODS,
  ) {
    // By size, since `max` would take all of its memory at once.
    this.#periods = new LRUCache({ maxSize: maxPeriods, sizeCalculation: () => 1 });
  }

  /** Undefined for an agent that has no limits. */
  admit({ id, rateLimits: { perAgent, perCaller } }: Limited, callerId: string): Pass | Failure | undefined {
    if (!perAgent && !perCaller) return undefined;
    const held: string[] = [];
    const own = `${id} ${callerId}`;
    const refusal = this.#excess('caller', own, perCaller) ?? this.#excess('agent', id, perAgent);
    if (refusal) return refusal;
    this.#count(own, perCaller, held);

    let isSpent = false;
    return {
      spend: ({ rateLimits }) => {
        if (isSpent) return undefined;
        isSpent = true;
        const late = this.#excess('agent', id, rateLimits.perAgent);
        if (!late) this.#count(id, rateLimits.perAgent, held);
        return late;
      },
      release: () => held.splice(0).forEach((key) => this.#changeOpenCalls(key, -1)),
    };
  }

  #excess(per: 'agent' | 'caller', key: string, limit: RateLimit | undefined): Failure | undefined {
    if (!limit) return undefined;
    return excess(per, limit, { period: this.#periods.get(key), openCalls: this.#openCalls.get(key) ?? 0 }, this.now());
  }

  #count(key: string, limit: RateLimit | undefined, held: string[]): void {
    if (limit?.requests) {
      const [period, now] = [this.#periods.get(key), this.now()];
      if (period && millisecondsLeft(limit, period, now) > 0) period.requests++;
      else this.#periods.set(key, { startedAt: now, requests: 1 });
    }
    if (!limit?.openCalls) return;
    this.#changeOpenCalls(key, 1);
    held.push(key);
  }

  #changeOpenCalls(key: string, by: number): void {
    const count = (this.#openCalls.get(key) ?? 0) + by;
    if (count > 0) this.#openCalls.set(key, count);
    else this.#openCalls.delete(key);
  }
}
