import type { EventStore, StoredEvent, StoredValue } from '../../application/ports/event-store.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';

/** The log and its values in this process's memory, for tests and for embedders who keep nothing. */
export function memoryStore(): { readonly events: EventStore; readonly sealed: SealedStore } {
  const log: StoredEvent[] = [];
  const streams = new Map<string, StoredEvent[]>();
  const values = new Map<string, StoredValue>();
  const slots = new Map<string, Uint8Array>();

  const events: EventStore = {
    commit(name, expected, added, addedValues) {
      const stream = streams.get(name) ?? [];
      if (stream.length !== expected) return Promise.resolve('conflict');
      streams.set(name, stream);
      stream.push(...added);
      log.push(...added);
      for (const value of addedValues) values.set(value.id, value);
      return Promise.resolve('committed');
    },
    async *readStream(name, after, limit = Infinity) {
      yield* await Promise.resolve(streams.get(name)?.slice(after, after + limit) ?? []);
    },
    head: () => Promise.resolve(log.length === 0 ? undefined : String(log.length)),
    readAll(after, limit) {
      const start = Number(after ?? 0);
      const page = log.slice(start, start + limit);
      return Promise.resolve(page.map((event, index) => ({ position: String(start + index + 1), event })));
    },
  };

  const sealed: SealedStore = {
    read: (ids) => Promise.resolve(ids.flatMap((id) => values.get(id) ?? [])),
    put(added) {
      const clashes = added.some(({ id, bytes }) => Buffer.compare(values.get(id)?.bytes ?? bytes, bytes) !== 0);
      if (clashes) return Promise.reject(new Error('Another value is stored under the same id'));
      for (const value of added) values.set(value.id, value);
      return Promise.resolve();
    },
    erase(owners) {
      const gone = new Set(owners);
      for (const { id, owner } of values.values()) if (gone.has(owner)) values.delete(id);
      for (const name of gone) slots.delete(name);
      return Promise.resolve();
    },
    readSlot: (name) => Promise.resolve(slots.get(name)),
    swapSlot(name, expected, next) {
      const current = slots.get(name);
      const matches = current && expected ? Buffer.compare(current, expected) === 0 : current === expected;
      if (matches) slots.set(name, next);
      return Promise.resolve(matches ? 'swapped' : 'conflict');
    },
  };

  return { events, sealed };
}
