import { useQuery } from '@tanstack/react-query';
import * as t from 'io-ts';
import { useParams } from 'wouter';
import { AddressPanel } from '../agents/address-panel.js';
import { AgentState } from '../agents/agent-state.js';
import { CardSummary } from '../agents/card-summary.js';
import { fetchAgent } from '../api/client.js';
import { jsonOf } from '../api/gateway.js';
import { useApi } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { LinkButton } from '../ui/button.js';
import { Warnings } from '../ui/notice.js';
import { Page, Tabs } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { ErrorState, Loaded } from '../ui/states.js';
import { Time } from '../ui/time.js';
import { ConsentPanel } from './consent-panel.js';
import type { Deployment } from './deployment-dialog.js';
import { ReleasePanel } from './release-panel.js';

/** It is read where a client reads it. */
function CardPanel({ deployment: { a2aCardUrl, revision } }: { deployment: Deployment }) {
  const query = useQuery({
    queryKey: [a2aCardUrl, revision],
    // Reading a card leaves a trace, and this one changes only with its revision.
    staleTime: 'static',
    async queryFn({ signal }) {
      const response = await fetchAgent(a2aCardUrl, { headers: { 'a2a-version': '1.0' }, cache: 'no-store', signal });
      const card = await jsonOf(response);
      if (response.ok && t.UnknownRecord.is(card)) return card;
      throw new Error(`The card could not be read (status ${response.status}).`);
    },
  });
  return (
    <Panel title="Card">
      <Loaded query={query}>{(card) => <CardSummary card={card} />}</Loaded>
    </Panel>
  );
}

export function DeploymentPage() {
  const { deploymentId } = useParams<{ deploymentId: string }>();
  const { holds } = useAccess();
  const { key: folderKey } = useFolder();
  const query = useApi('getDeployment', { params: { folderKey, deploymentId } });
  const back = { to: folderPath(folderKey, 'deployments'), label: 'Deployed agents' };
  const deployment = query.data;
  if (!deployment)
    return (
      <Page title="Deployed agent" back={back}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );

  const { id, name, revision, updatedAt } = deployment;
  const tryIt = (
    <LinkButton variant="primary" icon="play" to={withQuery(folderPath(folderKey, 'playground'), { deployment: id })}>
      Try it
    </LinkButton>
  );
  return (
    <Page title={name} status={<AgentState {...deployment} />} back={back} actions={tryIt}>
      <Tabs
        label="Agent"
        tabs={[
          { to: folderPath(folderKey, 'deployments', id), label: 'Overview' },
          holds('Traces.View') && { to: withQuery(folderPath(folderKey, 'traces'), { agentId: id }), label: 'Traces' },
          holds('Deployments.Edit', 'Audit.View') && {
            to: folderPath(folderKey, 'history', 'deployments', id),
            label: 'History',
          },
        ]}
      />
      <ErrorState query={query} />
      <Warnings of={deployment.warnings} />
      <div className="grid">
        <div className="stack">
          <AddressPanel agent={deployment} more={{ Revision: revision, Changed: <Time at={updatedAt} /> }} />
          <ReleasePanel deployment={deployment} />
        </div>
        <div className="stack">
          <CardPanel deployment={deployment} />
          {deployment.tools.length > 0 && <ConsentPanel deploymentId={id} />}
        </div>
      </div>
    </Page>
  );
}
