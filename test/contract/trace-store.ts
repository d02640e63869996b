import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';

const DAY = 86_400_000;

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
    ];
    for (const [query, isWanted] of cases) {
      const expected = traces.filter((each) => each.tenantId === 'tenant' && isWanted(each)).toReversed();
      expect((await listAll(store, query)).map(({ at }) => at)).toEqual(expected.map(({ at }) => at));
    }
    expect(await store.list({ tenantId: 'tenant', limit: 1, cursor: 'made-up' })).toBeUndefined();
    await store.close();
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
      Array.from({ length: 40_000 }, (_, n) => trace(n)),
    );
    await store.prune();
    const left = await listAll(store);
    expect(left[0].at).toBe(39_999);
    expect(left.at(-1).at).toBe(40_000 - left.length);
    expect(left.length).toBeGreaterThan(4000);
    expect(left.length).toBeLessThan(maxBytes / 150);
    await store.close();
  });
}
