import { getTraceStatistics } from './get-statistics.js';
import { getTrace } from './get-trace.js';
import { listTraces } from './list-traces.js';

export const traceUseCases = { listTraces, getTraceStatistics, getTrace };
