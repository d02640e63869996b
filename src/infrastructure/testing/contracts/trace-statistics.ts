import { microsOf, MINUTE_MS, type Trace, type TraceStore } from '../../../application/ports/trace-store.js';
import { trace } from './samples.js';
import { same, testsOf, times, type Open, type Test } from './suite.js';
import { appendAll, DAY_MS, statisticsOf } from './trace-reading.js';

const PERCENTILES = ['p50Micros', 'p95Micros', 'p99Micros'] as const;
const SHARES = { p50Micros: 0.5, p95Micros: 0.95, p99Micros: 0.99 };

const varied = (n: number) =>
  trace((n * 7919) % (5 * MINUTE_MS), {
    tenantId: n % 11 ? 'tenant' : 'other',
    agentId: n % 11 ? `a${Math.floor(Math.sqrt(n % 16))}` : 'theirs',
    folderKey: n % 16 < 4 ? 'f0' : 'f1',
    kind: ['call', 'tool', 'inbound', 'card', 'call', 'change', 'call'][n % 7],
    outcome: n % 5 ? 'OK' : 'AGENT_ERROR',
    upstreamMicros: n % 10 ? 1000 + ((n * n) % 900_000) : null,
  });

/** What one entry is of, and which traces it covers. */
type Group = [of: object, (trace: Trace) => boolean];

const during = (first: number, minutes: number, { at }: Trace) =>
  at >= first * MINUTE_MS && at < (first + minutes) * MINUTE_MS;
const agent = (n: number, first = 0, minutes = 5): Group => [
  { agentId: `a${n}`, folderKey: n < 2 ? 'f0' : 'f1' },
  (each) => each.agentId === `a${n}` && during(first, minutes, each),
];
const period = (first: number, minutes: number, agentId?: string): Group => [
  { from: first * MINUTE_MS },
  (each) => during(first, minutes, each) && (agentId === undefined || each.agentId === agentId),
];

const CASES: [object, Group[]][] = [
  [{}, [agent(3), agent(2), agent(1), agent(0)]],
  [{ offset: 1, limit: 2 }, [agent(2), agent(1)]],
  [{ folderKeys: ['f0', 'unknown'] }, [agent(1), agent(0)]],
  [{ agentId: 'a2', from: MINUTE_MS, to: 3 * MINUTE_MS }, [agent(2, 1, 2)]],
  [{ per: 2 }, [period(0, 2), period(2, 2), period(4, 2)]],
  [{ per: 1, agentId: 'a1', from: 3 * MINUTE_MS }, [period(3, 1, 'a1'), period(4, 1, 'a1')]],
  [{ agentId: 'theirs' }, []],
  [{ agentId: 'unknown' }, []],
  [{ agentId: 'a1', from: DAY_MS }, []],
  [{ folderKeys: [] }, []],
  [{ folderKeys: ['f0'], agentId: 'a3' }, []],
];

export function traceStatisticsContract(test: Test, open: Open<TraceStore>): void {
  const it = testsOf(test, open);

  it('statistics have exact counts, and percentiles within 5%, for each agent and period', async (store) => {
    const traces = times(9000, varied);
    await appendAll(store, [...traces.slice(0, 5000), trace(1, { agentId: null })]);
    await appendAll(store, traces.slice(5000));
    const counted = traces.filter(({ tenantId, kind }) => tenantId === 'tenant' && !['card', 'change'].includes(kind));

    for (const [query, groups] of CASES) {
      const found = await statisticsOf(store, query);
      const expected = groups.map(([of, covers], index) => {
        const calls = counted.filter(covers);
        const sorted = Float64Array.from(calls.filter((each) => each.upstreamMicros !== null).map(microsOf)).sort();
        const percentiles = PERCENTILES.map((name): [string, number] => {
          const exact = sorted[Math.ceil(sorted.length * SHARES[name]) - 1] ?? NaN;
          const given = found[index]?.[name] ?? NaN;
          return [name, Math.abs(given / exact - 1) < 0.05 ? given : exact];
        });
        const failures = calls.filter(({ outcome }) => outcome !== 'OK').length;
        return { of, calls: calls.length, failures, ...Object.fromEntries(percentiles) };
      });
      same(found, expected, query);
    }
  });

  it('calls that the gateway refused are counted, and not timed', async (store) => {
    await appendAll(store, [trace(1, { outcome: 'TASK_NOT_FOUND', upstreamMicros: null })]);
    const untimed = { p50Micros: null, p95Micros: null, p99Micros: null };
    const of = { agentId: 'agent', folderKey: 'folder' };
    same(await statisticsOf(store), [{ of, calls: 1, failures: 1, ...untimed }]);
  });
}
