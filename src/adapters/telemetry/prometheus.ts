import { AggregatorRegistry } from 'prom-client';
import type { Services } from '../../application/services.js';
import type { Histogram, KindCounts } from '../../application/traces/call-counts.js';

interface Sample {
  readonly value: number;
  readonly labels: Readonly<Record<string, string | number>>;
  readonly metricName?: string;
}

const family = (type: string) => (name: string, help: string, values: number | readonly Sample[]) => ({
  type,
  name,
  help,
  aggregator: 'sum',
  values: typeof values === 'number' ? [{ value: values, labels: {} }] : values,
});
const [counter, gauge] = [family('counter'), family('gauge')];

function inSeconds(name: string, kind: string, { bounds, counts, sum }: Histogram): Sample[] {
  let total = 0;
  const buckets = counts.map((count, index) => {
    const bound = bounds[index];
    const le = bound === undefined ? '+Inf' : bound / 1e6;
    return { metricName: `${name}_bucket`, labels: { kind, le }, value: (total += count) };
  });
  return [
    ...buckets,
    { metricName: `${name}_sum`, labels: { kind }, value: sum / 1e6 },
    { metricName: `${name}_count`, labels: { kind }, value: total },
  ];
}

function ofRequests({ traces }: Pick<Services, 'traces'>) {
  const { byKind, guardrails } = traces.counts();
  const kinds = [...byKind];
  const perKind = (valueOf: (counts: KindCounts) => number) =>
    kinds.map(([kind, counts]) => ({ labels: { kind }, value: valueOf(counts) }));
  const histogram = (name: string, help: string, field: 'gatewayMicros' | 'upstreamMicros') =>
    family('histogram')(
      name,
      help,
      kinds.flatMap(([kind, counts]) => inSeconds(name, kind, counts[field])),
    );
  const requests = kinds.flatMap(([kind, { requests: byMethod }]) =>
    [...byMethod].flatMap(([method, outcomes]) =>
      [...outcomes].map(([outcome, value]) => ({ labels: { kind, method, outcome }, value })),
    ),
  );
  const results = [...guardrails].map(([outcome, value]) => ({ labels: { outcome }, value }));
  return [
    counter('gatehouse_requests_total', 'Traced requests that have ended.', requests),
    histogram('gatehouse_gateway_duration_seconds', "The gateway's own time for a request.", 'gatewayMicros'),
    histogram('gatehouse_upstream_duration_seconds', 'Time spent waiting for agents.', 'upstreamMicros'),
    counter(
      'gatehouse_request_bytes_total',
      'Bytes of request bodies.',
      perKind((each) => each.requestBytes),
    ),
    counter(
      'gatehouse_reply_bytes_total',
      'Bytes of replies.',
      perKind((each) => each.replyBytes),
    ),
    counter('gatehouse_guardrail_results_total', 'Guardrails that fired or could not run.', results),
  ];
}

/** prom-client's own process metrics keep a timer and an observer running, and promtool rejects some of their names. */
function ofProcess() {
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed } = process.memoryUsage();
  const busySeconds = performance.eventLoopUtilization().active / 1000;
  return [
    counter('process_cpu_seconds_total', 'CPU time of all threads.', (user + system) / 1e6),
    gauge('process_resident_memory_bytes', 'Resident memory.', rss),
    gauge('process_start_time_seconds', 'When the process started, since 1970.', performance.timeOrigin / 1000),
    gauge('nodejs_heap_size_used_bytes', "The main thread's heap in use.", heapUsed),
    counter('nodejs_eventloop_active_seconds_total', 'Time that the main thread was busy.', busySeconds),
  ];
}

/** The totals are kept as plain numbers, since prom-client's own counters would hash their labels for every call. */
export async function prometheusText(services: Pick<Services, 'traces' | 'openCalls' | 'follower'>) {
  const { traces, openCalls, follower } = services;
  const { exported = 0, dropped = 0 } = traces.exporter ?? {};
  const registry = AggregatorRegistry.aggregate([
    [
      ...ofRequests(services),
      gauge('gatehouse_open_calls', 'Calls and streams in progress.', openCalls.size),
      counter('gatehouse_unauthenticated_requests_total', 'Requests with no valid token.', traces.unauthenticated),
      counter('gatehouse_traces_dropped_total', 'Traces that were not stored.', traces.dropped),
      counter('gatehouse_spans_exported_total', 'Spans that the collector accepted.', exported),
      counter('gatehouse_spans_dropped_total', 'Spans that were given up.', dropped),
      gauge('gatehouse_history_problem', '1 while the history has a problem.', follower.problem ? 1 : 0),
      ...ofProcess(),
    ],
  ]);
  return { contentType: registry.contentType, text: await registry.metrics() };
}
