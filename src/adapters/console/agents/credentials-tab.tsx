import { useAll } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { Badge } from '../ui/badge.js';
import { Opener } from '../ui/dialog.js';
import { FormDialog, useForm } from '../ui/form.js';
import { Facts, Panel } from '../ui/panel.js';
import { useAgentEdit, type Agent } from './agent.js';
import { OwnConfiguration } from './own-configuration.js';
import { CardFields, RouteFields } from './source-fields.js';
import { sourceBody, sourceOf } from './source.js';
import { UserConfigurations } from './user-configurations.js';

/** These change together, since a new address may need its secrets given again in the same request. */
function SourceDialog({ agent }: { agent: Agent }) {
  const form = useForm(sourceOf(agent));
  const edit = useAgentEdit(agent);
  return (
    <FormDialog
      title="Card, credentials and route"
      isWide
      verb="Save"
      done="Agent saved"
      submit={(confirmOrigin) => edit({ ...sourceBody(form.values), confirmOrigin })}
    >
      <CardFields form={form} hasPasted={agent.agentCardUrl === null} />
      <RouteFields form={form} />
    </FormDialog>
  );
}

const NONE = <span className="muted">None</span>;

function Upstream({ agent }: { agent: Agent }) {
  const { may } = useAccess();
  const { key: folderKey } = useFolder();
  const { relayId, connectionId, headers = [], endpoints = [] } = agent;
  const relays = useAll('listRelays', {}, { enabled: relayId !== null });
  const connections = useAll('listConnections', { params: { folderKey } }, { enabled: may('listConnections') });
  const relay = relays.data?.find(({ id }) => id === relayId);
  const connection = connections.data?.find(({ id }) => id === connectionId);
  return (
    <Panel
      title="From the gateway to the agent"
      description="A caller's own connection comes first, then the default one. Headers go with either."
      actions={
        may('editAgent') && (
          <Opener icon="edit" dialog={<SourceDialog agent={agent} />}>
            Edit
          </Opener>
        )
      }
    >
      <Facts
        of={{
          'Card from': agent.agentCardUrl ? <code>{agent.agentCardUrl}</code> : 'Pasted JSON',
          Endpoints: endpoints.map(({ version, url }) => (
            <div key={version}>
              <code>{url}</code> <Badge>{version}</Badge>
            </div>
          )),
          Headers:
            headers.length === 0
              ? NONE
              : headers.map(({ name, value, needsReentry }) => (
                  <div key={name}>
                    <code>{`${name}: ${value}`}</code> {needsReentry && <Badge tone="bad">Enter it again</Badge>}
                  </div>
                )),
          'Default connection': connectionId ? (connection?.name ?? <code>{connectionId}</code>) : NONE,
          Relay: relayId ? (relay?.name ?? <code>{relayId}</code>) : NONE,
        }}
      />
    </Panel>
  );
}

export function CredentialsTab({ agent }: { agent: Agent }) {
  const { may } = useAccess();
  return (
    <>
      {agent.endpoints && <Upstream agent={agent} />}
      <OwnConfiguration agent={agent} />
      {may('listUserConfigurations') && <UserConfigurations agent={agent} />}
    </>
  );
}
