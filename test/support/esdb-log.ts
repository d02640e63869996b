import { randomUUID } from 'node:crypto';

/**
 * The log of the EventStoreDB double, with the server's rules for appends and reads.
 * A test may edit, remove, insert or reorder `events`. A `revision` counts from 0, as the server's does.
 */
export function esdbLog() {
  const events = [];
  // Positions are byte offsets, and can be too large for a JavaScript number.
  let offset = 2n ** 53n + 1n;

  const inStream = (stream) => events.filter((event) => event.stream === stream);

  function add({
    id = randomUUID(),
    type = 'Happened',
    data = Buffer.from('{}'),
    metadata = Buffer.alloc(0),
    ...rest
  }) {
    const event = { revision: 0, contentType: 'application/json', ...rest, id, type, data, metadata, position: offset };
    offset += BigInt(101 + data.length + metadata.length);
    events.push(event);
    return event;
  }

  /** Gives an event that a test has inserted or moved a position that fits its place. */
  function inOrder() {
    let previous = 2n ** 53n;
    for (const event of events) {
      if (!(event.position > previous)) event.position = previous + 1n;
      previous = event.position;
    }
    return events;
  }

  const addSystemEvent = () => add({ stream: '$stats-127.0.0.1:2113', type: '$statsCollected' });
  addSystemEvent();

  return {
    events,
    /** Adds an event as another application would, with no check. */
    add,

    /** `expected` is a revision, -1 for no stream, or 'any'. */
    append(stream, expected, proposed) {
      const known = inStream(stream);
      const current = known.at(-1)?.revision ?? -1;
      if (expected === 'any' || expected === current) {
        const added = proposed.map((event, index) => add({ ...event, stream, revision: current + 1 + index }));
        if (events.length % 3 === 0) addSystemEvent();
        return { current: current + added.length, position: added.at(-1)?.position ?? offset };
      }
      // An append that is there already, whole and at the same place, succeeds again.
      const earlier = known.filter(({ revision }) => revision > expected).slice(0, proposed.length);
      const isRepeat = proposed.length > 0 && proposed.every(({ id }, index) => earlier[index]?.id === id);
      return isRepeat ? { current: earlier.at(-1).revision, position: earlier.at(-1).position } : { current };
    },

    /** Both ways it begins with the revision itself. Undefined for a stream that does not exist. */
    readStream(stream, from, isForwards) {
      const known = inStream(stream);
      if (known.length === 0) return undefined;
      return isForwards
        ? known.filter(({ revision }) => revision >= from)
        : known.filter(({ revision }) => revision <= from).reverse();
    },

    /** A position is where a record starts, so only a forward read includes that record. */
    readAll: (from, isForwards) =>
      isForwards
        ? inOrder().filter(({ position }) => position >= from)
        : inOrder()
            .filter(({ position }) => position < from)
            .reverse(),
  };
}
