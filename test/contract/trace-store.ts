import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';

const [MINUTE, DAY] = [60_000, 86_400_000];

export const trace = (at, fields = {}) => ({
  traceId: randomBytes(16).toString('hex'),
  spanId: randomBytes(8).toString('hex'),
  parentSpanId: null,
  at,
  kind: 'call',
  guardrails: null,
  tenantId: 'tenant',
  folderKey: 'folder',
  agentId: 'agent',
  agentRevision: 3,
  callerId: 'caller',
  tokenId: 'token',
  tokenIssuedBy: null,
  method: 'message/send',
  version: '0.3',
  taskId: 'task "\\\0\n é𝄞 \ud800',
  contextId: null,
  status: 200,
  outcome: 'OK',
  detail: null,
  gatewayMicros: 40,
  upstreamMicros: 900,
  requestBytes: 200,
  replyBytes: 5e9,
  credential: 'headers',
  ...fields,
});

async function appendAll(store, traces) {
  const appends = [];
  for (let from = 0; from < traces.length; from += 50) appends.push(store.append(traces.slice(from, from + 50)));
  store.flush();
  await Promise.all(appends);
}

async function listAll(store, query = {}) {
  const items = [];
  let cursor;
  do {
    const page = await store.list({ tenantId: 'tenant', limit: 700, ...query, cursor });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}

const statisticsOf = (store, query = {}) =>
  store.statistics({ tenantId: 'tenant', from: 0, to: 60 * DAY, per: 'agent', offset: 0, limit: 1000, ...query });

/** What every TraceStore must do. `place` gives an empty one's `open(retention)`, which may be called again. */
export function traceStoreContract(place) {
  const RETENTION = { retentionMs: 30 * DAY, maxBytes: 2 ** 31, now: () => 0 };
  const open = async (more = {}) => (await place())({ ...RETENTION, ...more });

  test('traces come back whole after a restart, newest first', async () => {
    const reopen = await place();
    const traces = [trace(1), trace(2, { folderKey: null, agentId: null, tokenIssuedBy: 'admin', detail: 'why' })];
    const first = await reopen(RETENTION);
    await appendAll(first, [traces[0]]);
    await first.close();
    const second = await reopen(RETENTION);
    await appendAll(second, [traces[1]]);
    expect(await listAll(second)).toEqual(traces.toReversed());
    expect(await listAll(second, { taskId: traces[0].taskId })).toHaveLength(2);
    await second.close();
  });

  test('each filter finds exactly its traces, page after page, in a store of many blocks', async () => {
    const store = await open();
    const traces = Array.from({ length: 14_000 }, (_, n) =>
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
      }),
    );
    await appendAll(store, traces);

    const { traceId } = traces[5];
    const cases = [
      [{}, () => true],
      [{ folderKeys: ['f0', 'f2', 'unknown'] }, (each) => each.folderKey !== 'f1'],
      [{ folderKeys: [] }, () => false],
      [{ folderKeys: ['f1'], agentId: 'a4' }, (each) => each.agentId === 'a4'],
      [{ callerId: 'c2', agentId: 'a1' }, (each) => each.callerId === 'c2' && each.agentId === 'a1'],
      [{ callerId: 'c2' }, (each) => each.callerId === 'c2'],
      [{ callerId: 'unknown' }, () => false],
      [{ from: 4000, to: 9000 }, (each) => each.at >= 4000 && each.at < 9000],
      [{ traceId }, (each) => each.traceId === traceId],
      [{ traceId: `${'0'.repeat(16)}${traceId.slice(16)}` }, () => false],
      [{ traceId: traces[11].traceId }, () => false],
      [{ callerId: 'c2', folderKeys: ['f0', 'f1'] }, (each) => each.callerId === 'c2' && each.folderKey !== 'f2'],
      [{ agentId: 'a4', folderKeys: ['f0'] }, () => false],
      [{ failed: true }, (each) => each.outcome !== 'OK'],
      [{ failed: false, agentId: 'a2' }, (each) => each.outcome === 'OK' && each.agentId === 'a2'],
      [{ failed: true, outcome: 'OK' }, () => false],
      [{ guardrail: 'cards' }, (each) => each.guardrails?.length],
      [{ guardrail: 'card-number' }, () => false],
      ...[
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
      ].map((query) => [query, (each) => Object.entries(query).every(([name, value]) => each[name] === value)]),
    ];
    for (const [query, isWanted] of cases) {
      const expected = traces.filter((each) => each.tenantId === 'tenant' && isWanted(each)).toReversed();
      expect(
        (await listAll(store, query)).map(({ at }) => at),
        JSON.stringify(query),
      ).toEqual(expected.map(({ at }) => at));
    }
    expect(await store.list({ tenantId: 'tenant', limit: 1, cursor: 'made-up' })).toBeUndefined();
    await store.close();
  });

  test('a search reads little beyond its page, however many traces nearly match', async () => {
    const store = await open();
    // Every block has the agent, the caller, a failure and both methods, but no trace has two of them.
    const apart = [{ agentId: 'quiet' }, { callerId: 'rare' }, { outcome: 'AGENT_ERROR' }, { method: 'SendMessage' }];
    const oldest = trace(0, Object.assign({ contextId: 'busy' }, ...apart));
    const rest = Array.from({ length: 36_000 }, (_, n) => trace(n + 1, { contextId: 'busy', ...apart[n % 4] }));
    await appendAll(store, [oldest, ...rest]);

    for (const query of [
      { agentId: 'quiet', failed: true },
      { agentId: 'quiet', callerId: 'rare' },
      { agentId: 'quiet', method: 'SendMessage' },
      { callerId: 'rare', outcome: 'AGENT_ERROR' },
      { traceId: oldest.traceId },
    ]) {
      expect(await store.list({ tenantId: 'tenant', limit: 5, ...query })).toEqual({
        items: [oldest],
        nextCursor: null,
      });
    }

    // The index has nothing for this pair of filters, so a page gives up, and the next goes on from there.
    const hard = { contextId: 'busy', agentId: 'quiet', failed: true };
    const page = await store.list({ tenantId: 'tenant', limit: 5, ...hard });
    expect(page).toEqual({ items: [], nextCursor: expect.any(String) });
    expect(await listAll(store, hard)).toEqual([oldest]);
    await store.close();
  });

  test('statistics have exact counts, and percentiles within 5%, for each agent and period', async () => {
    const reopen = await place();
    const traces = Array.from({ length: 9000 }, (_, n) =>
      trace((n * 7919) % (5 * MINUTE), {
        tenantId: n % 11 ? 'tenant' : 'other',
        agentId: n % 11 ? `a${Math.floor(Math.sqrt(n % 16))}` : 'theirs',
        folderKey: n % 16 < 4 ? 'f0' : 'f1',
        kind: ['call', 'tool', 'inbound', 'card', 'call', 'change', 'call'][n % 7],
        outcome: n % 5 ? 'OK' : 'AGENT_ERROR',
        upstreamMicros: n % 10 ? 1000 + ((n * n) % 900_000) : null,
      }),
    );
    const first = await reopen(RETENTION);
    await appendAll(first, [...traces.slice(0, 5000), trace(1, { agentId: null })]);
    await first.close();
    const store = await reopen(RETENTION);
    await appendAll(store, traces.slice(5000));

    const counted = traces.filter(({ tenantId, kind }) => tenantId === 'tenant' && !['card', 'change'].includes(kind));
    function expected(of, isWanted) {
      const calls = counted.filter(isWanted);
      const times = calls.flatMap((each) => (each.upstreamMicros === null ? [] : each.upstreamMicros + 40));
      const near = (share) => {
        const exact = times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];
        return expect.toSatisfy((micros) => Math.abs(micros / exact - 1) < 0.05);
      };
      const failures = calls.filter(({ outcome }) => outcome !== 'OK').length;
      return { of, calls: calls.length, failures, p50Micros: near(0.5), p95Micros: near(0.95), p99Micros: near(0.99) };
    }
    const agent = (n, isWanted = Boolean) =>
      expected(
        { agentId: `a${n}`, folderKey: n < 2 ? 'f0' : 'f1' },
        (each) => each.agentId === `a${n}` && isWanted(each),
      );
    const period = (from, minutes, isWanted) =>
      expected({ from }, (each) => each.at >= from && each.at < from + minutes * MINUTE && isWanted(each));

    expect(await statisticsOf(store)).toEqual([3, 2, 1, 0].map((n) => agent(n)));
    expect(await statisticsOf(store, { offset: 1, limit: 2 })).toEqual([agent(2), agent(1)]);
    expect(await statisticsOf(store, { folderKeys: ['f0', 'unknown'] })).toEqual([agent(1), agent(0)]);
    expect(await statisticsOf(store, { agentId: 'a2', from: MINUTE, to: 3 * MINUTE })).toEqual([
      agent(2, ({ at }) => at >= MINUTE && at < 3 * MINUTE),
    ]);
    expect(await statisticsOf(store, { per: 2 })).toEqual([0, 2, 4].map((n) => period(n * MINUTE, 2, () => true)));
    expect(await statisticsOf(store, { per: 1, agentId: 'a1', from: 3 * MINUTE })).toEqual(
      [3, 4].map((n) => period(n * MINUTE, 1, ({ agentId }) => agentId === 'a1')),
    );
    for (const query of [
      { agentId: 'theirs' },
      { agentId: 'unknown' },
      { agentId: 'a1', from: DAY },
      { folderKeys: [] },
      { folderKeys: ['f0'], agentId: 'a3' },
    ])
      expect(await statisticsOf(store, query)).toEqual([]);
    await store.close();
  });

  test('calls that the gateway refused are counted, and not timed', async () => {
    const store = await open();
    await appendAll(store, [trace(1, { outcome: 'TASK_NOT_FOUND', upstreamMicros: null })]);
    expect(await statisticsOf(store)).toMatchObject([{ calls: 1, failures: 1, p50Micros: null, p99Micros: null }]);
    await store.close();
  });

  test('statistics go when their traces do', async () => {
    let now = 0;
    const store = await open({ now: () => now });
    await appendAll(
      store,
      Array.from({ length: 500 }, (_, n) => trace(n * 600)),
    );
    const minutes = async () => (await statisticsOf(store, { per: 1 })).map(({ of }) => of.from / MINUTE);
    expect(await minutes()).toEqual([0, 1, 2, 3, 4]);
    for (const [passed, left] of [
      [2, [2, 3, 4]],
      [5, []],
    ]) {
      now = 30 * DAY + passed * MINUTE;
      await store.prune();
      expect(await minutes()).toEqual(left);
    }
    await store.close();
  });

  test('traces are found after a restart that follows the removal of all others', async () => {
    const reopen = await place();
    for (const at of [0, 1, 31 * DAY]) {
      const store = await reopen({ ...RETENTION, now: () => at });
      await store.prune();
      await appendAll(
        store,
        Array.from({ length: 120 }, () => trace(at)),
      );
      expect(await listAll(store, { agentId: 'agent' })).toHaveLength(at === 1 ? 240 : 120);
      await store.close();
      if (at !== 1) continue;
      const emptying = await reopen({ ...RETENTION, now: () => 31 * DAY });
      await emptying.close();
    }
  });

  test('traces older than the retention go, and no others', async () => {
    let now = 0;
    const store = await open({ now: () => now });
    await appendAll(
      store,
      Array.from({ length: 10_000 }, (_, n) => trace(n)),
    );
    now = 30 * DAY + 6000;
    await store.prune();
    const left = await listAll(store);
    expect([left.length, left.at(-1).at]).toEqual([4000, 6000]);
    await store.close();
  });

  test('the oldest traces go when the store is over its size', async () => {
    const maxBytes = 4e6;
    const store = await open({ maxBytes });
    await appendAll(
      store,
      Array.from({ length: 40_000 }, (_, n) => trace(n * 60)),
    );
    await statisticsOf(store);
    await store.prune();
    const left = await listAll(store);
    expect(left[0].at).toBe(39_999 * 60);
    expect(left.at(-1).at).toBe((40_000 - left.length) * 60);
    const [{ calls }] = await statisticsOf(store);
    expect(calls - left.length).toSatisfy((more) => more >= 0 && more <= 1000);
    expect(left.length).toBeGreaterThan(4000);
    expect(left.length).toBeLessThan(maxBytes / 150);
    await store.close();
  });
}
