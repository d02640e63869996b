import type { ComponentType } from 'react';
import { useParams } from 'wouter';
import { useApi } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { LinkButton } from '../ui/button.js';
import { Opener } from '../ui/dialog.js';
import { Page, Tabs } from '../ui/page.js';
import { ErrorState, Loaded } from '../ui/states.js';
import { AgentState } from './agent-state.js';
import { AgentWarnings } from './agent-warnings.js';
import type { Agent } from './agent.js';
import { CredentialsTab } from './credentials-tab.js';
import { GuardrailsTab } from './guardrails-tab.js';
import { OverviewTab } from './overview-tab.js';
import { RefreshDialog } from './refresh-dialog.js';
import { SettingsTab } from './settings-tab.js';
import { TestDialog } from './test-dialog.js';

const TABS = new Map<string | undefined, ComponentType<{ agent: Agent }>>([
  ['credentials', CredentialsTab],
  ['guardrails', GuardrailsTab],
  ['settings', SettingsTab],
]);

function Actions({ agent }: { agent: Agent }) {
  const { may, holds } = useAccess();
  const playground = withQuery(folderPath(useFolder().key, 'playground'), { agent: agent.slug });
  return (
    <>
      {may('refreshAgent') && agent.agentCardUrl && (
        <Opener icon="refresh" dialog={<RefreshDialog agent={agent} />}>
          Refresh card
        </Opener>
      )}
      {may('testAgent') && (
        <Opener icon="connection" dialog={<TestDialog agent={agent} />}>
          Test connection
        </Opener>
      )}
      {holds('MCPServers.View') && agent.isActive && (
        <LinkButton variant="primary" icon="play" to={playground}>
          Try it
        </LinkButton>
      )}
    </>
  );
}

export function AgentPage() {
  const { slug, tab } = useParams<{ slug: string; tab?: string }>();
  const { holds } = useAccess();
  const { key: folderKey } = useFolder();
  const query = useApi('getAgent', { params: { folderKey, slug } });
  const back = { to: folderPath(folderKey, 'agents'), label: 'Remote agents' };
  const agent = query.data;
  if (!agent)
    return (
      <Page title={slug} back={back}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );

  const here = folderPath(folderKey, 'agents', slug);
  const Tab = TABS.get(tab) ?? OverviewTab;
  return (
    <Page title={agent.name} status={<AgentState {...agent} />} back={back} actions={<Actions agent={agent} />}>
      <Tabs
        label="Agent"
        tabs={[
          { to: here, label: 'Overview' },
          { to: `${here}/credentials`, label: 'Credentials' },
          { to: `${here}/guardrails`, label: 'Guardrails' },
          { to: `${here}/settings`, label: 'Settings' },
          holds('Traces.View') && {
            to: withQuery(folderPath(folderKey, 'traces'), { agentId: agent.id }),
            label: 'Traces',
          },
          holds('MCPServers.Edit', 'Audit.View') && {
            to: folderPath(folderKey, 'history', 'agents', slug),
            label: 'History',
          },
        ]}
      />
      <ErrorState query={query} />
      <AgentWarnings agent={agent} />
      <Tab agent={agent} />
    </Page>
  );
}
