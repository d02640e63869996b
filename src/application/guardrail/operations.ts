import { tryGuardrails } from './try-guardrails.js';

export const guardrailUseCases = { tryGuardrails };
