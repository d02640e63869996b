import { expect, test, vi } from 'vitest';
import { TraceRecorder } from '../../../src/application/traces/trace-recorder.js';
import { trace } from '../../../src/infrastructure/testing/contracts/samples.js';

test('while the store is stalled the queue is bounded and drops are counted; afterwards it takes traces again', async () => {
  let [stored, resume] = [0, undefined];
  const stall = new Promise((resolve) => (resume = resolve));
  const recorder = new TraceRecorder({ append: (batch) => stall.then(() => (stored += batch.length)) }, {});

  const [offered, one] = [500_000, trace(0)];
  for (let count = 0; count < offered; count++) recorder.record(one);
  resume();
  await recorder.flush();
  expect(stored).toBeLessThan(offered / 2);
  expect(recorder.dropped).toBe(offered - stored);
  expect(recorder.counts().byKind.get('call').requests.get('message/send').get('OK')).toBe(offered);

  recorder.record(trace(0));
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
    recorder.record(trace(0));
    await recorder.flush();
  }
  expect(recorder.dropped).toBe(3);
  expect(log.warn).toHaveBeenCalledOnce();
});

test('a lone trace is stored without anyone asking for it', async () => {
  const lone = trace(0);
  const batch = await new Promise((append) => new TraceRecorder({ append }, {}).record(lone));
  expect(batch).toEqual([lone]);
});
