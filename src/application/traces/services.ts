import type { Metrics } from '../ports/metrics.js';
import type { TraceRecorder } from './trace-recorder.js';

/** What it takes to learn what became of calls, and why. */
export interface TraceServices {
  readonly traces: TraceRecorder;
  readonly metrics: Metrics;
}
