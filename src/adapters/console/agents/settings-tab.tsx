import { send } from '../api/client.js';
import { useAccess } from '../shell/access.js';
import { folderPath, navigate } from '../shell/location.js';
import { Checkbox } from '../ui/choices.js';
import { Copyable } from '../ui/code.js';
import { Opener } from '../ui/dialog.js';
import { TextArea, TextField } from '../ui/fields.js';
import { FormDialog, useForm } from '../ui/form.js';
import { Facts, Panel } from '../ui/panel.js';
import { Remover } from '../ui/remover.js';
import { Time } from '../ui/time.js';
import { AgentState } from './agent-state.js';
import { useAgentEdit, useAgentParams, type Agent } from './agent.js';
import { CallsPanel } from './calls-panel.js';

function GeneralDialog({ agent }: { agent: Agent }) {
  const { values, bind } = useForm({
    name: String(agent.name),
    description: agent.description,
    isActive: agent.isActive,
  });
  const edit = useAgentEdit(agent);
  return (
    <FormDialog title="General" verb="Save" done="Agent saved" submit={() => edit(values)}>
      <TextField label="Name" required {...bind('name')} />
      <TextArea label="Description" {...bind('description')} />
      <Checkbox
        label="Active"
        hint="Switching it off ends its open calls, and refuses new ones."
        {...bind('isActive')}
      />
    </FormDialog>
  );
}

export function SettingsTab({ agent }: { agent: Agent }) {
  const { may } = useAccess();
  const params = useAgentParams(agent);
  const actions = (
    <>
      {may('editAgent') && (
        <Opener icon="edit" dialog={<GeneralDialog agent={agent} />}>
          Edit
        </Opener>
      )}
      {may('removeAgent') && (
        <Remover
          name={agent.name}
          verb="Remove"
          done="Agent removed"
          isLabelled
          submit={() => send('removeAgent', { params, ifMatch: agent.revision })}
          onDone={() => navigate(folderPath(params.folderKey, 'agents'), { replace: true })}
        >
          Its URL stops working, its open calls end, and its secrets are erased. Its history stays.
        </Remover>
      )}
    </>
  );
  return (
    <div className="grid">
      <Panel title="General" actions={actions}>
        <Facts
          of={{
            Name: agent.name,
            Slug: <code>{agent.slug}</code>,
            Description: agent.description ? <span className="prose">{agent.description}</span> : null,
            State: <AgentState {...agent} />,
            Registered: <Time at={agent.createdAt} />,
            Id: <Copyable text={agent.id} what="id" />,
          }}
        />
      </Panel>
      <CallsPanel agent={agent} />
    </div>
  );
}
