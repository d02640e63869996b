/**
 * A map for things that come and go by the thousand. Each table that a busy Map discards keeps its values and points to
 * the next, which would drag every finished turn into the old heap. So a value is held through a box, which is emptied.
 */
export class Roster<Value> {
  readonly #boxes = new Map<string, { value: Value | undefined }>();

  get(key: string): Value | undefined {
    return this.#boxes.get(key)?.value;
  }

  has(key: string): boolean {
    return this.#boxes.has(key);
  }

  add(key: string, value: Value): void {
    this.#boxes.set(key, { value });
  }

  delete(key: string): void {
    const box = this.#boxes.get(key);
    if (box) box.value = undefined;
    this.#boxes.delete(key);
  }

  values(): Value[] {
    return [...this.#boxes.values()].flatMap(({ value }) => (value === undefined ? [] : [value]));
  }
}
