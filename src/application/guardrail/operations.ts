import { rollBackAgent } from '../remote-agent/roll-back-agent.js';
import { tryGuardrails } from './try-guardrails.js';

export const guardrailUseCases = { tryGuardrails, rollBackAgent };
