import { useAccess } from '../shell/access.js';
import { Badges } from '../ui/badge.js';
import { Checkbox, optionsOf, Select } from '../ui/choices.js';
import { Opener } from '../ui/dialog.js';
import { NumberField, TextField } from '../ui/fields.js';
import { FormDialog, useForm, type Form } from '../ui/form.js';
import { wordsIn } from '../ui/lines.js';
import { Facts, Panel } from '../ui/panel.js';
import { useAgentEdit, type Agent } from './agent.js';

type Limit = NonNullable<Agent['rateLimits']['perAgent']>;

const TASKS = { private: 'Private to each caller', shared: 'Shared among all callers' };
const TIMEOUTS = optionsOf({ connectMs: 'To connect', firstByteMs: 'To the first byte', idleMs: 'While idle' });

const LimitFields = ({ legend, form: { bind } }: { legend: string; form: Form<Limit> }) => (
  <fieldset className="field">
    <legend>{legend}</legend>
    <div className="grid">
      <NumberField label="Requests" min={1} placeholder="No limit" {...bind('requests')} />
      <NumberField label="In seconds" min={1} placeholder="60" {...bind('periodSeconds')} />
      <NumberField label="Open at once" min={1} placeholder="No limit" {...bind('openCalls')} />
    </div>
  </fieldset>
);

function CallsDialog({ agent }: { agent: Agent }) {
  const { tasks, pushNotifications, extraMethods, rateLimits } = agent;
  const { values, bind } = useForm({ tasks, pushNotifications, extraMethods: extraMethods.join(', ') });
  const timeouts = useForm(agent.timeouts);
  const perAgent = useForm<Limit>(rateLimits.perAgent ?? {});
  const perCaller = useForm<Limit>(rateLimits.perCaller ?? {});
  const edit = useAgentEdit(agent);
  const save = () =>
    edit({
      ...values,
      extraMethods: wordsIn(values.extraMethods),
      timeouts: timeouts.values,
      rateLimits: { perAgent: perAgent.values, perCaller: perCaller.values },
    });
  return (
    <FormDialog title="Calls" isWide verb="Save" done="Agent saved" submit={save}>
      <div className="grid">
        <Select
          label="Tasks"
          hint="Anyone who knows a shared task's id can read it."
          options={optionsOf(TASKS)}
          {...bind('tasks')}
        />
        <TextField label="Extra methods" hint="Methods outside A2A that may pass." {...bind('extraMethods')} />
      </div>
      <Checkbox
        label="Allow push notifications"
        hint="The agent calls the caller's webhook itself, past the gateway."
        {...bind('pushNotifications')}
      />
      <fieldset className="field">
        <legend>Timeouts, in milliseconds</legend>
        <div className="grid">
          {TIMEOUTS.map(({ value, label }) => (
            <NumberField key={value} label={label} min={1} placeholder="The server's" {...timeouts.bind(value)} />
          ))}
        </div>
      </fieldset>
      <LimitFields legend="Limit for all callers together" form={perAgent} />
      <LimitFields legend="Limit for each caller" form={perCaller} />
    </FormDialog>
  );
}

const partsOf = ({ requests, periodSeconds = 60, openCalls }: Limit = {}) =>
  [requests && `${requests} in ${periodSeconds} s`, openCalls && `${openCalls} at once`].filter(
    (part) => typeof part === 'string',
  );

export function CallsPanel({ agent }: { agent: Agent }) {
  const { may } = useAccess();
  const timeouts = TIMEOUTS.flatMap(({ value, label }) =>
    agent.timeouts[value] ? `${label}: ${agent.timeouts[value]} ms` : [],
  );
  const edit = (
    <Opener icon="edit" dialog={<CallsDialog agent={agent} />}>
      Edit
    </Opener>
  );
  return (
    <Panel title="Calls" actions={may('editAgent') && edit}>
      <Facts
        of={{
          Tasks: TASKS[agent.tasks],
          'Push notifications': agent.pushNotifications ? 'Allowed' : 'Off',
          'Extra methods': <Badges of={agent.extraMethods} />,
          Timeouts: <Badges of={timeouts} none="The server's" />,
          'Limit for all callers': <Badges of={partsOf(agent.rateLimits.perAgent)} />,
          'Limit for each caller': <Badges of={partsOf(agent.rateLimits.perCaller)} />,
        }}
      />
    </Panel>
  );
}
