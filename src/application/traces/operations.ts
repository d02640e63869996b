import { listTraces } from './list-traces.js';

export const traceUseCases = { listTraces };
