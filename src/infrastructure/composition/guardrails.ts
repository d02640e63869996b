import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const GUARDRAIL_SERVICES = [] as const;

export function bindGuardrails(wiring: Wiring<Parts>): void {}
