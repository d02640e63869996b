import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SubjectKind } from '../history/events.js';
import { mayLookBack } from '../history/subject.js';
import { useAccess, useFolder } from '../shell/access.js';
import { folderPath, withQuery } from '../shell/location.js';
import { Page, Tabs } from '../ui/page.js';
import { Empty, ErrorState, Loaded } from '../ui/states.js';
import { AgentState } from './agent-state.js';

const KINDS = { agents: 'Remote agent', deployments: 'Deployed agent' };

interface Props<Shown> {
  readonly kind: SubjectKind;
  /** Its slug or id, as the URL has it. */
  readonly name: string;
  readonly query: UseQueryResult<Shown>;
  /** Those after the overview. Each is at its label, in lower case. */
  readonly tabs?: readonly string[];
  readonly actions: (agent: Shown) => ReactNode;
  readonly children: (agent: Shown) => ReactNode;
}

/** What the page of a remote agent and that of a deployed one share. */
export function AgentFrame<Shown extends { id: string; name: string; isActive?: boolean; needsReentry?: boolean }>(
  props: Props<Shown>,
) {
  const { kind, name, query, tabs = [], actions, children } = props;
  const [access, { key: folderKey }, agent] = [useAccess(), useFolder(), query.data];
  const back = { to: folderPath(folderKey, kind), label: `${KINDS[kind]}s` };
  const missing = (
    <Empty icon="search" title="This folder has no such agent">
      It may have been removed, or the link may be mistyped.
    </Empty>
  );
  if (!agent)
    return (
      <Page title={KINDS[kind]} back={back}>
        <Loaded query={query} missing={missing}>
          {() => null}
        </Loaded>
      </Page>
    );

  const traces = withQuery(folderPath(folderKey, 'traces'), { agentId: agent.id });
  return (
    <Page title={agent.name} status={<AgentState {...agent} />} back={back} actions={actions(agent)}>
      <Tabs
        label="Agent"
        tabs={[
          { to: folderPath(folderKey, kind, name), label: 'Overview' },
          ...tabs.map((label) => ({ to: folderPath(folderKey, kind, name, label.toLowerCase()), label })),
          access.holds('Traces.View') && { to: traces, label: 'Traces' },
          mayLookBack(access, kind) && { to: folderPath(folderKey, 'history', kind, name), label: 'History' },
        ]}
      />
      <ErrorState query={query} />
      {children(agent)}
    </Page>
  );
}
