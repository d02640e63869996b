import { KEY_LENGTH } from '../owners/owner-table.js';

/** A key, with the numbers of its destination and its owner. */
export type NumberedRow = readonly [key: string, destination: number, owner: number];

/** A row's two numbers travel as one, which SQLite can take from JSON without parsing each row again. */
const NUMBERS = 2 ** 26;
export const ROW_OF_MEMBER = `key, value / ${NUMBERS} AS destination, value % ${NUMBERS} AS owner`;

/** A row as a member of a JSON object, after a comma. Keys may repeat, which SQLite's `json_each` allows. */
export const memberOf = (key: string, destination: number, owner: number): string =>
  `,"${key}":${destination * NUMBERS + owner}`;
export const objectOf = (members: string): string => `{${members.slice(1)}}`;
export const rowOf = (key: string, numbers: number): NumberedRow => [
  key,
  Math.floor(numbers / NUMBERS),
  numbers % NUMBERS,
];

// Filters are stored, so their size and the choice of bits are part of the format: a change would hide past owners.
const FILTER_BITS = 15;

/** Spreads five of a key's characters over 32 bits. The key is a hash already. */
function bitsOf(key: string, from: number): number {
  let bits = 0;
  for (let at = from; at < from + 5; at++) bits = Math.imul(bits + key.charCodeAt(at), 0x9e3779b1);
  return bits;
}
const wordOf = (key: string): number => (bitsOf(key, 1) >>> (32 - FILTER_BITS)) * 4;
function maskOf(key: string): number {
  const bits = bitsOf(key, 6);
  return (1 << (bits >>> 27)) | (1 << (bits >>> 22)) | (1 << (bits >>> 17)) | (1 << (bits >>> 12));
}

/**
 * The keys that share a first character, and so share pages of the index. Nearly every id that is looked up is new, so
 * a Bloom filter answers for most: with a million tasks it spares over 99 lookups in 100, and it only spares fewer as it fills.
 */
export class OwnerSlice {
  readonly #words: DataView;
  /** The rows that are not indexed yet, as text. Outside the heap, they give the garbage collector no work. */
  #recent = Buffer.alloc(0);
  #length = 0;
  /** The commit that holds the first of those. */
  since = Infinity;

  constructor(readonly filter: Buffer = Buffer.alloc(4 << FILTER_BITS)) {
    this.#words = new DataView(filter.buffer, filter.byteOffset, filter.length);
  }

  mayHave(key: string): boolean {
    const mask = maskOf(key);
    return (this.#words.getInt32(wordOf(key), true) & mask) === mask;
  }

  add(key: string, member: string, commit: number): void {
    const word = wordOf(key);
    this.#words.setInt32(word, this.#words.getInt32(word, true) | maskOf(key), true);
    if (this.#length + member.length > this.#recent.length) {
      this.#recent = Buffer.concat([this.#recent], 2 * this.#recent.length + 1024);
    }
    this.#length += this.#recent.write(member, this.#length, 'latin1');
    this.since = Math.min(this.since, commit);
  }

  recentRows(key: string): NumberedRow[] {
    const recent = this.#recent.subarray(0, this.#length);
    const rows: NumberedRow[] = [];
    for (let at = recent.indexOf(key, 0, 'latin1'); at >= 0; at = recent.indexOf(key, at + KEY_LENGTH, 'latin1')) {
      const start = at + KEY_LENGTH + '":'.length;
      if (recent[at - 1] === 0x22) rows.push(rowOf(key, parseInt(recent.toString('latin1', start, start + 16))));
    }
    return rows;
  }

  recentAsJson(): string {
    return objectOf(this.#recent.toString('latin1', 0, this.#length));
  }

  markIndexed(): void {
    this.#length = 0;
    this.since = Infinity;
  }
}
