import type { TraceRecorder } from './trace-recorder.js';

export interface TraceServices {
  readonly traces: TraceRecorder;
}
