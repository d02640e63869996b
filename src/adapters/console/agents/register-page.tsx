import './agents.css';
import { useState } from 'react';
import { send } from '../api/client.js';
import { useAction } from '../api/hooks.js';
import { GuardrailsPanel } from '../guardrails/guardrails-panel.js';
import type { Guardrail } from '../guardrails/guardrail.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, navigate } from '../shell/location.js';
import { Button, LinkButton } from '../ui/button.js';
import { TextArea, TextField } from '../ui/fields.js';
import { Refused, submitting, useForm } from '../ui/form.js';
import { Notice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { toast } from '../ui/toast.js';
import { Preview, usePreview } from './card-preview.js';
import { CardFields, RouteFields } from './source-fields.js';
import { sourceBody, sourceOf } from './source.js';

const slugFrom = (name: string) =>
  (
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  )
    .join('-')
    .slice(0, 64);

function RegisterForm() {
  const { key: folderKey } = useFolder();
  const source = useForm(sourceOf());
  const { values, bind } = useForm({ name: '', description: '' });
  const [typedSlug, setSlug] = useState<string>();
  const [guardrails, setGuardrails] = useState<readonly Guardrail[]>([]);
  const preview = usePreview(source.values);
  const { from, cardUrl, cardJson } = source.values;
  const slug = typedSlug ?? slugFrom(values.name || (preview.found?.name ?? ''));

  const register = useAction(
    (confirmOrigin: string | undefined) => {
      const named = { slug, name: values.name || undefined, description: values.description || undefined };
      const body = { ...named, ...sourceBody(source.values), guardrails, confirmOrigin };
      return send('registerAgent', { params: { folderKey }, body });
    },
    (agent) => {
      toast('Agent registered');
      navigate(folderPath(folderKey, 'agents', agent.slug), { replace: true });
    },
  );
  return (
    <form className="registration" onSubmit={submitting(() => register.isPending || register.mutate(undefined))}>
      <Panel title="Card">
        <CardFields form={source} />
      </Panel>
      <Panel title="Credentials and route" description="All optional. Callers never see any of it.">
        <RouteFields form={source} />
      </Panel>
      <Preview preview={preview} hasCard={(from === 'url' ? cardUrl : cardJson).trim() !== ''} />
      <Panel title="Name">
        <div className="grid">
          <TextField
            label="Name"
            placeholder={preview.found?.name}
            hint="Left empty, it is the card's."
            {...bind('name')}
          />
          <TextField
            label="Slug"
            required
            pattern="[a-z0-9\-]{1,64}"
            hint="Lower-case letters, digits and hyphens. It ends the URL, and never changes."
            value={slug}
            onChange={setSlug}
          />
        </div>
        <TextArea label="Description" rows={2} placeholder={preview.found?.description} {...bind('description')} />
      </Panel>
      <GuardrailsPanel guardrails={guardrails} save={(next) => Promise.resolve(setGuardrails(next))} />
      <div className="stack">
        <Refused error={register.error} onConfirm={register.mutate} />
        <div className="row">
          <Button type="submit" variant="primary" isBusy={register.isPending}>
            Register
          </Button>
          <LinkButton to={folderPath(folderKey, 'agents')}>Cancel</LinkButton>
        </div>
      </div>
    </form>
  );
}

export function RegisterPage() {
  const { may } = useAccess();
  const back = { to: folderPath(useFolder().key, 'agents'), label: 'Remote agents' };
  return (
    <Page title="Register an agent" back={back}>
      {may('registerAgent') ? <RegisterForm /> : <Notice>Your roles do not include registering agents here.</Notice>}
    </Page>
  );
}
