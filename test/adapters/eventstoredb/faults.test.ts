import { status } from '@grpc/grpc-js';
import { describe, expect, test } from 'vitest';
import { esdbError } from '../../support/esdb-double.js';
import { bed, doubleFor, event, oursIn, read, storeAt, write } from './bed.js';

const CALLS = [
  ['an append', (store) => write(store, event('new', 1))],
  ['a read of a stream', (store) => read(store, 'a')],
  ['a read of the log', (store) => store.readAll(undefined, 5)],
  ['a read of the head', (store) => store.head()],
];
const PATIENTLY = { timeout: 20_000 };

describe.each(CALLS)('%s', (_, call) => {
  test('is given up and cancelled when the server is silent', async () => {
    const { double, store } = await bed({ timeoutMs: 1000 });
    double.isSilent = true;
    await expect(call(store)).rejects.toThrow('EventStoreDB did not answer in time');
    await expect.poll(() => double.calls, PATIENTLY).toMatchObject([{ isCancelled: true }]);
  });

  test('fails while the server is down, and works when it is back', async () => {
    const { double, store } = await bed();
    await write(store, event('a', 1));
    await double.stop();
    await expect(call(store)).rejects.toThrow('EventStoreDB cannot be reached');
    await double.start();
    await expect.poll(() => call(store), PATIENTLY).toBeTruthy();
  });

  test('goes to the leader', async () => {
    const [follower, leader] = [await doubleFor(), await doubleFor()];
    follower.leader = leader;
    await call(storeAt(follower.url));
    expect([follower.calls, leader.calls]).toMatchObject([[{ requiresLeader: true }], [{ requiresLeader: true }]]);
  });

  test('is tried twice at most', async () => {
    const { double, store } = await bed();
    double.failures = Array(3).fill(esdbError(status.CANCELLED));
    await expect(call(store)).rejects.toThrow('broke off');
    expect(double.calls).toHaveLength(2);
  });

  test('fails when the store is closed, and never looks complete', async () => {
    const { double, store } = await bed();
    double.isSilent = true;
    const failing = expect(call(store)).rejects.toThrow('is closed');
    await expect.poll(() => double.calls, PATIENTLY).toHaveLength(1);
    await store.close();
    await failing;
    await expect(call(store)).rejects.toThrow('is closed');
  });
});

test('a read that stalls part of the way fails', async () => {
  const { double, store } = await bed({ timeoutMs: 1000 });
  await store.commit('a', 0, [event('a', 1), event('a', 2)], []);
  double.stallAfter = 1;
  await expect(read(store, 'a')).rejects.toThrow('did not answer in time');
});

test('an append whose answer broke off is repeated, and stored once', async () => {
  const { double, store } = await bed();
  double.loseNextAnswer('broken');
  expect(await write(store, event('a', 1))).toBe('committed');
  expect([double.calls.length, oursIn(double).length]).toEqual([2, 1]);
});

test('an append whose answer never comes is rejected, and the stream shows that it landed', async () => {
  const { double, store } = await bed({ timeoutMs: 1000 });
  const written = event('a', 1);
  double.loseNextAnswer('silent');
  await expect(write(store, written)).rejects.toThrow('did not answer in time');
  expect(await read(store, 'a')).toEqual([written]);
});

test('many appends under way when the server goes all fail, and nothing is thrown beside them', async () => {
  const { double, store } = await bed();
  double.isSilent = true;
  const large = Array.from({ length: 60 }, (_, n) => write(store, event(`s${n}`, 1, 'x'.repeat(200_000))));
  const outcomes = Promise.allSettled(large);
  await expect.poll(() => double.calls.length, PATIENTLY).toBeGreaterThan(0);
  await double.stop();
  expect(new Set((await outcomes).map((outcome) => outcome.status))).toEqual(new Set(['rejected']));
});

test.each([
  [status.PERMISSION_DENIED, { exception: 'access-denied' }, 'denied access'],
  [status.FAILED_PRECONDITION, { exception: 'stream-deleted', 'stream-name': 'gatehouse-a' }, 'streams deleted'],
  [status.ABORTED, {}, 'did not answer in time'],
  [status.INTERNAL, {}, 'See its log'],
])("error %i %j is explained without the server's own text", async (code, trailers, explanation) => {
  const { double, store } = await bed();
  for (const [, call] of CALLS) {
    double.failures = [esdbError(code, trailers, 'MARKER')];
    const error = await call(store).catch((thrown) => thrown);
    expect(error.message).toContain(explanation);
    expect(error.message).not.toContain('MARKER');
  }
});

test('a cluster is asked for its leader, and again once it is back', async () => {
  const [follower, leader] = [await doubleFor(), await doubleFor()];
  follower.leader = leader;
  const store = storeAt(`${follower.url.replace('esdb', 'esdb+discover')}&maxDiscoverAttempts=1`);
  await write(store, event('a', 1));
  expect([follower.calls.length, oursIn(leader).length]).toEqual([0, 1]);

  await Promise.all([follower.stop(), leader.stop()]);
  await Promise.all(CALLS.map(([, call]) => expect(call(store)).rejects.toThrow('cannot be reached')));
  await Promise.all([follower.start(), leader.start()]);
  await expect.poll(() => write(store, event('a', 2)), PATIENTLY).toBe('committed');
});
