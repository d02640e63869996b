import { usePaged } from '../api/hooks.js';
import { DeploymentDialog } from '../deployments/deployment-dialog.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { Badges, Status } from '../ui/badge.js';
import { LinkButton } from '../ui/button.js';
import { Opener } from '../ui/dialog.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';

const LIMIT = 10;

export function AgentList() {
  const [access, { key: folderKey }, search] = [useAccess(), useFolder(), useSearch()];
  const [seesRemote, seesDeployed] = [access.holds('MCPServers.View'), access.may('listDeployments')];
  const input = { params: { folderKey }, query: { search: search.value } };
  const remote = usePaged('listAgents', input, { limit: LIMIT, enabled: seesRemote });
  const deployed = usePaged('listDeployments', input, { limit: LIMIT, enabled: seesDeployed });
  const entry = ({ name, description }: { name: string; description: string }, choice: Record<string, string>) => (
    <Named name={name} detail={description} to={withQuery(folderPath(folderKey, 'playground'), choice)} />
  );
  return (
    <Page
      title="Playground"
      description="Choose an agent to talk to. These are real calls, made as you, with its guardrails and credentials."
    >
      {seesRemote || seesDeployed ? (
        <SearchBox label="Search agents" {...search} />
      ) : (
        <Empty icon="chat" title="Your roles do not list this folder's agents">
          You can still talk to a deployed agent. Ask whoever deployed it for its link to the playground.
        </Empty>
      )}
      <div className="grid">
        {seesRemote && (
          <Panel title="Remote agents">
            <PagedTable
              label="Remote agents"
              paged={remote}
              search={search.value}
              keyOf={({ id }) => id}
              columns={[
                { header: 'Name', cell: (agent) => entry(agent, { agent: agent.slug }) },
                {
                  header: 'A2A',
                  cell: ({ isActive, versions }) => (isActive ? <Badges of={versions} /> : <Status>Inactive</Status>),
                },
              ]}
              empty={
                <Empty
                  icon="agent"
                  title="None is registered in this folder"
                  action={
                    access.may('registerAgent') && (
                      <LinkButton to={folderPath(folderKey, 'agents', '_new')}>Register an agent</LinkButton>
                    )
                  }
                />
              }
            />
          </Panel>
        )}
        {seesDeployed && (
          <Panel title="Deployed agents">
            <PagedTable
              label="Deployed agents"
              paged={deployed}
              search={search.value}
              keyOf={({ id }) => id}
              columns={[
                { header: 'Name', cell: (deployment) => entry(deployment, { deployment: deployment.id }) },
                { header: 'Version', cell: ({ version }) => version },
              ]}
              empty={
                <Empty
                  icon="deployment"
                  title="None is deployed in this folder"
                  action={
                    access.may('createDeployment') && <Opener dialog={<DeploymentDialog />}>Deploy an agent</Opener>
                  }
                />
              }
            />
          </Panel>
        )}
      </div>
    </Page>
  );
}
