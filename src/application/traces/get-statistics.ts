import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { invalidInput } from '../../domain/failure.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import { fail, fromStore, instantOf, timeOf } from '../effects.js';
import { MINUTE_MS, type Statistics } from '../ports/trace-store.js';
import type { Services } from '../services.js';
import { UNKNOWN_CURSOR, type UseCase } from '../use-case.js';
import { readableScope, type ScopeNeeds } from './readable.js';
import { millisecondsOf, namesOf, type NameNeeds } from './trace-views.js';

const MINUTES = { agent: 1, minute: 1, hour: 60, day: 24 * 60 };
/** How far back each looks, unless it is told. */
const DEFAULT_MINUTES = { agent: 24 * 60, minute: 60, hour: 24 * 60, day: 30 * 24 * 60 };
/** Minutes are 32-bit numbers in the store, and no trace is older than the epoch or newer than this. */
const [EARLIEST, LATEST] = [0, Date.UTC(6000, 0)];

function statisticsView(services: Pick<Services, NameNeeds>, { of, calls, failures, ...times }: Statistics) {
  return {
    ...('from' in of ? { at: instantOf(of.from) } : { ...of, ...namesOf(services, of) }),
    calls,
    failures,
    errorRate: failures / calls,
    p50Ms: millisecondsOf(times.p50Micros),
    p95Ms: millisecondsOf(times.p95Micros),
    p99Ms: millisecondsOf(times.p99Micros),
  };
}

export const getTraceStatistics: UseCase<'getTraceStatistics', 'traces' | 'now' | NameNeeds | ScopeNeeds> =
  (services) =>
  (caller, { query }) => {
    const { by = 'agent', limit = DEFAULT_PAGE_SIZE, cursor } = query;
    // A cursor carries the end of its first page's range, or a range that follows the clock would shift between pages.
    const [, skipped = '0', firstEnd] = /^(\d{1,9})\.(\d{1,15})$/.exec(cursor ?? '') ?? [];
    const [offset, step] = [Number(skipped), MINUTES[by] * MINUTE_MS];
    const whole = (time: number, round: (steps: number) => number) =>
      round(Math.min(Math.max(time, EARLIEST), LATEST) / step) * step;
    const to = whole(timeOf(query.to) ?? Number(firstEnd ?? services.now() + 1), Math.ceil);
    const from = whole(timeOf(query.from) ?? to - DEFAULT_MINUTES[by] * MINUTE_MS, Math.floor);

    return pipe(
      readableScope(services, caller, query),
      TE.flatMap((scope) => {
        if (cursor !== undefined && firstEnd === undefined) return fail(UNKNOWN_CURSOR);
        if (from > to) return fail(invalidInput('from must not be later than to, which by default is now'));
        const per = by === 'agent' ? by : MINUTES[by];
        return fromStore(() => services.traces.statistics({ ...scope, from, to, per, offset, limit: limit + 1 }));
      }),
      TE.map((entries) => ({
        from: instantOf(from),
        to: instantOf(to),
        items: entries.slice(0, limit).map((entry) => statisticsView(services, entry)),
        nextCursor: entries.length > limit ? `${offset + limit}.${to}` : null,
      })),
    );
  };
