import { useQuery } from '@tanstack/react-query';
import * as t from 'io-ts';
import { useParams } from 'wouter';
import { AddressPanel } from '../agents/address-panel.js';
import { AgentFrame } from '../agents/agent-frame.js';
import { CardSummary } from '../agents/card-summary.js';
import { fetchAgent } from '../api/client.js';
import { jsonOf } from '../api/gateway.js';
import { useApi } from '../api/hooks.js';
import { useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { LinkButton } from '../ui/button.js';
import { Warnings } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { Loaded } from '../ui/states.js';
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

const Overview = ({ deployment }: { deployment: Deployment }) => (
  <>
    <Warnings of={deployment.warnings} />
    <div className="grid">
      <div className="stack">
        <AddressPanel
          agent={deployment}
          more={{ Revision: deployment.revision, Changed: <Time at={deployment.updatedAt} /> }}
        />
        <ReleasePanel deployment={deployment} />
      </div>
      <div className="stack">
        <CardPanel deployment={deployment} />
        {deployment.tools.length > 0 && <ConsentPanel deploymentId={deployment.id} />}
      </div>
    </div>
  </>
);

export function DeploymentPage() {
  const { deploymentId } = useParams<{ deploymentId: string }>();
  const { key: folderKey } = useFolder();
  const query = useApi('getDeployment', { params: { folderKey, deploymentId } });
  const tryIt = ({ id }: Deployment) => (
    <LinkButton variant="primary" icon="play" to={withQuery(folderPath(folderKey, 'playground'), { deployment: id })}>
      Try it
    </LinkButton>
  );
  return (
    <AgentFrame kind="deployments" name={deploymentId} query={query} actions={tryIt}>
      {(deployment) => <Overview deployment={deployment} />}
    </AgentFrame>
  );
}
