import type { ItemOf, ReplyOf } from '../api/client.js';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

export const STEPS = { minute: MINUTE, hour: HOUR, day: DAY };
export type Step = keyof typeof STEPS;

export const RANGES: Partial<Record<string, number>> = { '1h': HOUR, '24h': DAY, '7d': 7 * DAY, '30d': 30 * DAY };

/** However long a span someone asks for, a chart has more only if they had calls. */
const MOST_PERIODS = 200;

export const stepFor = (spanMs: number): Step =>
  (['minute', 'hour'] as const).find((step) => spanMs / STEPS[step] < MOST_PERIODS - 1) ?? 'day';

export type Statistics = ItemOf<'getTraceStatistics'>;

export interface Period {
  readonly from: number;
  readonly to: number;
  /** Undefined if it had no calls. */
  readonly statistics: Statistics | undefined;
}

/** The gateway leaves out the periods that had no calls, which a chart must show. */
export function periodsIn({ from, to, items }: ReplyOf<'getTraceStatistics'>, step: Step): Period[] {
  const [length, end] = [STEPS[step], Date.parse(to)];
  const byStart = new Map(items.map((item) => [Date.parse(item.at ?? ''), item]));
  const [firstCall = end, lastCall = 0] = [[...byStart.keys()][0], [...byStart.keys()].at(-1)];
  const start = Math.max(Date.parse(from), Math.min(firstCall, end - MOST_PERIODS * length));
  const count = Math.max(Math.min((end - start) / length, MOST_PERIODS), (lastCall - start) / length + 1);
  return Array.from({ length: count }, (_, index) => {
    const at = start + index * length;
    return { from: at, to: at + length, statistics: byStart.get(at) };
  });
}

const FORMATS = {
  minute: new Intl.DateTimeFormat(undefined, { timeStyle: 'short' }),
  hour: new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', hour: 'numeric', minute: '2-digit' }),
  // The gateway's days are those of UTC.
  day: new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' }),
};

export const nameOf = ({ from }: Period, step: Step): string => FORMATS[step].format(from);
