import { methodNamed } from '../../domain/a2a/methods.js';
import type { Trace, TraceKind } from '../ports/trace-store.js';

/** Callers choose their methods' names, so only the protocol's own may label a metric or name a span. */
export const boundedMethod = ({ kind, method }: Trace): string =>
  method === null ? 'none' : kind !== 'change' && methodNamed(method).inProtocol ? method : 'other';

export class Histogram {
  /** For each bound, the values that are over the one before and not over it; and last, those over all. */
  readonly counts: number[];
  sum = 0;

  constructor(readonly bounds: readonly number[]) {
    this.counts = [...bounds, Infinity].map(() => 0);
  }

  add(value: number): void {
    let index = 0;
    while (value > (this.bounds[index] ?? Infinity)) index++;
    this.counts[index] = (this.counts[index] ?? 0) + 1;
    this.sum += value;
  }
}

const micros = (...milliseconds: number[]) => milliseconds.map((each) => each * 1000);
const GATEWAY_BOUNDS = micros(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 100, 500, 2500, 10_000);
const UPSTREAM_BOUNDS = micros(5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000);

export class KindCounts {
  /** By method, and then by outcome. */
  readonly requests = new Map<string, Map<string, number>>();
  readonly gatewayMicros = new Histogram(GATEWAY_BOUNDS);
  readonly upstreamMicros = new Histogram(UPSTREAM_BOUNDS);
  requestBytes = 0;
  replyBytes = 0;
}

const increment = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);

/** Totals since the start. No key comes from a caller or an editor, so their number is bounded by the code. */
export class CallCounts {
  readonly byKind = new Map<TraceKind, KindCounts>();
  /** By outcome. */
  readonly guardrails = new Map<string, number>();

  add(traces: readonly Trace[]): void {
    for (const trace of traces) {
      let counts = this.byKind.get(trace.kind);
      if (!counts) this.byKind.set(trace.kind, (counts = new KindCounts()));
      const method = boundedMethod(trace);
      let outcomes = counts.requests.get(method);
      if (!outcomes) counts.requests.set(method, (outcomes = new Map<string, number>()));
      increment(outcomes, trace.outcome);

      counts.gatewayMicros.add(trace.gatewayMicros);
      if (trace.upstreamMicros !== null) counts.upstreamMicros.add(trace.upstreamMicros);
      counts.requestBytes += trace.requestBytes;
      counts.replyBytes += trace.replyBytes;
      if (trace.guardrails) for (const { outcome } of trace.guardrails) increment(this.guardrails, outcome);
    }
  }
}
