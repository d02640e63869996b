import { Badges } from '../ui/badge.js';
import { Json } from '../ui/code.js';
import { Disclosure, Panel } from '../ui/panel.js';
import { Time } from '../ui/time.js';
import { AddressPanel } from './address-panel.js';
import type { Agent } from './agent.js';
import { CardSummary } from './card-summary.js';

export const OverviewTab = ({ agent }: { agent: Agent }) => (
  <div className="grid">
    <AddressPanel
      agent={agent}
      more={{
        'A2A versions': <Badges of={agent.versions} />,
        Route: agent.relayId ? 'Through a relay' : 'Direct',
        Revision: agent.revision,
        Changed: <Time at={agent.updatedAt} />,
      }}
    />
    <Panel title="Card" description="As callers get it, with the gateway's address and none of the agent's own.">
      <CardSummary card={agent.card} />
      {agent.publishedCard && (
        <Disclosure summary="As the agent published it">
          <Json value={agent.publishedCard} what="the published card" />
        </Disclosure>
      )}
    </Panel>
  </div>
);
