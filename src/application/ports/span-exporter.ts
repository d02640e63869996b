import type { Trace } from './trace-store.js';

/** A trace as it is made. Whether its caller sampled it matters to an export, and is not stored. */
export interface RecordedTrace extends Trace {
  readonly sampled: boolean | undefined;
}

export interface SpanExporter {
  /** Returns at once. What it has no room for, it drops and counts. */
  offer(traces: readonly RecordedTrace[]): void;
  readonly exported: number;
  readonly dropped: number;
}
