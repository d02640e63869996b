import { useParams } from 'wouter';
import { useApi } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { LinkButton } from '../ui/button.js';
import { Opener } from '../ui/dialog.js';
import { AgentFrame } from './agent-frame.js';
import { AgentWarnings } from './agent-warnings.js';
import type { Agent } from './agent.js';
import { CredentialsTab } from './credentials-tab.js';
import { GuardrailsTab } from './guardrails-tab.js';
import { OverviewTab } from './overview-tab.js';
import { RefreshDialog } from './refresh-dialog.js';
import { SettingsTab } from './settings-tab.js';
import { TestDialog } from './test-dialog.js';

const TABS = { Credentials: CredentialsTab, Guardrails: GuardrailsTab, Settings: SettingsTab };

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
  const query = useApi('getAgent', { params: { folderKey: useFolder().key, slug } });
  const Tab = Object.entries(TABS).find(([label]) => label.toLowerCase() === tab)?.[1] ?? OverviewTab;
  return (
    <AgentFrame
      kind="agents"
      name={slug}
      query={query}
      tabs={Object.keys(TABS)}
      actions={(agent) => <Actions agent={agent} />}
    >
      {(agent) => (
        <>
          <AgentWarnings agent={agent} />
          <Tab agent={agent} />
        </>
      )}
    </AgentFrame>
  );
}
