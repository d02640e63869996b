import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { EsdbEventStore } from '../../../src/adapters/eventstoredb/esdb-event-store.js';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { startEsdbDouble } from '../../support/esdb-double.js';

export async function doubleFor(options = {}) {
  const double = await startEsdbDouble(options);
  onTestFinished(double.stop);
  return double;
}

export function storeAt(url, options = {}, sealed = memoryStore().sealed) {
  const store = new EsdbEventStore(url, sealed, options);
  onTestFinished(() => store.close());
  return store;
}

export async function bed(options = {}) {
  const double = await doubleFor();
  return { double, store: storeAt(double.url, options) };
}

export const event = (stream, revision, text = `{"n":${revision}}`) => ({
  id: randomUUID(),
  stream,
  revision,
  text,
  hash: 'h',
  mac: 'm',
  keyId: 'k',
});

export const write = (store, one) => store.commit(one.stream, one.revision - 1, [one], []);

export async function read(store, stream) {
  const events = [];
  for await (const each of store.readStream(stream, 0)) events.push(each);
  return events;
}

export const oursIn = (double) => double.events.filter(({ stream }) => stream.startsWith('gatehouse-'));
