import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { invalidInput, type Failure } from '../failure.js';
import { nameKey, type Name } from '../names.js';
import { entitiesOf, FORMS, optionsFor, type Options } from './check-forms.js';
import { URL_FIELD } from './guardrail.js';
import type { Action, Check, Guardrail } from './guardrail.js';
import { wordsIn } from './words.js';

/** All of them go into one event, and EventStoreDB takes none over 1 MiB. */
const MAX_CHARACTERS = 200_000;
const DEFAULT_TIMEOUT_MS = { hook: 5000, judge: 15_000 };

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

function problemWith({ name, check, action, needsReentry, ...options }: GuardrailInput): string | undefined {
  const { needs, redacts } = FORMS[check];
  const known: string[] = optionsFor(check);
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
