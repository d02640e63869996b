const MAX_ITEMS = 250;
const MAX_SIZE = 2 ** 20;

/** Runs of items that are small enough to be held at once. An item that is too large for that stands alone. */
export function batchesOf<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const [last, size] = [batches.at(-1), sizeOf(item)];
    if (last && last.length < MAX_ITEMS && (room -= size) >= 0) last.push(item);
    else {
      batches.push([item]);
      room = MAX_SIZE - size;
    }
  }
  return batches;
}
