import type { Failure } from '../failure.js';

export interface RateLimit {
  readonly requests?: number;
  readonly periodSeconds?: number;
  readonly openCalls?: number;
}

export interface RateLimits {
  /** For all callers together. */
  readonly perAgent?: RateLimit;
  /** For each identity's calls to this agent. */
  readonly perCaller?: RateLimit;
}

/** A period begins with the first request after the last one ended. */
export interface Period {
  readonly startedAt: number;
  requests: number;
}

const DEFAULT_PERIOD_SECONDS = 60;

function tidy({ requests, periodSeconds = DEFAULT_PERIOD_SECONDS, openCalls }: RateLimit = {}): RateLimit | undefined {
  const limit = { ...(requests && { requests, periodSeconds }), ...(openCalls && { openCalls }) };
  return (requests ?? openCalls) === undefined ? undefined : limit;
}

/** With defaults and in one order, so that the same limits compare as the same. */
export function tidyRateLimits(given: RateLimits): RateLimits {
  const [perAgent, perCaller] = [tidy(given.perAgent), tidy(given.perCaller)];
  return { ...(perAgent && { perAgent }), ...(perCaller && { perCaller }) };
}

/** A clock that was put back ends the period, rather than stretching it. */
export function millisecondsLeft({ periodSeconds = DEFAULT_PERIOD_SECONDS }: RateLimit, period: Period, now: number) {
  return now < period.startedAt ? 0 : period.startedAt + periodSeconds * 1000 - now;
}

/** Why one more call would be too many, if it would. */
export function excess(
  per: 'agent' | 'caller',
  limit: RateLimit,
  used: { readonly period: Period | undefined; readonly openCalls: number },
  now: number,
): Failure | undefined {
  const { requests = Infinity, periodSeconds = DEFAULT_PERIOD_SECONDS, openCalls = Infinity } = limit;
  const wait = used.period && used.period.requests >= requests ? millisecondsLeft(limit, used.period, now) : 0;
  if (wait > 0) {
    const retryAfterSeconds = Math.ceil(wait / 1000);
    return { type: 'RateLimited', per, limit: `${requests} requests in ${periodSeconds} s`, retryAfterSeconds };
  }
  if (used.openCalls < openCalls) return undefined;
  return { type: 'RateLimited', per, limit: `${openCalls} open calls`, retryAfterSeconds: 1 };
}
