import { send } from '../api/client.js';
import { useAll, useApi } from '../api/hooks.js';
import { AuthorizeButton } from '../connections/authorize.js';
import { ConnectionDialog } from '../connections/connection-dialog.js';
import { useAccess } from '../shell/access.js';
import { Select } from '../ui/choices.js';
import { Opener } from '../ui/dialog.js';
import { FormDialog, useForm } from '../ui/form.js';
import { Facts, Panel } from '../ui/panel.js';
import { Loaded } from '../ui/states.js';
import { useAgentParams, type Agent } from './agent.js';
import { ConfigurationState, Detach, type Configuration } from './user-configurations.js';

function AttachDialog({ agent, chosen = '' }: { agent: Agent; chosen?: string }) {
  const params = { ...useAgentParams(agent), identityId: useAccess().me.id };
  const connections = useAll('listConnections', { params: { folderKey: params.folderKey } });
  const { values: body, bind } = useForm({ connectionId: chosen });
  const create = <ConnectionDialog isPersonal next={({ id }) => <AttachDialog agent={agent} chosen={id} />} />;
  return (
    <FormDialog
      title="Use your own connection"
      verb="Attach"
      done="Connection attached"
      submit={() => send('attachUserConnection', { params, body, ifMatch: agent.revision })}
    >
      <p>Your calls to {agent.name} then carry its token, which whoever runs the agent can read.</p>
      <Loaded query={connections}>
        {(all) => (
          <Select
            label="Connection"
            required
            options={[
              { value: '', label: all.length > 0 ? 'Choose one' : 'You have none yet' },
              ...all.map(({ id, name, personal }) => ({ value: id, label: personal ? name : `${name} (shared)` })),
            ]}
            {...bind('connectionId')}
          />
        )}
      </Loaded>
      <div>
        <Opener icon="plus" dialog={create}>
          New personal connection
        </Opener>
      </div>
    </FormDialog>
  );
}

function inUse({ source, connectionName }: Configuration): string {
  if (source === null) return "None. Your calls carry the agent's headers, if it has any.";
  const whose = source === 'own' ? 'Your own' : "The agent's default";
  return connectionName === null ? whose : `${whose}: ${connectionName}`;
}

export function OwnConfiguration({ agent }: { agent: Agent }) {
  const { me, may } = useAccess();
  const { folderKey, slug } = useAgentParams(agent);
  const query = useApi('getUserConfiguration', { params: { folderKey, slug, identityId: me.id } });
  const connections = useAll('listConnections', { params: { folderKey } }, { enabled: may('listConnections') });
  const own = query.data?.source === 'own' ? query.data : undefined;
  const connection = connections.data?.find(({ id }) => id === own?.connectionId);
  const actions = (
    <>
      {connection?.state === 'RequiresAuthorization' && <AuthorizeButton connection={connection} />}
      {may('attachUserConnection') && (
        <Opener icon="connection" dialog={<AttachDialog agent={agent} chosen={connection?.id} />}>
          {own ? 'Change' : 'Use your own'}
        </Opener>
      )}
      {own && may('detachUserConnection') && <Detach agent={agent} of={own} isLabelled />}
    </>
  );
  return (
    <Panel title="Your calls" actions={actions}>
      <Loaded query={query}>
        {(configuration) => (
          <Facts of={{ State: <ConfigurationState of={configuration} />, Connection: inUse(configuration) }} />
        )}
      </Loaded>
    </Panel>
  );
}
