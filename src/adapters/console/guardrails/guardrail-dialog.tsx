import { Fragment, type ReactNode } from 'react';
import { entitiesOf, FORMS, optionsFor, type Option } from '../../../domain/guardrail/check-forms.js';
import type { Check, Preset } from '../../../domain/guardrail/guardrail.js';
import { Checkbox, Checklist, optionsOf, Select } from '../ui/choices.js';
import { NumberField, SecretField, TextArea, TextField } from '../ui/fields.js';
import { FormDialog, useForm, type Form } from '../ui/form.js';
import { entriesIn, wordsIn } from '../ui/lines.js';
import { ACTIONS, CHECKS, ENTITIES, PRESETS, type Guardrail } from './guardrail.js';

function draftOf(given: Guardrail) {
  const { name, check, action, maxBytes, maxFileBytes, maxFiles, timeoutMs } = given;
  const { pattern = '', ignoreCase = false, url = '', baseUrl = '', model = '', instructions = '' } = given;
  const preset: Preset | '' = given.preset ?? '';
  return {
    ...{ name, check, action, maxBytes, maxFileBytes, maxFiles, timeoutMs },
    ...{ pattern, ignoreCase, url, baseUrl, model, instructions, preset },
    entities: given.entities ?? entitiesOf(check),
    words: given.words?.join('\n') ?? '',
    allow: given.allow?.join(', ') ?? '',
    apiKey: given.apiKey ?? '',
  };
}
type Draft = ReturnType<typeof draftOf>;

/** It has only the options that its check takes. */
function guardrailOf({ name, check, action, ...draft }: Draft): Guardrail {
  const options = {
    ...draft,
    words: entriesIn(draft.words),
    allow: wordsIn(draft.allow),
    ignoreCase: draft.ignoreCase || undefined,
    apiKey: draft.apiKey || null,
    preset: draft.preset || undefined,
    instructions: draft.instructions || undefined,
  };
  return { name, check, action, ...Object.fromEntries(optionsFor(check).map((option) => [option, options[option]])) };
}

const fieldsOf = ({ values, bind }: Form<Draft>): Record<Option, ReactNode> => ({
  entities: (
    <Checklist
      label="Look for"
      inColumns
      options={entitiesOf(values.check).map((value) => ({ value, label: ENTITIES[value] }))}
      {...bind('entities')}
    />
  ),
  words: <TextArea label="Words or phrases" required rows={5} hint="One on each line." {...bind('words')} />,
  pattern: <TextField label="Pattern" required className="mono" hint="In RE2 syntax." {...bind('pattern')} />,
  ignoreCase: <Checkbox label="Ignore letter case" {...bind('ignoreCase')} />,
  maxBytes: <NumberField label="Most bytes in a request" min={1} {...bind('maxBytes')} />,
  maxFileBytes: <NumberField label="Most bytes in a file" min={1} {...bind('maxFileBytes')} />,
  maxFiles: <NumberField label="Most files" min={0} {...bind('maxFiles')} />,
  allow: <TextField label="Allowed types" required placeholder="application/pdf, image/*" {...bind('allow')} />,
  url: <TextField label="Hook URL" required inputMode="url" {...bind('url')} />,
  baseUrl: (
    <TextField label="Base URL" required inputMode="url" hint="An OpenAI-compatible endpoint." {...bind('baseUrl')} />
  ),
  model: <TextField label="Model" required {...bind('model')} />,
  preset: <Select label="Preset" options={optionsOf({ '': 'None', ...PRESETS })} {...bind('preset')} />,
  instructions: <TextArea label="Instructions" hint="Needed if there is no preset." {...bind('instructions')} />,
  apiKey: <SecretField label="API key" hint="Optional." {...bind('apiKey')} />,
  timeoutMs: <NumberField label="Timeout in milliseconds" min={1} placeholder="The default" {...bind('timeoutMs')} />,
});

interface Props {
  readonly guardrail?: Guardrail;
  readonly save: (guardrail: Guardrail, confirmed: string | undefined) => Promise<unknown>;
}

export function GuardrailDialog({ guardrail, save }: Props) {
  const form = useForm(draftOf(guardrail ?? { name: '', check: 'pii', action: 'block' }));
  const { check, action } = form.values;
  const choose = (next: Check) =>
    form.set({
      check: next,
      entities: entitiesOf(next),
      action: action === 'redact' && !FORMS[next].redacts ? 'block' : action,
    });
  const fields = fieldsOf(form);
  return (
    <FormDialog
      title={guardrail ? `Edit ${guardrail.name}` : 'New guardrail'}
      verb={guardrail ? 'Save' : 'Add'}
      submit={(confirmed) => save(guardrailOf(form.values), confirmed)}
    >
      <TextField label="Name" required hint="A refused caller is told this name." {...form.bind('name')} />
      <div className="grid">
        <Select label="Check" options={optionsOf(CHECKS)} value={check} onChange={choose} />
        <Select
          label="Action"
          options={optionsOf(ACTIONS).filter(({ value }) => value !== 'redact' || FORMS[check].redacts)}
          {...form.bind('action')}
        />
      </div>
      {optionsFor(check).map((option) => (
        <Fragment key={option}>{fields[option]}</Fragment>
      ))}
    </FormDialog>
  );
}
