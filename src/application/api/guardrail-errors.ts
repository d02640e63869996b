import type { GuardrailFailure } from '../../domain/guardrail/failures.js';
import type { ErrorTable } from './error-table.js';

export const GUARDRAIL_ERRORS: ErrorTable<GuardrailFailure> = {};
