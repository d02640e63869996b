import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { invalidInput, type Failure } from '../failure.js';
import { nameKey, type Name } from '../names.js';
import { PERSONAL_DATA, SECRETS, URL_FIELD } from './guardrail.js';
import type { Action, Check, Entity, Guardrail, Preset } from './guardrail.js';
import { wordsIn } from './words.js';

/** All of them go into one event, and EventStoreDB takes none over 1 MiB. */
const MAX_CHARACTERS = 200_000;
const DEFAULT_TIMEOUT_MS = { hook: 5000, judge: 15_000 };

interface Options {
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
type Option = keyof Options;

export interface GuardrailInput extends Options {
  readonly name: Name;
  readonly check: Check;
  readonly action: Action;
  /** A reply may be sent back as it was shown. */
  readonly needsReentry?: boolean;
}

export interface ServiceInput {
  readonly url: string;
  /** Null for none. Undefined keeps the stored one. */
  readonly apiKey: string | null | undefined;
}

/** A check needs one option from each list in `needs`. Only a check that says where something is can redact it. */
const FORMS: Record<Check, { needs: Option[][]; takes: Option[]; redacts: boolean }> = {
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

const entitiesOf = (check: Check): readonly Entity[] => (check === 'pii' ? PERSONAL_DATA : SECRETS);

function problemWith({ name, check, action, needsReentry, ...options }: GuardrailInput): string | undefined {
  const { needs, takes, redacts } = FORMS[check];
  const known: string[] = [...needs.flat(), ...takes];
  const stranger = Object.keys(options).find((option) => !known.includes(option));
  if (stranger) return `has ${stranger}, but a ${check} check takes only ${known.join(', ')}`;
  const missing = needs.find((choices) => choices.every((option) => options[option] === undefined));
  if (missing) return `is a ${check} check, which needs ${missing.join(' or ')}`;
  if (action === 'redact' && !redacts) return `is a ${check} check, which cannot redact; choose block or log`;

  const { entities, words, instructions } = options;
  if (instructions?.trim() === '') return 'has blank instructions';
  if (entities && (entities.length === 0 || !entities.every((entity) => entitiesOf(check).includes(entity)))) {
    return `must have as entities one or more of ${entitiesOf(check).join(', ')}`;
  }
  if (words?.length === 0) return 'has no words';
  const blank = words?.findIndex((word) => wordsIn(word).length === 0) ?? -1;
  return blank < 0 ? undefined : `has nothing to look for in words[${blank}]`;
}

/** With its defaults, and its fields in one order, so that the same guardrail compares as the same. */
function completed({ name, check, action, needsReentry, ...given }: GuardrailInput): Guardrail<ServiceInput> {
  const { url, baseUrl, apiKey, ...options } = Object.fromEntries(Object.entries(given).sort()) as Options;
  const { timeoutMs, entities, ...plain } = options;
  const more =
    check === 'hook' || check === 'judge'
      ? { timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS[check], service: { url: given[URL_FIELD[check]], apiKey } }
      : (check === 'pii' || check === 'secrets') && {
          entities: entitiesOf(check).filter((entity) => entities?.includes(entity) ?? true),
        };
  // `problemWith` has seen to it that the options are this check's.
  return { name, check, action, ...plain, ...more } as Guardrail<ServiceInput>;
}

export function readGuardrails(given: readonly GuardrailInput[]): Either<Failure, Guardrail<ServiceInput>[]> {
  if (JSON.stringify(given).length > MAX_CHARACTERS) {
    return left({ type: 'TooLarge', what: 'guardrails', limit: MAX_CHARACTERS, unit: 'characters' });
  }
  for (const [index, guardrail] of given.entries()) {
    const isRepeat = given.findIndex(({ name }) => nameKey(name) === nameKey(guardrail.name)) < index;
    const problem = isRepeat ? 'has the name of an earlier one' : problemWith(guardrail);
    if (problem) return left(invalidInput(`guardrails[${index}] ${problem}`));
  }
  return right(given.map(completed));
}
