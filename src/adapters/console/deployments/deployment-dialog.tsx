import { useState } from 'react';
import { send, type ReplyOf } from '../api/client.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, navigate } from '../shell/location.js';
import { Checkbox } from '../ui/choices.js';
import { NumberField, TextArea, TextField } from '../ui/fields.js';
import { FormDialog, useForm } from '../ui/form.js';
import { Disclosure } from '../ui/panel.js';
import { runtimeBody, runtimeDraft, RuntimeFields } from './runtime-fields.js';
import { ToolChoice } from './tool-choice.js';

export type Deployment = ReplyOf<'getDeployment'>;

export function DeploymentDialog({ deployment }: { deployment?: Deployment }) {
  const { may } = useAccess();
  const { key: folderKey } = useFolder();
  const runtime = useForm(runtimeDraft(deployment?.runtime ?? { kind: 'openai' }));
  const { name = '', description = '', version = '1.0.0', historyWindow, maxToolCalls } = deployment ?? {};
  const tools: readonly string[] = deployment?.tools ?? [];
  const { values, bind } = useForm({ name, description, version, tools: tools, historyWindow, maxToolCalls });

  // Naming the tools again binds each slug to whichever agent has it now, which is for the person to choose.
  const [rebinds, setRebinds] = useState(false);
  const keepsTools = values.tools === deployment?.tools && !rebinds;

  function submit() {
    const body = {
      ...values,
      tools: keepsTools ? undefined : values.tools,
      runtime: runtimeBody(runtime.values),
    };
    if (!deployment) return send('createDeployment', { params: { folderKey }, body });
    const params = { folderKey, deploymentId: deployment.id };
    return send('editDeployment', { params, body, ifMatch: deployment.revision });
  }
  return (
    <FormDialog
      title={deployment ? `New release of ${deployment.name}` : 'Deploy an agent'}
      isWide
      verb={deployment ? 'Release' : 'Deploy'}
      done={deployment ? 'Released at the same URL' : 'Agent deployed'}
      submit={submit}
      onDone={({ id }) => deployment ?? navigate(folderPath(folderKey, 'deployments', id))}
    >
      <div className="grid">
        <TextField label="Name" required {...bind('name')} />
        <TextField label="Version" required {...bind('version')} />
      </div>
      <TextArea label="Description" rows={2} {...bind('description')} />
      <RuntimeFields form={runtime} />
      {may('listAgents') && <ToolChoice {...bind('tools')} />}
      {deployment && deployment.warnings.length > 0 && tools.length > 0 && (
        <Checkbox label="Use the agents that have these slugs now" value={rebinds} onChange={setRebinds} />
      )}
      <Disclosure summary="Limits">
        <div className="grid">
          <NumberField label="Earlier messages given to the runtime" min={0} {...bind('historyWindow')} />
          <NumberField label="Tool calls in one turn" min={0} {...bind('maxToolCalls')} />
        </div>
      </Disclosure>
    </FormDialog>
  );
}
