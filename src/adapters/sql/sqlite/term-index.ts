// Says which blocks of traces have a term. Most terms are random and occur once, and SQLite's own indexes, B-tree or
// full-text, take a microsecond for each of those. So consecutive blocks form a segment, whose entries are appended to a
// few rows, the shards. A search reads one shard of each segment, the newest first, until it has enough.
import { raw, type Database, type Statement } from '../database.js';
import type { BlockSearch } from '../traces/block-table.js';
import { SUBJECT_BITS, type Term } from '../traces/trace-terms.js';

// An entry has 32 bits: some of the term's, and then the block's place in its segment. The term's lowest pick the shard.
const SHARDS = 2 ** SUBJECT_BITS;
const PLACE_BITS = 13;
const BLOCKS_PER_SEGMENT = 2 ** PLACE_BITS;
/** A write rewrites the open segment, and a search for an id visits every segment. This size suits both. */
const ENTRIES_PER_SEGMENT = 2 ** 18;
const SHARDS_AT_ONCE = 128;

const shardOf = (term: Term): number => term & (SHARDS - 1);
const keyOf = (term: Term): number => (term >>> SUBJECT_BITS) << PLACE_BITS;

export const TERM_TABLES = `
  CREATE TABLE term_segments (first_block INTEGER PRIMARY KEY);
  CREATE TABLE term_shards (id INTEGER PRIMARY KEY, entries BLOB NOT NULL);`;

const APPEND = `
  INSERT INTO term_shards SELECT value ->> 0, substr(?1, value ->> 1, value ->> 2) FROM json_each(?2) WHERE true
  ON CONFLICT DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)`;

const READ = `
  SELECT first_block AS first, value AS shard, entries
  FROM (SELECT first_block FROM term_segments WHERE first_block <= ? ORDER BY 1 DESC LIMIT ?) CROSS JOIN json_each(?)
  LEFT JOIN term_shards ON term_shards.id = first_block * ${SHARDS} + value`;

const OLDEST_IN_USE = `(SELECT max(first_block) FROM term_segments
  WHERE first_block <= coalesce((SELECT min(id) FROM trace_blocks), 1e18))`;

/** To follow the removal of blocks. */
export const REMOVE_EMPTY_SEGMENTS = [
  raw(`DELETE FROM term_shards WHERE id < ${OLDEST_IN_USE} * ${SHARDS}`),
  raw(`DELETE FROM term_segments WHERE first_block < ${OLDEST_IN_USE}`),
];

/** The open segment. Each start of the server begins a new one. */
export class TermWriter {
  #firstBlock = -Infinity;
  #entries = 0;

  /** For consecutive blocks, fewer than a segment holds. */
  add(firstId: number, blocks: readonly { readonly terms: readonly Term[] }[]): Statement[] {
    if (blocks.length === 0) return [];
    if (this.#entries >= ENTRIES_PER_SEGMENT || firstId + blocks.length > this.#firstBlock + BLOCKS_PER_SEGMENT)
      [this.#firstBlock, this.#entries] = [firstId, 0];

    const shards = Array.from({ length: SHARDS }, (): number[] => []);
    blocks.forEach(({ terms }, index) => {
      for (const term of terms) shards[shardOf(term)]?.push(keyOf(term) | (firstId + index - this.#firstBlock));
    });
    const bytes = new DataView(new ArrayBuffer(4 * shards.reduce((sum, { length }) => sum + length, 0)));
    let end = 0;
    const slices = shards.flatMap((entries, shard) => {
      const start = end;
      for (const entry of entries) bytes.setInt32((end += 4) - 4, entry, true);
      return end > start ? [[this.#firstBlock * SHARDS + shard, start + 1, end - start]] : [];
    });
    this.#entries += end / 4;
    return [
      raw('INSERT OR IGNORE INTO term_segments VALUES (?)', this.#firstBlock),
      raw(APPEND, new Uint8Array(bytes.buffer), JSON.stringify(slices)),
    ];
  }
}

interface Shard {
  readonly first: number;
  readonly shard: number;
  readonly entries: Uint8Array | null;
}

/** Marks the first bytes of the keys that are sought, which turns nearly all entries away at one look. */
const sieve = new Uint8Array(256);

/** The places of the blocks that have any of the terms. */
function placesIn(segment: readonly Shard[], anyOf: readonly Term[]): Set<number> {
  const places = new Set<number>();
  for (const { shard, entries } of segment) {
    const keys = anyOf.filter((term) => shardOf(term) === shard).map(keyOf);
    if (!entries || keys.length === 0) continue;
    sieve.fill(0);
    for (const key of keys) sieve[key >>> 24] = 1;
    const view = new DataView(entries.buffer, entries.byteOffset, entries.length);
    for (let at = 0, end = entries.length; at < end; at += 4) {
      const entry = view.getInt32(at, true);
      if (sieve[entry >>> 24] === 1 && keys.includes(entry & -BLOCKS_PER_SEGMENT))
        places.add(entry & (BLOCKS_PER_SEGMENT - 1));
    }
  }
  return places;
}

/** The ids of the blocks that have one term of each list, the highest first, a few segments' worth at a time. */
export async function* blocksWith(
  database: Pick<Database<unknown>, 'read'>,
  { terms, isRare, lowestId, highestId }: BlockSearch,
): AsyncIterable<number[]> {
  const shards = [...new Set(terms.flat().map(shardOf))];
  const most = Math.ceil(SHARDS_AT_ONCE / shards.length);
  for (let [highest, count] = [highestId, isRare ? most : 1]; highest >= lowestId; count = most) {
    const segments = new Map<number, Shard[]>();
    for (const row of await database.read<Shard>(raw(READ, highest, count, JSON.stringify(shards))))
      segments.set(row.first, [...(segments.get(row.first) ?? []), row]);

    const ids: number[] = [];
    for (const [first, segment] of [...segments].sort(([a], [b]) => b - a)) {
      const [some = [], ...others] = terms.map((anyOf) => placesIn(segment, anyOf));
      const places = [...some].filter((place) => others.every((each) => each.has(place)));
      for (const place of places.sort((a, b) => b - a))
        if (first + place <= highest && first + place >= lowestId) ids.push(first + place);
      highest = first - 1;
    }
    yield ids;
    if (segments.size < count) return;
  }
}
