import { useState } from 'react';
import { useApi } from '../api/hooks.js';
import { useFilters } from '../shell/location.js';
import { optionsAmong, orAny } from '../ui/filters.js';
import type { Scope } from './charts.js';
import { agentNameOf, type Trace } from './trace.js';

const MOST_AGENTS = 200;

/**
 * The agents in the list, and the busiest of the span. Ranking thousands of agents takes long and would hold up the
 * charts, so it waits until someone turns to this choice, or the list does not name the one that is chosen.
 */
export function AgentChoice({ scope, listed }: { scope: Scope; listed: readonly Trace[] | undefined }) {
  const [{ agentId = '' }, change] = useFilters();
  const [isWanted, setWanted] = useState(false);
  const { data } = useApi(
    'getTraceStatistics',
    { query: { ...scope, agentId: undefined, limit: MOST_AGENTS } },
    { enabled: isWanted || (agentId !== '' && listed?.length === 0) },
  );
  const agents = optionsAmong([...(listed ?? []), ...(data?.items ?? [])], (each) => [each.agentId, agentNameOf(each)]);
  agents.sort((one, other) => one.label.localeCompare(other.label));
  return (
    <select
      aria-label="Agent"
      value={agentId}
      onChange={({ target }) => change({ agentId: target.value })}
      onPointerEnter={() => setWanted(true)}
      onFocus={() => setWanted(true)}
    >
      {orAny(agents, agentId, 'All agents').map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
