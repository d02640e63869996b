import { expect, test } from 'vitest';
import { MINUTE_MS as MINUTE } from '../../../src/application/ports/trace-store.js';
import { trace } from '../../../src/infrastructure/testing/contracts/samples.js';
import {
  appendAll,
  DAY_MS as DAY,
  listAll,
  statisticsOf,
} from '../../../src/infrastructure/testing/contracts/trace-reading.js';

export const RETENTION = { retentionMs: 30 * DAY, maxBytes: 2 ** 31, now: () => 0 };

/** What the SQL store does beyond the contract. `place` gives an empty one's `open(retention)`, which may be called again. */
export function traceKeeping(place) {
  const open = async (more = {}) => (await place())({ ...RETENTION, ...more });

  test('traces and their statistics outlast a restart', async () => {
    const reopen = await place();
    const traces = [trace(1), trace(2, { tokenIssuedBy: 'admin' })];
    const first = await reopen(RETENTION);
    await appendAll(first, [traces[0]]);
    await first.close();
    const second = await reopen(RETENTION);
    await appendAll(second, [traces[1]]);
    expect(await listAll(second)).toEqual(traces.toReversed());
    expect(await listAll(second, { taskId: traces[0].taskId })).toHaveLength(2);
    expect(await statisticsOf(second)).toMatchObject([{ calls: 2 }]);
    await second.close();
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
