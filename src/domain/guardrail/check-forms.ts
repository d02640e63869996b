// Which options each check takes.
import { PERSONAL_DATA, SECRETS, type Check, type Entity, type Preset } from './guardrail.js';

export interface Options {
  readonly entities?: readonly Entity[];
  readonly words?: readonly string[];
  readonly pattern?: string;
  readonly ignoreCase?: boolean;
  readonly maxBytes?: number;
  readonly maxFileBytes?: number;
  readonly maxFiles?: number;
  readonly allow?: readonly string[];
  readonly url?: string;
  readonly baseUrl?: string;
  readonly apiKey?: string | null;
  readonly timeoutMs?: number;
  readonly model?: string;
  readonly preset?: Preset;
  readonly instructions?: string;
}
export type Option = keyof Options;

/** A check needs one option from each list in `needs`. Only a check that says where something is can redact it. */
export const FORMS: Record<Check, { needs: Option[][]; takes: Option[]; redacts: boolean }> = {
  pii: { needs: [], takes: ['entities'], redacts: true },
  secrets: { needs: [], takes: ['entities'], redacts: true },
  words: { needs: [['words']], takes: [], redacts: true },
  regex: { needs: [['pattern']], takes: ['ignoreCase'], redacts: true },
  size: { needs: [['maxBytes', 'maxFileBytes', 'maxFiles']], takes: [], redacts: false },
  'file-type': { needs: [['allow']], takes: [], redacts: false },
  hook: { needs: [['url']], takes: ['apiKey', 'timeoutMs'], redacts: true },
  judge: {
    needs: [['baseUrl'], ['model'], ['preset', 'instructions']],
    takes: ['apiKey', 'timeoutMs'],
    redacts: false,
  },
};

export const entitiesOf = (check: Check): readonly Entity[] => (check === 'pii' ? PERSONAL_DATA : SECRETS);

export const optionsFor = (check: Check): Option[] => [...FORMS[check].needs.flat(), ...FORMS[check].takes];
