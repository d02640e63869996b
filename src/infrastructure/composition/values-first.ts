import type { EventStore } from '../../application/ports/event-store.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';

/** For a pair of stores that share no transaction. A value whose event then fails stays until its owner is removed. */
export const valuesFirst = (events: EventStore, sealed: SealedStore): EventStore => ({
  async commit(stream, expected, added, values) {
    if (values.length > 0) await sealed.put(values);
    return events.commit(stream, expected, added, []);
  },
  load: events.load?.bind(events),
  readStream: (...range) => events.readStream(...range),
  head: () => events.head(),
  readAll: (...range) => events.readAll(...range),
});
