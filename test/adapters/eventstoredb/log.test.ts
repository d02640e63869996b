import { binaryEvent, EventStoreDBClient, NO_STREAM } from '@eventstore/db-client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_APPEND_BYTES } from '../../../src/adapters/eventstoredb/esdb-event-store.js';
import { bed, doubleFor, event, oursIn, read, storeAt, write } from './bed.js';

const addForeign = (double, count) => {
  for (let revision = 0; revision < count; revision++) double.add({ stream: 'orders-1', revision });
};

describe('what the server holds', () => {
  test('an event is its own text and type, in a stream of ours, with its proof beside it', async () => {
    const { double, store } = await bed();
    const written = event('agents-1', 1, '\ufeff{ "n": 1.0 }');
    const typed = event('agents-1', 2, '{"data":{"type":"Inner"},"type":"AgentRenamed"}');
    await store.commit('agents-1', 0, [written, typed], []);

    const [first, second] = oursIn(double);
    expect(first).toMatchObject({ id: written.id, stream: 'gatehouse-agents-1', data: Buffer.from(written.text) });
    expect(JSON.parse(first.metadata)).toEqual({ format: 1, hash: 'h', mac: 'm', keyId: 'k' });
    expect(second.type).toBe('AgentRenamed');
    expect(await read(store, 'agents-1')).toEqual([written, typed]);
  });

  test.each(['', 'null', 'not JSON', '{"type":7}', '{"type":"$>"}'])('the text %j gets a plain type', async (text) => {
    const { double, store } = await bed();
    await write(store, event('a', 1, text));
    expect(oursIn(double)[0].type).toBe('GatehouseEvent');
    expect((await read(store, 'a'))[0].text).toBe(text);
  });

  test('an event of a newer format is refused', async () => {
    const { double, store } = await bed();
    await write(store, event('a', 1));
    oursIn(double)[0].metadata = Buffer.from('{"format":2}');
    await expect(read(store, 'a')).rejects.toThrow('Event 1 of stream a was written by a newer version of Gatehouse');
    await expect(store.readAll(undefined, 5)).rejects.toThrow('newer version of Gatehouse');
  });

  test('an event that someone else put in one of our streams comes back with no proof', async () => {
    const { double, store } = await bed();
    double.add({ stream: 'gatehouse-a', data: Buffer.from('{"forged":true}') });
    expect(await read(store, 'a')).toMatchObject([{ revision: 1, text: '{"forged":true}', hash: '', mac: '' }]);
  });
});

describe('appends', () => {
  test('values are stored before their event, and no event is stored without them', async () => {
    const double = await doubleFor();
    const store = storeAt(double.url, {}, { put: () => Promise.reject(new Error('The disk is full')) });
    const value = { id: 'v', owner: 'o', bytes: new Uint8Array(1) };
    await expect(store.commit('a', 0, [event('a', 1)], [value])).rejects.toThrow('The disk is full');
    expect(double.calls).toEqual([]);
  });

  test('an append that repeats only part of an earlier one is a conflict', async () => {
    const { store } = await bed();
    const first = event('a', 1);
    await write(store, first);
    expect(await store.commit('a', 0, [first, event('a', 2)], [])).toBe('conflict');
    expect(await read(store, 'a')).toEqual([first]);
  });

  test('the largest append fits a default server, and a larger one stores nothing anywhere', async () => {
    const [double, put] = [await doubleFor(), []];
    const store = storeAt(double.url, {}, { put: async (values) => void put.push(...values) });
    const tooLarge = event('a', 1, 'é'.repeat(MAX_APPEND_BYTES / 2));
    await expect(store.commit('a', 0, [tooLarge], [{ id: 'v' }])).rejects.toThrow('holds at most 1000000 bytes');
    expect([...double.calls, ...put]).toEqual([]);
    expect(await write(store, event('a', 1, 'x'.repeat(MAX_APPEND_BYTES - 100)))).toBe('committed');
  });

  test('a server with a lower limit is named as the cause', async () => {
    const { double, store } = await bed();
    double.maxAppendSize = 10;
    await expect(write(store, event('a', 1))).rejects.toThrow('Set its MaxAppendSize');
  });

  test('the stock client takes batchAppend where it is offered, and the adapter never does', async () => {
    const { double, store } = await bed();
    const stock = EventStoreDBClient.connectionString(double.url);
    onTestFinished(stock.dispose);
    const append = (data) =>
      stock.appendToStream('other', binaryEvent({ type: 'T', data }), { expectedRevision: NO_STREAM });
    await expect(append(Buffer.alloc(2 ** 20))).rejects.toMatchObject({ type: 'maximum-append-size-exceeded' });
    await expect(append(Buffer.alloc(1))).resolves.toMatchObject({ nextExpectedRevision: 0n });
    await expect(append(Buffer.alloc(1))).rejects.toMatchObject({ type: 'wrong-expected-version', actualVersion: 0n });

    await write(store, event('a', 1));
    expect(double.calls.map(({ method }) => method)).toEqual(['batchAppend', 'append']);
  });
});

describe('the whole log', () => {
  test('a position is exact, however large', async () => {
    const { double, store } = await bed();
    await write(store, event('a', 1));
    const position = (oursIn(double)[0].position |= 1n);
    expect(BigInt(Number(position))).not.toBe(position);
    expect(await store.head()).toBe(`C:${position}/P:${position}`);
  });

  test.each(['17', '', 'C:1/P:', 'C:-1/P:-1', `C:${'9'.repeat(20)}/P:1`])('%j is no position', async (position) => {
    const { store } = await bed();
    await expect(store.readAll(position, 5)).rejects.toThrow('given out by another kind of store');
  });

  test("pages are full, and the head is ours, among other applications' events", async () => {
    const { double, store } = await bed();
    const written = [1, 2, 3, 4, 5].map((revision) => event('a', revision));
    for (const each of written) {
      await write(store, each);
      addForeign(double, [0, 7, 8, 3000, 2500][each.revision - 1]);
    }
    double.add({ stream: '$$gatehouse-a', type: '$metadata' });

    const head = await storeAt(double.url).head();
    const first = await store.readAll(undefined, 3);
    const second = await store.readAll(first.at(-1).position, 3);
    expect([first, second].map((page) => page.map((entry) => entry.event))).toEqual([
      written.slice(0, 3),
      written.slice(3),
    ]);
    expect([second.at(-1).position, await store.head()]).toEqual([head, head]);
  });

  test.each([
    ['the head', 0, (store) => store.head()],
    ['the head', 1, (store) => store.head()],
    ['a read', 0, (store) => store.readAll(undefined, 10)],
    ['a read', 1, (store) => store.readAll(undefined, 10)],
  ])('once %s has crossed the events after our %i, nothing crosses them again', async (_, count, cross) => {
    const { double, store } = await bed();
    if (count > 0) await write(store, event('a', 1));
    const head = await store.head();
    addForeign(double, 3000);
    await cross(store);

    addForeign(double, 3);
    double.recordsSent = 0;
    expect(await store.head()).toBe(head);
    expect(await store.readAll(head, 10)).toEqual([]);
    const next = event('b', 1);
    await write(storeAt(double.url), next);
    expect(await store.readAll(head, 10)).toEqual([{ event: next, position: await store.head() }]);
    expect(double.recordsSent).toBeLessThan(50);
  });
});
