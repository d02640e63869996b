import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { TraceId } from '../../../application/api/trace-routes.js';
import { usePaged } from '../api/hooks.js';
import { useAccess, useFolder } from '../shell/access.js';
import { useFilters } from '../shell/location.js';
import { Button } from '../ui/button.js';
import { Checkbox, optionsOf, Segments } from '../ui/choices.js';
import { Filters, optionsAmong, SPAN, type Filter } from '../ui/filters.js';
import { instantIn } from '../ui/instant-field.js';
import { Page } from '../ui/page.js';
import { SearchBox, useSearch } from '../ui/search.js';
import { AgentChoice } from './agent-choice.js';
import { Charts } from './charts.js';
import { RANGES } from './periods.js';
import { TraceTable } from './trace-table.js';
import { KINDS, type Trace } from './trace.js';
import './traces.css';

const DEFAULT_RANGE = '24h';

const filtersAmong = (traces: readonly Trace[] | undefined): Filter[] => [
  ...SPAN,
  { name: 'callerId', label: 'Caller', options: optionsAmong(traces, (each) => [each.callerId, each.callerName]) },
  { name: 'kind', label: 'Kind', options: optionsOf(KINDS) },
  { name: 'outcome', label: 'Outcome', example: 'GUARDRAIL_BLOCKED' },
  { name: 'method', label: 'Method', example: 'SendMessage' },
  { name: 'guardrail', label: 'Guardrail' },
  { name: 'contextId', label: 'Context id' },
];

export function TracesPage() {
  const [{ holdsInTenant }, folder, search, client] = [useAccess(), useFolder(), useSearch(), useQueryClient()];
  const [{ range = DEFAULT_RANGE, everywhere, failed, agentId, ...chosen }, change] = useFilters();
  const [now, setNow] = useState(Date.now);
  const [from, to] = [instantIn(chosen.from), instantIn(chosen.to)];
  const rangeStart = (to === undefined ? now : Date.parse(to)) - (RANGES[range] ?? RANGES[DEFAULT_RANGE] ?? 0);
  const folderKey = everywhere ? undefined : folder.key;
  const scope = { folderKey, agentId, from: from ?? new Date(rangeStart).toISOString(), to };

  const { callerId, outcome, method, guardrail, contextId } = chosen;
  const kind = chosen.kind as Trace['kind'] | undefined;
  const narrowing = { callerId, kind, outcome, method, guardrail, contextId, failed: failed ? true : undefined };
  // An id is looked for whatever the filters say. A task's may look like a trace's.
  const id = search.value.trim();
  const byTrace = usePaged('listTraces', { query: { traceId: id } }, { enabled: TraceId.is(id) });
  const others = usePaged('listTraces', { query: id ? { taskId: id } : { ...scope, ...narrowing } });
  const traces = TraceId.is(id) && others.query.data?.items.length === 0 ? byTrace : others;
  const isNarrowed = Object.values(narrowing).some(Boolean);

  const refresh = () => {
    setNow(Date.now);
    void client.invalidateQueries();
  };
  return (
    <Page
      title="Traces"
      description="Every authenticated call, refused ones too. No trace holds a message's text."
      actions={
        <>
          <SearchBox label="Find a trace or task by id" {...search} />
          <Button icon="refresh" onClick={refresh}>
            Refresh
          </Button>
        </>
      }
    >
      {id === '' && (
        <>
          <div className="row trace-filters">
            <Segments
              label="Time"
              options={Object.keys(RANGES).map((value) => ({ value, label: value.replace(/\d+/, '$& ') }))}
              value={(from ?? to) ? '' : range}
              onChange={(range) => change({ range, from: '', to: '' })}
            />
            <AgentChoice scope={scope} listed={traces.query.data?.items} />
            <Filters filters={filtersAmong(traces.query.data?.items)} />
            <Checkbox
              label="Only failures"
              value={Boolean(failed)}
              onChange={(on) => change({ failed: on ? '1' : '' })}
            />
            {holdsInTenant('Traces.View') && (
              <Checkbox
                label="All folders"
                value={!folderKey}
                onChange={(on) => change({ everywhere: on ? '1' : '' })}
              />
            )}
          </div>
          {!traces.query.error && <Charts scope={scope} now={now} />}
          {isNarrowed && (
            <small>The charts follow the time and the agent. The other filters narrow only the list.</small>
          )}
        </>
      )}
      <TraceTable paged={traces} search={id} />
    </Page>
  );
}
