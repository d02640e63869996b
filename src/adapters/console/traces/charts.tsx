import { useState } from 'react';
import { useApi } from '../api/hooks.js';
import { useFilters } from '../shell/location.js';
import { count, duration, percent } from '../ui/figures.js';
import { Loaded } from '../ui/states.js';
import { Chart, type Axis } from './chart.js';
import { periodsIn, stepFor, type Period, type Statistics } from './periods.js';

export interface Scope {
  readonly folderKey: string | undefined;
  readonly agentId: string | undefined;
  readonly from: string;
  readonly to: string | undefined;
}

const sum = (all: readonly Statistics[], field: 'calls' | 'failures') =>
  all.reduce((total, each) => total + each[field], 0);

function errors(all: readonly Statistics[]): [string, string] {
  const [calls, failures] = [sum(all, 'calls'), sum(all, 'failures')];
  return [count(failures), failures > 0 ? `${percent(failures / calls)} of calls` : ''];
}

/** Percentiles cannot be added up, so of several periods it gives the slowest. */
function latency(all: readonly Statistics[]): [string, string] {
  const [slowest, another] = all.filter(({ p95Ms }) => p95Ms !== null).sort((a, b) => (b.p95Ms ?? 0) - (a.p95Ms ?? 0));
  if (!slowest) return ['–', ''];
  return [duration(slowest.p95Ms ?? 0), another ? 'highest p95' : `p95 · median ${duration(slowest.p50Ms ?? 0)}`];
}

const LEGEND = (
  <span className="legend">
    <i /> p95 <i /> median
  </span>
);

export function Charts({ scope, now }: { scope: Scope; now: number }) {
  const [, change] = useFilters();
  const [index, onPoint] = useState<number>();
  const step = stepFor((scope.to === undefined ? now : Date.parse(scope.to)) - Date.parse(scope.from));
  const query = useApi('getTraceStatistics', { query: { ...scope, by: step, limit: 1000 } });
  function onChoose({ from, to }: Period) {
    onPoint(undefined);
    change({ from: new Date(from).toISOString(), to: new Date(to).toISOString() });
  }
  return (
    <div className="charts">
      <Loaded query={query}>
        {(reply) => {
          const axis: Axis = { periods: periodsIn(reply, step), step, index, onPoint, onChoose };
          return (
            <>
              <Chart
                title="Calls"
                axis={axis}
                series={[({ calls }) => calls]}
                format={count}
                summary={(all) => [count(sum(all, 'calls')), '']}
                legend={`per ${step}`}
              />
              <Chart
                title="Errors"
                axis={axis}
                tone="bad"
                series={[({ failures }) => failures]}
                format={count}
                summary={errors}
                legend={`per ${step}`}
              />
              <Chart
                title="Latency"
                axis={axis}
                tone="info"
                series={[({ p95Ms }) => p95Ms, ({ p50Ms }) => p50Ms]}
                format={duration}
                summary={latency}
                legend={LEGEND}
              />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
