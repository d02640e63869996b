import { AgentState } from '../agents/agent-state.js';
import { usePaged } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath } from '../shell/location.js';
import { Badge } from '../ui/badge.js';
import { CopyButton } from '../ui/code.js';
import { Adder } from '../ui/dialog.js';
import { Page } from '../ui/page.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { DeploymentDialog } from './deployment-dialog.js';
import { RUNTIMES } from './runtime-fields.js';

export function DeploymentsPage() {
  const { may } = useAccess();
  const { key: folderKey } = useFolder();
  const search = useSearch();
  const deployments = usePaged('listDeployments', { params: { folderKey }, query: { search: search.value } });
  return (
    <Page
      title="Deployed agents"
      description="Conversational agents that this gateway serves over A2A, and whose conversations it keeps."
      actions={may('createDeployment') && <Adder dialog={<DeploymentDialog />}>Deploy an agent</Adder>}
    >
      <SearchBox label="Search deployed agents" {...search} />
      <PagedTable
        label="Deployed agents"
        paged={deployments}
        search={search.value}
        keyOf={({ id }) => id}
        columns={[
          {
            header: 'Name',
            cell: ({ id, name, description }) => (
              <Named name={name} to={folderPath(folderKey, 'deployments', id)} detail={description} />
            ),
          },
          { header: 'State', cell: (deployment) => <AgentState {...deployment} /> },
          { header: 'Version', cell: ({ version }) => <Badge>{version}</Badge> },
          { header: 'Runtime', cell: ({ runtime }) => RUNTIMES[runtime.kind] },
          { header: 'Tools', isNumeric: true, cell: ({ tools }) => tools.length },
        ]}
        actions={({ a2aUrl }) => <CopyButton text={a2aUrl} label="Copy URL" isLabelled />}
        empty={
          <Empty icon="deployment" title="No deployed agents in this folder">
            A deployed agent gets its replies from a model or a service, and can use remote agents as tools.
          </Empty>
        }
      />
    </Page>
  );
}
