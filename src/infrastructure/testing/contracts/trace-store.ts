import type { Trace, TraceStore } from '../../../application/ports/trace-store.js';
import { trace } from './samples.js';
import { same, testsOf, times, type Open, type Test } from './suite.js';
import { appendAll, listAll, pageOf, type Filter } from './trace-reading.js';
import { traceStatisticsContract } from './trace-statistics.js';

type Case = [Filter, (trace: Trace) => boolean];

const varied = (n: number) =>
  trace(n, {
    tenantId: n % 11 ? 'tenant' : 'other',
    folderKey: `f${n % 3}`,
    agentId: `a${n % 6}`,
    callerId: `c${n % 7}`,
    kind: n % 13 ? 'call' : 'tool',
    method: ['message/send', 'SendMessage', 'message/send', 'tasks/get', null][n % 5],
    outcome: n % 17 ? 'OK' : ['AGENT_ERROR', 'TASK_NOT_FOUND'][n % 2],
    guardrails: [[{ name: 'cards', outcome: 'logged', found: ['card-number'] }], []][n % 19] ?? null,
    taskId: `task ${n >> 1}`,
    contextId: n % 4 ? `context ${n % 400}` : null,
  });

const byFields = (filter: Filter): Case => [
  filter,
  (each) => Object.entries(filter).every(([name, value]) => each[name as keyof Trace] === value),
];

const casesFor = (ownId = '', strangersId = ''): Case[] => [
  [{ folderKeys: ['f0', 'f2', 'unknown'] }, (each) => each.folderKey !== 'f1'],
  [{ folderKeys: [] }, () => false],
  [{ folderKeys: ['f1'], agentId: 'a4' }, (each) => each.agentId === 'a4'],
  [{ from: 4000, to: 9000 }, (each) => each.at >= 4000 && each.at < 9000],
  [{ callerId: 'c2', folderKeys: ['f0', 'f1'] }, (each) => each.callerId === 'c2' && each.folderKey !== 'f2'],
  [{ agentId: 'a4', folderKeys: ['f0'] }, () => false],
  [{ failed: true }, (each) => each.outcome !== 'OK'],
  [{ failed: false, agentId: 'a2' }, (each) => each.outcome === 'OK' && each.agentId === 'a2'],
  [{ failed: true, outcome: 'OK' }, () => false],
  [{ guardrail: 'cards' }, (each) => Boolean(each.guardrails?.length)],
  [{ guardrail: 'card-number' }, () => false],
  ...[
    {},
    { callerId: 'c2', agentId: 'a1' },
    { callerId: 'c2' },
    { callerId: 'unknown' },
    { traceId: ownId },
    { traceId: `${'0'.repeat(16)}${ownId.slice(16)}` },
    { traceId: strangersId },
    { kind: 'call', agentId: 'a3' },
    { kind: 'tool' },
    { method: 'SendMessage' },
    { method: 'tasks/get', callerId: 'c1' },
    { outcome: 'OK', callerId: 'c1', agentId: 'a5' },
    { outcome: 'AGENT_ERROR', method: 'message/send', kind: 'call' },
    { taskId: 'task 4001' },
    { contextId: 'context 7' },
    { contextId: 'context 7', outcome: 'TASK_NOT_FOUND' },
    { contextId: 'task 4001' },
  ].map(byFields),
];

/** What every TraceStore must do. The traces are of 1970, so the store must be set to keep those. */
export function traceStoreContract(test: Test, open: Open<TraceStore>): void {
  const it = testsOf(test, open);

  it('traces come back whole, newest first', async (store) => {
    const traces = [trace(1), trace(2, { folderKey: null, agentId: null, tokenIssuedBy: 'admin', detail: 'why' })];
    for (const each of traces) await appendAll(store, [each]);
    same(await listAll(store), traces.toReversed());
    same(await listAll(store, { taskId: traces[0]?.taskId }), traces.toReversed());
  });

  it('each filter finds exactly its traces, page after page', async (store) => {
    const traces = times(14_000, varied);
    await appendAll(store, traces);
    const timesOf = (some: Trace[]) => some.map(({ at }) => at);
    for (const [filter, isWanted] of casesFor(traces[5]?.traceId, traces[11]?.traceId)) {
      const expected = traces.filter((each) => each.tenantId === 'tenant' && isWanted(each)).toReversed();
      same(timesOf(await listAll(store, filter)), timesOf(expected), filter);
    }
    same(await pageOf(store, { cursor: 'made-up' }), undefined);
  });

  traceStatisticsContract(test, open);
}
