import { usePaged } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath } from '../shell/location.js';
import { Badges } from '../ui/badge.js';
import { LinkButton } from '../ui/button.js';
import { CopyButton } from '../ui/code.js';
import { Page } from '../ui/page.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { Empty } from '../ui/states.js';
import { Named, PagedTable } from '../ui/table.js';
import { AgentState } from './agent-state.js';

export function AgentsPage() {
  const { may } = useAccess();
  const { key: folderKey } = useFolder();
  const search = useSearch();
  const agents = usePaged('listAgents', { params: { folderKey }, query: { search: search.value } });
  return (
    <Page
      title="Remote agents"
      description="Agents that are hosted elsewhere, each behind a stable URL at this gateway."
      actions={
        may('registerAgent') && (
          <LinkButton variant="primary" icon="plus" to={folderPath(folderKey, 'agents', '_new')}>
            Register an agent
          </LinkButton>
        )
      }
    >
      <SearchBox label="Search agents" {...search} />
      <PagedTable
        label="Remote agents"
        paged={agents}
        search={search.value}
        keyOf={({ id }) => id}
        columns={[
          {
            header: 'Name',
            cell: ({ name, slug, description }) => (
              <Named name={name} to={folderPath(folderKey, 'agents', slug)} detail={description} />
            ),
          },
          { header: 'Slug', cell: ({ slug }) => <code className="slug">{slug}</code> },
          { header: 'State', cell: (agent) => <AgentState {...agent} /> },
          { header: 'A2A', cell: ({ versions }) => <Badges of={versions} /> },
          { header: 'Route', cell: ({ relayId }) => (relayId ? 'Relay' : 'Direct') },
        ]}
        actions={({ a2aUrl }) => <CopyButton text={a2aUrl} label="Copy URL" isLabelled />}
        empty={
          <Empty icon="agent" title="No remote agents in this folder">
            {may('registerAgent')
              ? 'Register one by the URL of its card, or paste the card. Callers then reach it with their own tokens, and never see its credentials.'
              : 'Those that a developer registers here will be listed, with their URLs.'}
          </Empty>
        }
      />
    </Page>
  );
}
