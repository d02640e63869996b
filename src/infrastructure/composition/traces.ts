import { TraceRecorder } from '../../application/traces/trace-recorder.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const TRACE_SERVICES = ['traces'] as const;

export function bindTraces(wiring: Wiring<Parts>): void {
  wiring.bind('traces', ['traceStore', 'log'], ({ traceStore, log }) =>
    wiring.closing(new TraceRecorder(traceStore, log)),
  );
}
