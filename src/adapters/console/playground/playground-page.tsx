import { useQuery } from '@tanstack/react-query';
import { DEPLOYMENT_PATH, REMOTE_AGENT_PATH } from '../../../application/api/agent-urls.js';
import { pathTo } from '../api/client.js';
import { useApi } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, useFilters } from '../shell/location.js';
import { Badge } from '../ui/badge.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { readCard } from './agent-client.js';
import { AgentList } from './agent-list.js';
import { Conversation } from './conversation.js';

function AgentPlayground({ slug, deploymentId }: { slug?: string; deploymentId?: string }) {
  const [{ tenant }, { key: folderKey }] = [useAccess(), useFolder()];
  const url = `${pathTo(slug ? REMOTE_AGENT_PATH : DEPLOYMENT_PATH, tenant, { folderKey, slug: slug ?? '', deploymentId: deploymentId ?? '' })}/`;
  const card = useQuery({ queryKey: ['card', url], queryFn: ({ signal }) => readCard(url, signal), retry: false });
  // A remote agent is known by the name that it was registered under, which need not be its card's.
  const agent = useApi('getAgent', { params: { folderKey, slug: slug ?? '' } }, { enabled: Boolean(slug) });
  const { name, description } = agent.data ?? card.data ?? {};
  return (
    <Page
      title={name ?? slug ?? 'Playground'}
      status={<Badge>{slug ? 'Remote agent' : 'Deployed agent'}</Badge>}
      description={description}
      back={{ to: folderPath(folderKey, 'playground'), label: 'Playground' }}
    >
      <Loaded query={card} label="Reading the card">
        {(card) => <Conversation url={url} card={card} slug={slug} />}
      </Loaded>
    </Page>
  );
}

export function PlaygroundPage() {
  const [{ agent, deployment }] = useFilters();
  if (agent) return <AgentPlayground key={agent} slug={agent} />;
  return deployment ? <AgentPlayground key={deployment} deploymentId={deployment} /> : <AgentList />;
}
