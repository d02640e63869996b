import { send, type ReplyOf } from '../api/client.js';
import { usePaged } from '../api/hooks.js';
import { useAccess } from '../shell/access.js';
import { Status, type Tone } from '../ui/badge.js';
import { Panel } from '../ui/panel.js';
import { Remover } from '../ui/remover.js';
import { Named, PagedTable } from '../ui/table.js';
import { useAgentParams, type Agent } from './agent.js';

export type Configuration = ReplyOf<'getUserConfiguration'>;

const STATES: Record<Configuration['state'], readonly [string, Tone]> = {
  Active: ['Active', 'good'],
  RequiresAuthentication: ['Requires authentication', 'warning'],
  Unavailable: ['Unavailable', 'bad'],
  Inactive: ['Inactive', 'neutral'],
};

export function ConfigurationState({ of: { state, problem } }: { of: Configuration }) {
  const [words, tone] = STATES[state];
  return (
    <>
      <Status tone={tone}>{words}</Status>
      {problem && <small>{problem}</small>}
    </>
  );
}

export function Detach({ agent, of, isLabelled }: { agent: Agent; of: Configuration; isLabelled?: boolean }) {
  const params = { ...useAgentParams(agent), identityId: of.identityId };
  return (
    <Remover
      name={`the connection of ${of.identityName ?? of.identityId}`}
      verb="Detach"
      done="Connection detached"
      isLabelled={isLabelled}
      submit={() => send('detachUserConnection', { params })}
    >
      Their calls to {agent.name} then use its default connection, or its headers alone. The connection itself stays.
    </Remover>
  );
}

export function UserConfigurations({ agent }: { agent: Agent }) {
  const { holds } = useAccess();
  const configurations = usePaged('listUserConfigurations', { params: useAgentParams(agent) });
  return (
    <Panel title="User configurations" description="Everyone who calls this agent with a connection of their own.">
      <PagedTable
        label="User configurations"
        paged={configurations}
        keyOf={({ identityId }) => identityId}
        columns={[
          { header: 'Caller', cell: ({ identityName, identityId }) => <Named name={identityName ?? identityId} /> },
          {
            header: 'Connection',
            cell: ({ connectionName }) => connectionName ?? <span className="muted">Personal</span>,
          },
          { header: 'State', cell: (configuration) => <ConfigurationState of={configuration} /> },
        ]}
        actions={holds('Connections.Manage') ? (each) => <Detach agent={agent} of={each} /> : undefined}
        empty={<p className="muted">Nobody has attached one.</p>}
      />
    </Panel>
  );
}
