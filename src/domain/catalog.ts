import type { Sliced } from './sliced.js';

const LOOKS_AT_ONCE = 128;

export interface PageRequest {
  readonly limit: number;
  readonly cursor?: string | undefined;
}

export interface Page<Item> {
  readonly items: readonly Item[];
  readonly nextCursor: string | null;
}

/** Entities by id, in order of arrival. A page costs the same however far into the catalog it starts. */
export class Catalog<Id extends string, Item> {
  // Removed entries keep their slot, so a cursor still works after its item has gone.
  readonly #slots = new Map<string, { readonly id: Id; readonly place: number; item: Item | undefined }>();
  readonly #order: { readonly id: Id; item: Item | undefined }[] = [];
  readonly #byKey = new Map<string, Item>();

  /** `keyOf` gives a second key to find an item by, such as its name. No two items may share one. */
  constructor(private readonly keyOf?: (item: Item) => string) {}

  get(id: string): Item | undefined {
    return this.#slots.get(id)?.item;
  }

  byKey(key: string): Item | undefined {
    return this.#byKey.get(key);
  }

  set(id: Id, item: Item): void {
    if (this.keyOf) {
      this.delete(id);
      this.#byKey.set(this.keyOf(item), item);
    }
    const slot = this.#slots.get(id) ?? { id, place: this.#order.length, item };
    slot.item = item;
    this.#order[slot.place] = slot;
    this.#slots.set(id, slot);
  }

  update(id: Id, change: (item: Item) => Item): void {
    const item = this.get(id);
    if (item !== undefined) this.set(id, change(item));
  }

  delete(id: Id): void {
    const slot = this.#slots.get(id);
    if (slot?.item === undefined) return;
    if (this.keyOf) this.#byKey.delete(this.keyOf(slot.item));
    slot.item = undefined;
  }

  values(): Item[] {
    return this.#order.map(({ item }) => item).filter((item) => item !== undefined);
  }

  /** Stops at the first that passes. */
  some(test: (item: Item) => boolean): boolean {
    return this.#order.some(({ item }) => item !== undefined && test(item));
  }

  /** Returns undefined for a cursor that this catalog never gave out. */
  *page({ limit, cursor }: PageRequest, wanted: (item: Item) => boolean = () => true): Sliced<Page<Item> | undefined> {
    const after = cursor === undefined ? -1 : this.#slots.get(cursor)?.place;
    if (after === undefined) return undefined;
    const items: Item[] = [];
    let last: string | null = null;
    for (let place = after + 1; place < this.#order.length; place++) {
      if ((place - after) % LOOKS_AT_ONCE === 0) yield;
      const slot = this.#order[place];
      if (slot?.item === undefined || !wanted(slot.item)) continue;
      if (items.length === limit) return { items, nextCursor: last };
      items.push(slot.item);
      last = slot.id;
    }
    return { items, nextCursor: null };
  }
}
