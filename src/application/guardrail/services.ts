import type { RateLimiter } from '../call/rate-limiter.js';
import type { ScreeningThreads } from '../ports/screening.js';
import type { Screener } from './screener.js';

/** What stands between a caller who may call an agent, and the agent. */
export interface GuardrailServices {
  readonly screeningThreads: ScreeningThreads;
  readonly screener: Screener;
  readonly rateLimiter: RateLimiter;
}
