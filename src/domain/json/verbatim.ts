import { isObject } from './object.js';

/** An object or array, kept as the text that it came in: building a large one is slow, and would round its numbers. */
export class Verbatim {
  /** The text stays in slices, which take long to join. It has no line breaks, since an event of a stream can have none. */
  constructor(
    readonly slices: readonly string[],
    readonly isObject: boolean,
  ) {}

  toJSON(): unknown {
    return JSON.parse(this.slices.join(''));
  }
}

export const isJsonObject = (value: unknown): value is object =>
  value instanceof Verbatim ? value.isObject : isObject(value);

export function holdsVerbatim(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof Verbatim) return true;
  for (const key in value) if (holdsVerbatim((value as Record<string, unknown>)[key])) return true;
  return false;
}
