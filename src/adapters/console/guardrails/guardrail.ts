import type { Action, Check, Entity, Preset } from '../../../domain/guardrail/guardrail.js';
import type { ReplyOf } from '../api/client.js';

export type Guardrail = Omit<ReplyOf<'getAgent'>['guardrails'][number], 'name'> & { readonly name: string };
export type SaveGuardrails = (all: readonly Guardrail[], confirmOrigin?: string) => Promise<unknown>;

export const CHECKS: Record<Check, string> = {
  pii: 'Personal data',
  secrets: 'Secrets',
  words: 'Words',
  regex: 'Pattern',
  size: 'Size',
  'file-type': 'File types',
  hook: 'HTTP hook',
  judge: 'Model judge',
};
export const ACTIONS: Record<Action, string> = { block: 'Block', redact: 'Redact', log: 'Log' };
export const ENTITIES: Record<Entity, string> = {
  email: 'Email addresses',
  phone: 'Phone numbers',
  'card-number': 'Card numbers',
  iban: 'IBANs',
  'us-ssn': 'US SSNs',
  'ip-address': 'IP addresses',
  'api-key': 'API keys',
  'private-key': 'Private keys',
  jwt: 'JWTs',
};
export const PRESETS: Record<Preset, string> = {
  'prompt-injection': 'Prompt injection',
  'harmful-content': 'Harmful content',
};
