import type { Buffer } from 'node:buffer';
import type { Failure } from '../failure.js';
import { SLICE, type Sliced } from '../sliced.js';
import type { TokenKind } from './grammar.js';
import { BACKSLASH, unescaped } from './strings.js';
import { Verbatim } from './verbatim.js';

/** Listing an object's keys cannot be sliced. */
export const MAX_MEMBERS = 50_000;
const LONGEST_ESCAPE = 6;

/** Which objects and arrays stay as they were written, and how many values may be built beside them. */
export interface Keeping {
  /** `path` has the keys that lead to one, with an empty one for each list. */
  readonly keeps: (path: readonly string[]) => boolean;
  readonly maxBuilt: number;
}

/** Where the slice of a string that begins at `from` ends: inside neither a character nor an escape. */
function sliceEnd(bytes: Buffer, from: number): number {
  let end = from + SLICE;
  for (let back = 0; back < 3 && (bytes[end] ?? 0) >> 6 === 0b10; back++) end--;
  const last = end - LONGEST_ESCAPE + bytes.subarray(end - LONGEST_ESCAPE, end).lastIndexOf(BACKSLASH);
  if (last < end - LONGEST_ESCAPE) return end;
  let first = last;
  while (first > from && bytes[first - 1] === BACKSLASH) first--;
  // In a run of backslashes, every other one begins an escape.
  return (last - first) % 2 === 0 ? last : end;
}

function* slicesIn(bytes: Buffer, start: number, end: number, read: (raw: string) => string): Sliced<string[]> {
  const slices: string[] = [];
  let from = start;
  for (; end - from > SLICE; yield) slices.push(read(bytes.toString('utf8', from, (from = sliceEnd(bytes, from)))));
  slices.push(read(bytes.toString('utf8', from, end)));
  return slices;
}

/** Puts a value together from the tokens of sound JSON, and from the brackets between them. */
export class Assembly {
  excess: Failure | undefined;
  readonly #root: unknown[] = [];
  readonly #open: { readonly holder: object; members: number }[] = [{ holder: this.#root, members: 0 }];
  /** For each open object or array, the key that its next value goes under. */
  readonly #path: string[] = [];
  #at = 0;
  #built = 0;
  #kept: { readonly start: number; depth: number } | undefined;

  constructor(
    private readonly bytes: Buffer,
    private readonly keeping: Keeping | undefined,
  ) {}

  get value(): unknown {
    return this.#root[0];
  }

  *add(tokens: readonly (readonly [TokenKind, number, number])[], isLast: boolean): Sliced<void> {
    for (const [kind, start, end] of tokens) {
      yield* this.#crossTo(start);
      this.#at = end;
      if (this.#kept) continue;
      // Unlike `join`, this copies nothing until the text is read.
      const text = (yield* slicesIn(this.bytes, start, end, unescaped)).reduce((all, slice) => all + slice);
      if (kind === 'key') this.#path[this.#path.length - 1] = text;
      else this.#put(kind === 'string' ? text : JSON.parse(text));
    }
    if (isLast) yield* this.#crossTo(this.bytes.length);
  }

  *#crossTo(end: number): Sliced<void> {
    for (const { bytes } = this; this.#at < end && !this.excess; this.#at++) {
      if (this.#at % 8192 === 8191) yield;
      const mark = String.fromCharCode(bytes[this.#at] ?? 0);
      if (mark === '{' || mark === '[') this.#begin(mark === '{' ? {} : []);
      else if (mark !== '}' && mark !== ']') continue;
      else if (!this.#kept) this.#path.length = --this.#open.length - 1;
      else if (--this.#kept.depth === 0) {
        const { start } = this.#kept;
        // JSON has line breaks only between its tokens.
        const slices = yield* slicesIn(bytes, start, this.#at + 1, (raw) => raw.replace(/[\r\n]/g, ''));
        this.#kept = undefined;
        this.#put(new Verbatim(slices, mark === '}'));
      }
    }
  }

  #begin(holder: object): void {
    if (this.#kept) this.#kept.depth++;
    else if (this.keeping?.keeps(this.#path)) this.#kept = { start: this.#at, depth: 1 };
    else {
      this.#put(holder);
      this.#open.push({ holder, members: 0 });
      this.#path.push('');
    }
  }

  #put(value: unknown): void {
    const [open, key = '', limit = Infinity] = [this.#open.at(-1), this.#path.at(-1), this.keeping?.maxBuilt];
    if (++this.#built > limit) this.excess = { type: 'TooLarge', what: 'The JSON', limit, unit: 'values' };
    if (!open || Array.isArray(open.holder)) return void (open?.holder as unknown[]).push(value);
    if (++open.members > MAX_MEMBERS)
      this.excess = { type: 'TooLarge', what: 'An object in the JSON', limit: MAX_MEMBERS, unit: 'members' };
    // Not by assignment, which would take `__proto__` for the prototype.
    Object.defineProperty(open.holder, key, { value, writable: true, enumerable: true, configurable: true });
  }
}
