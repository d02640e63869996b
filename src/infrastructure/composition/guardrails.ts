import { ThreadPool } from '../../adapters/screening/thread-pool.js';
import { askService } from '../../adapters/upstream/ask-service.js';
import { RateLimiter } from '../../application/call/rate-limiter.js';
import { Screener } from '../../application/guardrail/screener.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const GUARDRAIL_SERVICES = ['screeningThreads', 'screener', 'rateLimiter'] as const;

export function bindGuardrails(wiring: Wiring<Parts>): void {
  wiring
    .bind('screeningThreads', ['settings', 'log'], ({ settings, log }) =>
      wiring.closing(new ThreadPool(settings.screeningThreads, settings.screeningTimeout, log)),
    )
    .bind(
      'screener',
      ['sealed', 'screeningThreads', 'dispatchers', 'limits'],
      ({ sealed, screeningThreads, dispatchers, limits }) =>
        new Screener(sealed, screeningThreads, askService(dispatchers, limits.timeouts.connectMs)),
    )
    .bind('rateLimiter', ['now'], ({ now }) => new RateLimiter(now));
}
