import type { GuardrailFailure } from '../../domain/guardrail/failures.js';
import type { ErrorTable } from './error-table.js';

export const GUARDRAIL_ERRORS: ErrorTable<GuardrailFailure> = {
  GuardrailBlocked: [
    403,
    (f) => `The guardrail "${f.guardrail}" blocked the request (${f.found}). Nothing was sent to the agent.`,
  ],
  GuardrailFailed: [
    403,
    (f) => `The guardrail "${f.guardrail}" could not run: ${f.problem}. So nothing was sent to the agent.`,
  ],
  RateLimited: [
    429,
    (f) =>
      `The agent takes at most ${f.limit} from ${f.per === 'agent' ? 'all callers together' : 'one caller'}. ` +
      `Try again in ${f.retryAfterSeconds} s.`,
  ],
};
