import { expect, test, vi } from 'vitest';
import { TraceRecorder } from '../../../src/application/traces/trace-recorder.js';

test('while the store is stalled the queue is bounded and drops are counted; afterwards it takes traces again', async () => {
  let [stored, resume] = [0, undefined];
  const stall = new Promise((resolve) => (resume = resolve));
  const recorder = new TraceRecorder({ append: (batch) => stall.then(() => (stored += batch.length)) }, {});

  const offered = 500_000;
  for (let count = 0; count < offered; count++) recorder.record({});
  resume();
  await recorder.flush();
  expect(stored).toBeLessThan(offered / 2);
  expect(recorder.dropped).toBe(offered - stored);

  recorder.record({});
  await recorder.flush();
  expect(recorder.dropped).toBe(offered - (stored - 1));
});

test.each([
  ['rejects', () => Promise.reject(new Error('disk full'))],
  ['throws', () => JSON.parse('')],
])('traces are counted as dropped, with one warning, while the store %s', async (_, append) => {
  const log = { warn: vi.fn() };
  const recorder = new TraceRecorder({ append }, log);
  for (let count = 0; count < 3; count++) {
    recorder.record({});
    await recorder.flush();
  }
  expect(recorder.dropped).toBe(3);
  expect(log.warn).toHaveBeenCalledOnce();
});

test('a lone trace is stored without anyone asking for it', async () => {
  const batch = await new Promise((append) => new TraceRecorder({ append }, {}).record({ traceId: 'lone' }));
  expect(batch).toEqual([{ traceId: 'lone' }]);
});
