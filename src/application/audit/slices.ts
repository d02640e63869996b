// Long work is cut by size as well as by count, since one event can hold a word list that outweighs a thousand others.

/** So many events take a few milliseconds to read and check. */
const SLICE = 100;
const MAX_WEIGHT = 2 ** 20;
/** Up to this an event is only counted, so that nothing need be kept of it. */
const USUAL_WEIGHT = 4096;
/** What it costs to visit a value, in characters of text. */
const PER_VALUE = 32;

function costOf(value: unknown): number {
  if (typeof value === 'string') return PER_VALUE + value.length;
  let cost = PER_VALUE;
  if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) cost += costOf(part);
  return cost;
}

/** Of an event's data. It is 0 for all but large ones. */
export function weightOf(data: object): number {
  const cost = costOf(data);
  return cost > USUAL_WEIGHT ? cost : 0;
}

/** An item that is too heavy for any slice stands alone. Without items there is one slice, which is empty. */
export function* slicesOf<Item>(items: Iterable<Item>, weigh: (item: Item) => number, most = SLICE): Iterable<Item[]> {
  let [slice, weight]: [Item[], number] = [[], 0];
  for (const item of items) {
    const own = weigh(item);
    if (slice.length === most || (slice.length > 0 && weight + own > MAX_WEIGHT)) {
      yield slice;
      [slice, weight] = [[], 0];
    }
    slice.push(item);
    weight += own;
  }
  yield slice;
}
