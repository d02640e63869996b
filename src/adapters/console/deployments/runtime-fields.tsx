import type { ReplyOf } from '../api/client.js';
import { optionsOf, Select } from '../ui/choices.js';
import { SecretField, TextArea, TextField } from '../ui/fields.js';
import type { Form } from '../ui/form.js';

type Runtime = ReplyOf<'getDeployment'>['runtime'];

export const RUNTIMES: Record<Runtime['kind'], string> = {
  openai: 'OpenAI-compatible model',
  service: 'Service',
  function: 'Function',
  echo: 'Echo',
};
const HINTS: Record<Runtime['kind'], string> = {
  openai: "The model never gets a caller's token.",
  service: 'An HTTP service that the operator has named in --runtime-services.',
  function: 'A function of the program that embeds the gateway.',
  echo: 'It repeats each message, which is enough to try the gateway out.',
};

export function runtimeDraft({ kind, baseUrl = '', model = '', apiKey, instructions = '', name = '' }: Runtime) {
  return { kind, baseUrl, model, apiKey: apiKey ?? '', instructions, name };
}
type Draft = ReturnType<typeof runtimeDraft>;

export function runtimeBody({ kind, name, baseUrl, model, apiKey, instructions }: Draft) {
  if (kind !== 'openai') return kind === 'echo' ? { kind } : { kind, name: name.trim() };
  return { kind, baseUrl: baseUrl.trim(), model: model.trim(), apiKey: apiKey.trim() || null, instructions };
}

export const RuntimeFields = ({ form: { values, bind } }: { form: Form<Draft> }) => (
  <>
    <Select label="Runtime" hint={HINTS[values.kind]} options={optionsOf(RUNTIMES)} {...bind('kind')} />
    {values.kind === 'openai' && (
      <>
        <div className="grid">
          <TextField
            label="Base URL"
            required
            inputMode="url"
            placeholder="https://api.openai.com/v1"
            {...bind('baseUrl')}
          />
          <TextField label="Model" required {...bind('model')} />
          <SecretField label="API key" placeholder="Optional" {...bind('apiKey')} />
        </div>
        <TextArea
          label="Instructions"
          hint="They stay in the history, so put no secret in them."
          {...bind('instructions')}
        />
      </>
    )}
    {(values.kind === 'service' || values.kind === 'function') && (
      <TextField label={`Name of the ${values.kind}`} required {...bind('name')} />
    )}
  </>
);
